package secret

import "strings"

// A wrong mask loses text, but a wrong suspicion only costs a keyword. So these rules are much broader than the others.

func (s *scan) suspect(start, end int) {
	s.suspects = append(s.suspects, Span{Start: start, End: end})
}

// suspectAnswer takes the first sentence of the reply to a personal question, if it is short and no rule found a value.
func (s *scan) suspectAnswer() {
	if !s.asked[0].personal || s.last.End > 0 {
		return
	}
	if isShortAnswer(s.text) {
		s.suspect(0, len(s.text))
	} else if first := s.text[:sentenceEnd(head(s.text, reach))]; isShortAnswer(first) {
		s.suspect(0, len(first))
	}
}

// suspectCodes takes whatever could be the secret that this turn or the last speaks of, unless it is named as something else.
func (s *scan) suspectCodes() {
	for _, about := range [...]topic{s.asks.about, s.asked[0].about} {
		if about != aboutPassword && about != aboutCode {
			continue
		}
		var previous sense
		for _, p := range appendPieces(make([]piece, 0, 32), s.text, 0, min(len(s.text), 2*reach)) {
			if previous&(reference|diverts|prices) == 0 && hasDigit(p.text) && valueEnd(s.text, p, about) > 0 {
				s.suspect(p.start, p.end)
			}
			previous = p.sense()
		}
	}
}

// suspectDigits judges the run of digits at start by its neighbours alone: "Marmalade!72", "I typed 4827".
func (s *scan) suspectDigits(start int) {
	end := runEnd(s.text, start, "")
	if oneOf(at(s.text, start-1), "!$%&*@") && isLetter(at(s.text, start-2)) {
		before := tail(s.text[:start], reach/4)
		s.suspect(start-len(before)+strings.LastIndexByte(before, ' ')+1, end)
	} else if fits(s.text[start:end], "9999") && !isYear(s.text[start:end]) && !isQuantity(s.text, start, end) {
		if _, _, before := lastWord(tail(s.text[:start], reach/4)); (before|pieceAt(s.text, end, "").sense())&gives != 0 {
			s.suspect(start, end)
		}
	}
}
