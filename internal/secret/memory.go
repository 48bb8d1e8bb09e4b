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
	values     map[uint32][]knownValue
	firstBytes uint32 // bit b%32 is set for each first byte b
}

func openingKey(s string, i int) uint32 { return fourBytes(s, i) | 0x20202020 }

// add remembers a value, and a code also as it is grouped when read back.
func (m *memory) add(text, label string) {
	text = strings.TrimRight(text, "!")
	m.addSpelling(knownValue{text, label})
	if fits(text, "999999") {
		m.addSpelling(knownValue{text[:3] + " " + text[3:], label})
		m.addSpelling(knownValue{text[:3] + "-" + text[3:], label})
	} else if makeupOf(text).letters == 0 {
		m.addSpelling(knownValue{strings.ReplaceAll(strings.ReplaceAll(text, " ", ""), "-", ""), label})
	}
}

func (m *memory) addSpelling(value knownValue) {
	key := openingKey(value.text, 0)
	alike := m.values[key]
	if len(value.text) < shortestKnown || len(value.text) > longestKnown || slices.Contains(alike, value) {
		return
	}
	if m.values == nil {
		m.values = map[uint32][]knownValue{}
	}
	m.values[key] = append(alike[max(0, len(alike)+1-mostAlike):], value)
	m.firstBytes |= 1 << (value.text[0] % 32)
}

// repeats finds remembered values wherever they stand as whole words.
func (s *scan) repeats() {
	if s.known.values == nil {
		return
	}
	text := s.text
	for i := 0; i+shortestKnown <= len(text); i++ {
		if s.known.firstBytes>>(text[i]%32)&1 == 0 || !startsWord(text, i) || inMask(text, i) {
			continue
		}
		for _, value := range s.known.values[openingKey(text, i)] {
			end := i + len(value.text)
			if end <= len(text) && strings.EqualFold(text[i:end], value.text) && !isAlnum(at(text, end)) && !inLongerNumber(text, i, end) {
				s.add(i, end, value.label)
			}
		}
	}
}

// inLongerNumber tells a PIN of 2024 from the year in 2024-05-01.
func inLongerNumber(s string, start, end int) bool {
	const joints = "-./:"
	return isDigit(s[start]) && oneOf(at(s, start-1), joints) && isDigit(at(s, start-2)) ||
		isDigit(s[end-1]) && oneOf(at(s, end), joints) && isDigit(at(s, end+1))
}
