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

// memory holds the values found so far in a conversation, by their first bytes.
type memory struct {
	values     map[string][]knownValue
	firstBytes [4]uint64
}

func (m *memory) add(text, label string) {
	text = strings.TrimRight(text, "!")
	if len(text) < shortestKnown || len(text) > longestKnown {
		return
	}
	value := knownValue{text, label}
	alike := m.values[text[:shortestKnown]]
	if slices.Contains(alike, value) {
		return
	}
	if m.values == nil {
		m.values = map[string][]knownValue{}
	}
	m.values[text[:shortestKnown]] = append(alike[max(0, len(alike)+1-mostAlike):], value)
	m.firstBytes[text[0]/64] |= 1 << (text[0] % 64)
}

// repeats finds remembered values wherever they stand as whole words.
func (s *scan) repeats() {
	if s.known.values == nil {
		return
	}
	text := s.text
	for i := 0; i+shortestKnown <= len(text); i++ {
		if s.known.firstBytes[text[i]/64]>>(text[i]%64)&1 == 0 || !startsWord(text, i) || inMask(text, i) {
			continue
		}
		for _, value := range s.known.values[text[i:i+shortestKnown]] {
			end := i + len(value.text)
			if strings.HasPrefix(text[i:], value.text) && !isAlnum(at(text, end)) && !inLongerNumber(text, i, end) {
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
