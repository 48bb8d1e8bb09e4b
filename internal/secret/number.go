package secret

import (
	"strings"
	"unicode/utf8"
)

const (
	mostDigits    = 40
	fewestInPhone = 7
)

// number is a run of groups of digits, such as "(202) 555-0147".
type number struct {
	start  int
	groups int
	digits [mostDigits]byte
	ends   [mostDigits]struct{ offset, digits int } // of each group, in the text and in digits
	joints [mostDigits]byte                         // before each group: one of " -./)(", or 0
}

// read takes the groups from start on, as many as fit.
func (n *number) read(s string, start int) {
	n.start, n.groups = start, 0
	count, joint := 0, byte(0)
	for i := start; ; {
		first := count
		for digit, size := digitAt(s, i); size > 0; digit, size = digitAt(s, i) {
			if count == mostDigits {
				return
			}
			n.digits[count] = digit
			count, i = count+1, i+size
		}
		if count == first {
			return
		}
		n.ends[n.groups].offset, n.ends[n.groups].digits, n.joints[n.groups] = i, count, joint
		n.groups++
		if joint, i = jointAt(s, i); joint == 0 {
			return
		}
	}
}

// jointAt reads what may stand between two groups, and gives its most telling character.
func jointAt(s string, i int) (joint byte, end int) {
	for range 3 {
		r, size := utf8.DecodeRuneInString(s[i:])
		switch r {
		case ' ', '\u00a0', '\u2009', '\u202f', '\u3000':
			joint = max(joint, ' ')
		case '-', '‐', '‑', '–', '−', '－', 'ー':
			if joint != ')' {
				joint = '-'
			}
		case '.', '/':
			if r == '.' && at(s, i+1) == ' ' {
				return 0, i
			}
			joint = byte(r)
		case '(', '（':
			joint = '('
		case ')', '）':
			joint = ')'
		default:
			return joint, i
		}
		i += size
	}
	return joint, i
}

func (n *number) size(group int) int {
	if group == 0 {
		return n.ends[0].digits
	}
	return n.ends[group].digits - n.ends[group-1].digits
}

// prefix is the first groups of a number.
type prefix struct {
	digits []byte
	layout []byte // the size of each group as one character, and the joints between: "3)3-4"
	end    int
}

func (n *number) prefix(groups int, layout []byte) prefix {
	for g := range groups {
		if g > 0 {
			layout = append(layout, n.joints[g])
		}
		layout = append(layout, "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ*****"[n.size(g)])
	}
	last := n.ends[groups-1]
	return prefix{n.digits[:last.digits], layout, last.offset}
}

// sized reports whether the groups have the sizes of one of the patterns, whatever joins them.
func (p prefix) sized(patterns ...string) bool {
	for _, pattern := range patterns {
		same := 2*len(pattern)-1 == len(p.layout)
		for g := 0; same && g < len(pattern); g++ {
			same = pattern[g] == p.layout[2*g]
		}
		if same {
			return true
		}
	}
	return false
}

// marks is 1 for a digit, an at sign, and the first byte of a full-width or Arabic one.
var marks = [256]byte{'0': 1, '1': 1, '2': 1, '3': 1, '4': 1, '5': 1, '6': 1, '7': 1, '8': 1, '9': 1, '@': 1, 0xd9: 1, 0xdb: 1, 0xef: 1}

// nextMark is the first place from i on that may hold a digit or an at sign, of any width, or len(s).
func nextMark(s string, i int) int {
	m, r := &marks, s[i:]
	for len(r) > 8 && m[r[0]]|m[r[1]]|m[r[2]]|m[r[3]]|m[r[4]]|m[r[5]]|m[r[6]]|m[r[7]] == 0 {
		r = r[8:]
	}
	for n := range len(r) {
		if m[r[n]] != 0 && (r[n] != "０"[0] || at(r, n+2)-"０"[2] < 10 || at(r, n+2) == "＠"[2]) { // and not "，"
			return len(s) - len(r) + n
		}
	}
	return len(s)
}

// marks finds what has a digit or an at sign, from the first one on: cards, IBANs, national ids,
// phone numbers and addresses.
func (s *scan) marks(first int) {
	for i := first; i < len(s.text); i = nextMark(s.text, i) {
		s.atSign(i)
		if _, size := digitAt(s.text, i); size == 0 {
			i++
		} else if end := max(s.lettered(i), s.street(i)); end > 0 {
			i = end
		} else if !startsWord(s.text, i) && !s.afterName(i) {
			s.formedID(i)
			s.suspectGlued(i)
			i = max(i+size, runEnd(s.text, i, "-_"))
		} else {
			i = s.number(i)
		}
	}
}

// afterName reports whether the digits at i are glued to a word such as "card" or "tel".
func (s *scan) afterName(i int) bool {
	if !isLower(at(s.text, i-1)) || !isDigit(at(s.text, i+fewestInPhone-1)) {
		return false
	}
	_, _, meaning := lastWord(tail(s.text[:i], 16))
	return meaning&(cardWord|phoneWord) != 0
}

