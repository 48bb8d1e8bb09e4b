package secret

import "strings"

// valueNear is for wordings that no list foresees, in any language. It takes the first piece in the
// cue's clause that could hardly be anything but its value, unless a word such as "order" comes first.
func (s *scan) valueNear(about topic, start, end int) bool {
	const mostWords = 7
	if about == aboutKey || about == aboutSomeKey || about == aboutSomeCode || !hasDigit(s.text[max(start-reach/2, 0):min(end+reach, len(s.text))]) {
		return false
	}
	isPassword := about.label() == labelPassword
	var previous, seen sense
	for n, i := 0, end; n < mostWords; n++ {
		p := pieceAt(s.text, i, "")
		// Without a symbol, a password must stand close to a word for one: "on Windows11" is a product.
		isClose := about != aboutSomePassword && (n < 2 || n == 2 && isUpper(at(p.text, 0)) || previous&links != 0 || seen&links != 0 && p.closes) || n == 0 && s.text[start]|0x20 == 'p'
		isPlace := about == aboutCode && strings.HasSuffix(s.text[:p.start], " in ") // "the safe in 1204"
		if stop := telltaleEnd(s.text, p, about); stop > 0 && !isPlace && (!isPassword || hasSymbol(p.text) || isClose && previous&owns == 0) {
			s.alternative(about, s.take(p, stop, about, ""))
			return true
		}
		previous, seen, i = p.sense(), seen|p.sense(), p.next
		isAside := previous&(reference|phoneWord|prices) != 0 || previous&diverts != 0 && about < aboutExpiry || previous&joins != 0 && !isPassword
		if p.start == p.next || p.masked || p.stops && previous&links == 0 || isAside && previous&guards == 0 {
			break
		}
	}
	return s.openingValue(about, start) || about == aboutPassword && s.symbolPasswordBefore(start)
}

// openingValue takes a value that opens the cue's sentence, as in "58 204 917 363 ist meine Steuer-ID".
func (s *scan) openingValue(about topic, start int) bool {
	from := start - len(lastSentence(s.text[:start]))
	p := pieceAt(s.text, from, "")
	end := telltaleEnd(s.text, p, about)
	if end == 0 || end > start || start-end > reach/4 || !startsWord(s.text, p.start) {
		return false
	}
	verb, between := pieceAt(s.text[:start], end, ""), sensesIn(s.text[end:start])
	if verb.isSign() || !verb.prose && verb.sense()&links == 0 || between&(links|leads) == 0 || between&(reference|diverts|phoneWord|prices|joins|yours) != 0 {
		return false
	}
	s.take(p, end, about, "")
	return true
}

// alternative takes the second value of "either 9503 or 3941", and the account after a sort code.
func (s *scan) alternative(about topic, i int) {
	or := pieceAt(s.text, i, "")
	other := pieceAt(s.text, or.next, "")
	if end := telltaleEnd(s.text, other, about); (or.text == "or" || or.text == "," && about == aboutAccount) && end > 0 {
		s.take(other, end, about, "")
	}
}

// telltaleEnd is valueEnd for a value that no word links to its cue, and that must show more by itself.
func telltaleEnd(s string, p piece, about topic) int {
	m := makeupOf(p.text)
	if fits(p.text, "999x999", "9999x999", "9999x9999") {
		return 0
	}
	switch about.label() {
	case labelPassword:
		about = aboutSomePassword
	case labelCode:
		if m.letters > 1 || isYear(p.text) {
			return 0
		}
	}
	end := valueEnd(s, p, about)
	if digits := makeupOf(s[p.start:max(end, p.start)]).digits; about == aboutCode && digits < 4 || about >= aboutID && digits < 6 && (digits < 4 || m.letters == 0 || about == aboutAccount) {
		return 0
	}
	return end
}

const passwordSymbols = "!#$%&*@^"

func hasSymbol(word string) bool { return strings.ContainsAny(word, passwordSymbols) }

// lonePassword takes a word, a symbol and the digits at i, as in "Marzipan!72", which need no cue.
// It returns the end, or 0.
func (s *scan) lonePassword(i int) int {
	const shortest = 5 // letters
	if !oneOf(at(s.text, i-1), "!#$%*@") || !isLower(at(s.text, i-2)) {
		return 0
	}
	before := tail(s.text[:i-1], reach/4)
	word := before[strings.LastIndexAny(before, " \n\"")+1:]
	p := pieceAt(s.text, i-1-len(word), "")
	if len(word) < shortest || !isUpper(word[0]) || makeupOf(word).letters < len(word) || senseOf(word) != 0 || p.end < i+2 || !isStrongPassword(p.text) {
		return 0
	}
	if s.text[i-1] != '!' { // "Chapter#12", "Robert@2pm" and "Widget*12" are as likely
		s.suspect(p.start, p.end)
		return 0
	}
	return s.take(p, p.end, aboutPassword, "")
}

// symbolPasswordBefore handles "I set it to Hunter2024! but the password fails".
func (s *scan) symbolPasswordBefore(start int) bool {
	from := max(start-reach/2, 0)
	for i := from + strings.IndexByte(s.text[from:start], ' ') + 1; i < start; {
		p := pieceAt(s.text, i, "")
		if p.end < start && hasSymbol(p.text) && valueEnd(s.text, p, aboutSomePassword) > 0 {
			s.take(p, p.end, aboutPassword, "")
			return true
		}
		i = max(p.next, i+1)
	}
	return false
}

// passwordOption takes the password of "mysql -pSECRET", "sshpass -p SECRET" or "redis-cli -a SECRET".
// After a space, the -p of mysql is followed by a database instead.
func (s *scan) passwordOption(start, end int) {
	option, isJoined := "-p", hasAnyPrefix(s.text[start:], "mysql", "mariadb", "7z")
	switch s.text[start:end] {
	case "redis-cli":
		option = "-a"
	case "ldapsearch":
		option = "-w"
	case "sqlcmd", "unzip":
		option = "-P"
	}
	line, _, _ := strings.Cut(head(s.text[end:], reach), "\n")
	found := strings.Index(line, " "+option)
	if found < 0 {
		return
	}
	i := end + found + 1 + len(option)
	p := pieceAt(s.text, i, "")
	if isApart := at(s.text, i) == ' '; isApart != isJoined && !p.isSign() && !p.prose && !isPlaceholder(p.text) && at(p.text, 0) != '-' {
		s.take(p, p.end, aboutPassword, "")
	}
}
