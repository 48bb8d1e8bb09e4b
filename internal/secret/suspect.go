package secret

import (
	"slices"
	"strings"
)

// A wrong mask loses text, but a wrong suspicion only costs a keyword. So these rules are much broader than the others.

func (s *scan) suspect(start, end int) {
	s.suspects = append(s.suspects, Span{Start: start, End: end})
}

// suspectAnswer takes the reply to a personal question, or its first sentence or clause, if that is short and no rule found a value.
func (s *scan) suspectAnswer() {
	if !s.asked[0].personal || s.last.End > 0 {
		return
	}
	sentence := s.text[:sentenceEnd(head(s.text, reach))]
	clause, _, _ := strings.Cut(sentence, ", ")
	for _, answer := range [...]string{s.text, sentence, clause} {
		if isShortAnswer(answer) {
			s.suspect(0, len(answer))
			return
		}
	}
}

// suspectWords takes the run of words without a sense that begins with p, as far as a passphrase may go.
func (s *scan) suspectWords(p piece) {
	const mostWords = 5
	for n := 0; n < mostWords && p.start < p.next && p.sense() == 0; n++ {
		if s.suspect(p.start, p.end); p.closes {
			return
		}
		p = pieceAt(s.text, p.next, "")
	}
}

// suspectCardDetails takes the numbers that follow a card which ends at i, as they may be its expiry date and CVV.
func (s *scan) suspectCardDetails(i int) {
	var previous sense
	for _, p := range appendPieces(make([]piece, 0, 32), s.text, i, min(len(s.text), i+reach/2)) {
		if fits(p.text, "999", "9999", "99/99", "99/9999") && previous&prices == 0 && !isUnit(pieceAt(s.text, p.end, "").text) {
			s.suspect(p.start, p.end)
		}
		previous = p.sense()
	}
}

// suspectDate takes a date that follows a word for a birthday at i, also in the next sentence.
func (s *scan) suspectDate(i int) {
	after := head(s.text[i:], reach)
	if !hasDigit(after) {
		return
	}
	if found := fullDate().FindStringSubmatchIndex(after); found != nil && !recentYear().MatchString(after[found[2]:found[3]]) {
		s.suspect(i+found[2], i+found[3])
	}
}

// suspectCodes takes whatever could be the secret that this turn or the last two speak of, unless it is named as something else.
func (s *scan) suspectCodes() {
	reaches := [...]int{2 * reach, 2 * reach, reach / 6}
	for age, about := range [...]topic{s.asks.about, s.asked[0].about, s.asked[1].about} {
		if about == aboutPassword || about == aboutCode {
			s.suspectValues(0, reaches[age], about)
		}
	}
}

// suspectValues takes what could be a value of this topic among the n bytes from i on.
func (s *scan) suspectValues(i, n int, about topic) {
	for _, p := range appendPieces(make([]piece, 0, 32), s.text, i, min(len(s.text), i+n)) {
		if !hasDigit(p.text) || valueEnd(s.text, p, about) == 0 {
			continue
		}
		if _, _, name := lastWord(tail(s.text[:p.start], reach/4)); name&(reference|diverts|prices) == 0 {
			s.suspect(p.start, p.end)
		}
	}
}

// suspectLocality takes the words after an address that ends at i, as they may be its flat or its town.
func (s *scan) suspectLocality(i int) {
	if next := pieceAt(s.text, i, ""); at(s.text, i) != ',' && (at(s.text, i) != ' ' || !next.closes) {
		return
	}
	for _, p := range appendPieces(make([]piece, 0, 32), s.text, i+1, min(len(s.text), i+reach/3)) {
		if p.sense() != 0 {
			return
		}
		if s.suspect(p.start, p.end); p.stops {
			return
		}
	}
}

// suspectGlued judges the word that has letters before its digit at i: "Heron$Lake7", and the start of "K4471 90218".
func (s *scan) suspectGlued(i int) {
	start, end := i, runEnd(s.text, i, "")
	for start > i-reach/4 && isAlnum(at(s.text, start-1)) {
		start--
	}
	if next := pieceAt(s.text, end, "").text; at(s.text, end) == ' ' && end-i >= 2 && len(next) >= 4 && makeupOf(next).digits == len(next) && !isYear(next) {
		s.suspect(start, end+1+len(next))
	}
	joins := func(symbol, beyond int) bool {
		return oneOf(at(s.text, symbol), passwordSymbols) && isAlnum(at(s.text, beyond))
	}
	if joins(start-1, start-2) || joins(end, end+1) {
		before := tail(s.text[:start], reach/4)
		if p := pieceAt(s.text, start-len(before)+strings.LastIndexAny(before, " \n\"(")+1, ""); isStrongPassword(p.text) {
			s.suspect(p.start, p.end)
		}
	}
}

// suspectSpelled takes four or more digits in words among the pieces from i on: "six one nine four".
func (s *scan) suspectSpelled(i int) {
	const digitWords = " zero oh one two three four five six seven eight nine "
	start, run := 0, 0
	for _, p := range appendPieces(make([]piece, 0, 32), s.text, i, min(len(s.text), i+reach)) {
		if !strings.Contains(digitWords, " "+strings.ToLower(p.text)+" ") {
			run = 0
		} else if run++; run == 1 {
			start = p.start
		} else if run >= 4 {
			s.suspect(start, p.end)
		}
	}
}

// suspectDigits judges the run of digits at start by its neighbours alone: "I typed 4827", "it says 481 906".
func (s *scan) suspectDigits(start int) {
	end := runEnd(s.text, start, "")
	if both := s.text[start:min(runEnd(s.text, end+1, ""), len(s.text))]; fits(both, "999 999") && !strings.HasSuffix(both, "00") && s.named(start) != reference {
		s.suspect(start, start+len(both))
	}
	if fits(s.text[start:end], "9999") && !isYear(s.text[start:end]) && !isQuantity(s.text, start, end) {
		if _, _, before := lastWord(tail(s.text[:start], reach/4)); (before|pieceAt(s.text, end, "").sense())&gives != 0 {
			s.suspect(start, end)
		}
	}
}

// pointers are the words before a cue by which a writer owns up to having typed a secret.
var pointers = []string{
	"that was my ", "that's my ", "that’s my ", "thats my ", "that is my ", "das war mein ", "das war meine ",
	"c'était mon ", "esa era mi ", "ese era mi ", "essa era minha ", "dat was mijn ",
}

func pointsBack(before string) bool {
	return slices.ContainsFunc(pointers, func(pointer string) bool { return strings.EqualFold(tail(before, len(pointer)), pointer) })
}