// number judges the run of digits at start, and returns where to go on.
func (s *scan) number(start int) int {
	if end := s.lonePassword(start); end > 0 {
		return end
	}
	s.suspectDigits(start)
	if end := runEnd(s.text, start, ""); end-start < 4 && at(s.text, end) == ' ' && isLetter(at(s.text, end+1)) { // "12 people"
		return end
	}
	var n number
	n.read(s.text, start)
	if n.groups == 0 {
		return max(start+1, runEnd(s.text, start, ""))
	}
	end := n.ends[n.groups-1].offset
	if n.ends[n.groups-1].digits < fewestInPhone {
		return max(end, s.listedCard(start))
	}
	if token := s.botToken(start); token > 0 {
		return token
	}
	named := s.named(start)
	var layout [2 * mostDigits]byte
	if named == reference && isCard(n.prefix(n.groups, layout[:0]), true) && sensesIn(lastSentence(s.text[:start]))&cardWord != 0 {
		named = cardWord // "use this card for my order 4111111111111111"
	}
	if named == reference && (n.groups != 4 || string(n.prefix(4, layout[:0]).layout) != "4 4 4 4") {
		if n.groups > 1 && (n.size(0) >= 5 || n.groups > 4 && n.size(0) != n.size(1)) && n.joints[1] == ' ' {
			return n.ends[0].offset // a second number follows the reference
		}
		return end
	}
	for groups := n.groups; groups > 0; groups-- {
		whole := groups == n.groups
		if p := n.prefix(groups, layout[:0]); (whole || oneOf(n.joints[groups], " /(")) && s.judge(start, p, named, whole) {
			return s.last.End
		}
	}
	if n.groups > 2 && n.joints[1] == ' ' && n.joints[2] == ' ' { // no group would show by itself that it is part of a long number
		s.suspect(start, end)
	}
	for g := 1; g < n.groups; g++ {
		if oneOf(n.joints[g], " (") && (n.size(g-1) != n.size(g) || n.joints[g-1] > ' ') {
			return n.ends[g-1].offset
		}
	}
	return max(end, runEnd(s.text, end, "-_"))
}

// judge adds p if it is a card, an id or a phone number.
func (s *scan) judge(start int, p prefix, named sense, whole bool) bool {
	if isCitizenID(s.text, p) {
		s.add(start, runEnd(s.text, p.end, ""), labelID)
		return true
	}
	if continues(s.text, p.end) {
		return false
	}
	switch {
	case isNationalID(p):
		s.add(start, p.end, labelID)
	case at(s.text, start-1) != '+' && isCard(p, whole):
		s.add(start, p.end, labelCard)
	case named == cardWord && len(p.digits) >= 13 && len(p.digits) <= 19 && (whole || p.sized("4444")):
		s.addAndRemember(start, p.end, labelCard)
	case named != reference && whole && s.isMistypedCard(p):
		s.add(start, p.end, labelCard)
	default:
		if len(p.digits) == len("4111111111111111") {
			s.suspectCardDetails(p.end)
		}
		return s.phone(start, p, named == phoneWord, whole)
	}
	if s.last.Label == labelCard {
		s.suspectCardDetails(p.end)
		s.cardDetails(p.end)
	}
	return true
}

// continues reports whether the digits before end are only the start of a code, a time or an amount.
func continues(s string, end int) bool {
	c, next := at(s, end), at(s, end+1)
	extension := c == 'x' && isDigit(next)
	return isAlnum(c) && !extension || c == '_' || c == '@' || c == '%' || c == '-' && isAlnum(next) || c == ':' && isDigit(next)
}

// named says whether the number at start is called a phone number, a card or a reference: in its
// own sentence or, if it opens its turn, in the question before.
func (s *scan) named(start int) sense {
	before := s.text[:start]
	if at(before, start-1) == '+' {
		return 0
	}
	if marksReference(before) {
		return reference
	}
	meaning, opens := nearestName(lastSentence(before))
	if meaning != 0 || !opens {
		return meaning
	}
	for _, turn := range s.previous {
		switch asked := sensesIn(tail(turn, reach)); {
		case asked&phoneWord != 0 && (asked&reference == 0 || asked&joins == 0):
			return phoneWord
		case asked&cardWord != 0:
			return cardWord
		case asked&reference != 0 && asked&phoneWord == 0 && strings.ContainsAny(tail(turn, reach), "?？"):
			return reference
		case asked&reference != 0:
			return 0
		}
	}
	return 0
}

// marksReference reports whether before ends in a sign that makes a number an amount or part of a
// code, as "$", "#" and "INV-" do, but "phone #" does not.
func marksReference(before string) bool {
	sign, glued := at(before, len(before)-1), at(before, len(before)-2)
	if sign == '#' || oneOf(sign, "-_/") && isAlnum(glued) {
		return sensesIn(tail(before, 12))&(phoneWord|cardWord) == 0
	}
	return sign == '$' || sign == '.' && isDigit(glued) || strings.HasSuffix(before, "€") || strings.HasSuffix(before, "£")
}

// nearestName reads a sentence backwards. A reference counts only if nothing of substance follows
// it: "my order is late, I'm on 202-555-0147". opens is true if the sentence has no such word at all.
func nearestName(sentence string) (meaning sense, opens bool) {
	const farthest = 5
	_, _, nearest := lastWord(sentence)
	number, distance := false, 0
	for sentence != "" && distance <= farthest {
		var word string
		sentence, word, meaning = lastWord(sentence)
		switch {
		case meaning&phoneWord != 0, number && meaning&owners != 0:
			return phoneWord, false
		case meaning&cardWord != 0:
			return cardWord, false
		case meaning&reference != 0 && distance == 0:
			return reference, false
		case meaning&(reference|diverts) != 0 && nearest&owns == 0:
			return 0, false
		case word != "" && (meaning&(fills|links) == 0 || meaning&joins != 0):
			distance++
		}
		number = hasAnyPrefix(word, "num", "Num", "núm") || number && word == "new"
	}
	return 0, distance == 0
}
