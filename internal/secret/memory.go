package secret

import (
	"slices"
	"strings"
)

const (
	// shortestKnown keeps a three-digit CVV from masking every later amount that equals it.
	shortestKnown = 4
	longestKnown  = 512
	// mostAlike bounds the values kept with the same first bytes, and so the work at each byte.
	mostAlike = 32
)

type knownValue struct{ text, label string }

// memory holds the values found so far in a conversation, by their first bytes in either case.
type memory struct {
	values     map[uint64][]knownValue
	firstBytes uint32 // bit b%32 is set for each first byte b
	// hasUnmarked is set if a value has no digit or at sign, so that any turn could repeat it.
	hasUnmarked bool
}

// add remembers a value, and a code also as it is grouped when read back.
func (m *memory) add(text, label string) {
	text = strings.TrimRight(text, "!")
	if isOrdinaryWords(text) {
		return
	}
	m.addSpelling(knownValue{text, label})
	if fits(text, "999999") {
		m.addSpelling(knownValue{text[:3] + " " + text[3:], label})
		m.addSpelling(knownValue{text[:3] + "-" + text[3:], label})
	} else if makeupOf(text).letters == 0 {
		m.addSpelling(knownValue{strings.ReplaceAll(strings.ReplaceAll(text, " ", ""), "-", ""), label})
	}
}

// isOrdinaryWords is true of a word or two of plain letters. They may have been taken for a password
// by mistake, and even if not, masking them elsewhere would damage the text and give them away.
func isOrdinaryWords(text string) bool {
	m := makeupOf(text)
	return m.digits+m.symbols+m.innerCapitals == 0 && m.joints < 2
}

func (m *memory) addSpelling(value knownValue) {
	if len(value.text) < shortestKnown || len(value.text) > longestKnown || slices.Contains(m.values[opening(value.text)], value) {
		return
	}
	if m.values == nil {
		m.values = map[uint64][]knownValue{}
	}
	alike := m.values[opening(value.text)]
	m.values[opening(value.text)] = append(alike[max(0, len(alike)+1-mostAlike):], value)
	m.firstBytes |= 1 << (value.text[0] % 32)
	m.hasUnmarked = m.hasUnmarked || nextMark(value.text, 0) == len(value.text)
}

// repeats finds remembered values wherever they stand as whole words.
func (s *scan) repeats() {
	text := s.text
	for i := 0; i+shortestKnown <= len(text); i++ {
		if s.known.firstBytes>>(text[i]%32)&1 == 0 || !startsWord(text, i) || inMask(text, i) {
			continue
		}
		for _, value := range s.known.values[opening(text[i:])] {
			end := i + len(value.text)
			if end <= len(text) && strings.EqualFold(text[i:end], value.text) && !isAlnum(at(text, end)) && !inLongerNumber(text, i, end) && !isQuantity(text, i, end) {
				s.add(i, end, value.label)
			}
		}
	}
}

// isQuantity tells a PIN of 1200 from "$1200", "1200 euros" and "order 1200".
func isQuantity(s string, start, end int) bool {
	if !fits(s[start:end], "9999") {
		return false
	}
	_, _, before := lastWord(tail(s[:start], reach/4))
	return marksReference(s[:start]) || before&reference != 0 || isUnit(pieceAt(s, end, "").text)
}

// inLongerNumber tells a PIN of 2024 from the year in 2024-05-01.
func inLongerNumber(s string, start, end int) bool {
	const joints = "-./:"
	return isDigit(s[start]) && oneOf(at(s, start-1), joints) && isDigit(at(s, start-2)) ||
		isDigit(s[end-1]) && oneOf(at(s, end), joints) && isDigit(at(s, end+1))
}
