package secret

import "strings"

// valueEnd is the end of the value of this topic that begins with p, or 0 if p does not look like one.
func valueEnd(s string, p piece, about topic) int {
	if p.prose || p.masked || p.text == "" || isPlaceholder(p.text) {
		return 0
	}
	switch about {
	case aboutCode:
		if fits(p.text, "#9999", "*9999") { // as typed on a door's keypad
			return p.end
		}
		if m := makeupOf(p.text); m.letters > m.digits {
			if m.digits > 1 && isBackupCode(p.text) {
				return p.end
			}
			return 0
		}
		if fits(p.text, "9.9.9", "9.9.99", "9.99.9", "9.99.99", "99.9.9", "99.99.9") { // a version
			return 0
		}
		return codeEnd(s, p, 3, 10)
	case aboutSomeCode:
		if makeupOf(p.text).letters > 0 {
			return 0
		}
		return codeEnd(s, p, 6, 6)
	case aboutID:
		if isYear(p.text) {
			return 0
		}
		return codeEnd(s, p, 4, 18)
	case aboutAccount, aboutHealth, aboutInsurance:
		if end := codeEnd(s, p, 6, 28); !hasAnyPrefix(s[end:], "원", "円") { // an amount touches its currency
			return end
		}
		return 0
	case aboutSomePassword:
		if !isStrongPassword(p.text) {
			return 0
		}
	case aboutKey, aboutSomeKey:
		if !looksLikeKey(p.text) || about == aboutSomeKey && !isLongKey(p.text) && !isProductKey(p.text) {
			return 0
		}
	default:
		if !looksLikePassword(p.text) {
			return 0
		}
	}
	return p.end
}

// codeEnd takes digits, grouped or not, or a word of digits and letters.
func codeEnd(s string, p piece, fewest, most int) int {
	m, digits := makeupOf(p.text), strings.TrimRight(p.text, "!#*") // a keypad's code may end in # or *
	if m.digits == 0 || m.symbols > len(p.text)-len(digits) || isMeasure(p.text) {
		return 0
	}
	if m.letters > 0 {
		if n := m.digits + m.letters; n < 5 || n > 20 || m.digits < 2 {
			return 0
		}
		return p.end
	}
	var n number
	n.read(s, p.start)
	end := 0
	for g := range n.groups {
		if count := n.ends[g].digits; count >= fewest && count <= most && (end == 0 || n.size(g) == n.size(0) || most > 10) {
			end = n.ends[g].offset
		}
	}
	if end == 0 || end < p.start+len(digits) || isUnit(pieceAt(s, end, "").text) {
		return 0
	}
	return end
}

func looksLikePassword(word string) bool {
	word = strings.Trim(word, "!")
	m := makeupOf(word)
	if len(word) < 4 || senseOf(word) != 0 || isMeasure(word) || isLocator(word) || strings.Contains(word, " ") || strings.HasSuffix(word, ">") {
		return false
	}
	if m.letters == 0 {
		return m.digits >= 4 && m.joints == 0
	}
	return m.digits > 0 || m.symbols > strings.Count(word, "_") || m.innerCapitals > 1 || m.innerCapitals > 0 && len(word) >= 10
}

// isStrongPassword wants what few other words have: digits among letters of both cases, or a
// word with a symbol or several digits.
func isStrongPassword(word string) bool {
	m := makeupOf(word)
	if len(word) < 7 || len(word) > 32 || m.digits == 0 || m.joints > 0 || strings.ContainsAny(word, "=|[") {
		return false
	}
	isMixed := word != strings.ToLower(word) && word != strings.ToUpper(word)
	isName := strings.Contains(word, "_") && (!isMixed || !isDigit(word[len(word)-1])) // of a variable or a module
	return !isName && (isMixed || m.letters > 2 && (m.symbols > 0 || m.digits > 2 && isLower(word[0]))) && looksLikePassword(word)
}

func isYear(word string) bool { return fits(word, "9999") && hasAnyPrefix(word, "19", "20") }

// isLongKey is true of sixteen or more characters without a joint, also after a prefix such as "ak_live_".
func isLongKey(word string) bool {
	body := word[strings.LastIndexByte(word, '_')+1:]
	return runEnd(word, 0, "+/") >= 16 || runEnd(body, 0, "+/") >= 16 && hasDigit(body)
}

// isProductKey is true of three or more groups of five capitals and digits.
func isProductKey(word string) bool {
	return at(word, 5) == '-' && at(word, 11) == '-' && len(word)%6 == 5 && word == strings.ToUpper(word)
}

// isBackupCode is true of groups of one size in small letters and digits, such as "k7qm-2xvd".
func isBackupCode(word string) bool {
	size := strings.IndexByte(word, '-')
	return size >= 4 && (len(word)+1)%(size+1) == 0 && hasDigit(word[:size]) && word == strings.ToLower(word)
}

func looksLikeKey(word string) bool {
	m := makeupOf(word)
	mixed := m.digits > 0 && m.letters > 0 || m.innerCapitals > 3 || m.digits >= 16
	return len(word) >= 8 && mixed && !isMeasure(word) && !isLocator(word) && !strings.ContainsAny(word, " (")
}

// isPlaceholder reports whether word stands for a value: "********", "$DB_PASSWORD", "<yours>".
func isPlaceholder(word string) bool {
	variable := at(word, 0) == '$' && strings.Trim(word, "$ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == ""
	return variable || strings.Trim(word, "*xX•.") == "" || hasAnyPrefix(word, "${", "$(", "{", "<", "[", "%s", "%(", "YOUR_", "your_", "your-", "yourpass")
}

// isLocator reports whether word is a URL, a path, an option, an address or a piece of program.
func isLocator(word string) bool {
	_, host, hasAt := strings.Cut(word, "@")
	path := strings.Contains(word, "://") || hasAnyPrefix(word, "/", "~/", "./", "--", "www.")
	ticket := at(word, 0) == '#' && makeupOf(word).letters == 0
	call := strings.Contains(word, "(") && (strings.HasSuffix(word, "(") || strings.ContainsAny(word, "._")) && !strings.Contains(word, ")") || strings.HasSuffix(word, "[")
	return path || ticket || call || hasAt && host != "" && domainAt(host) == host
}

// isMeasure reports whether word is a date, a time, an amount, a version or a number with a unit.
func isMeasure(word string) bool {
	const longestAmount = 16 // characters; a Chinese id may end in X
	if isDate(head(word, 10)) || fits(word, "9:99", "99:99", "99:99:99") {
		return true
	}
	bare := strings.TrimLeft(word, "$€£v")
	unit := strings.TrimLeft(bare, "0123456789.,:-+")
	if unit == "" {
		return bare != word || strings.Count(word, ".") == 1
	}
	return unit != bare && len(bare)-len(unit) < longestAmount && isUnit(unit)
}

func isUnit(word string) bool {
	switch strings.TrimSuffix(strings.ToLower(word), "s") {
	case "character", "char", "digit", "letter", "bit", "byte", "second", "sec", "minute", "min", "hour", "hr", "h", "day", "week",
		"month", "year", "time", "attempt", "token", "am", "pm", "th", "st", "nd", "rd", "fa", "factor", "step", "%", "x",
		"dollar", "euro", "yen", "gram", "ohm", "usd", "eur", "gbp", "€", "kb", "mb", "gb":
		return true
	}
	return false
}

func isDate(s string) bool {
	return fits(s, "9999-99-99", "9999/99/99", "9999.99.99", "99/99/9999", "99.99.9999", "99-99-9999", "9/99/9999", "99/9/9999", "9/9/9999")
}

// isPlainWord reports whether p could be a password that looks like any word, such as "sunshine".
func isPlainWord(p piece) bool {
	word := strings.TrimRight(p.text, "!")
	m := makeupOf(word)
	inflected := false
	for _, ending := range [...]string{"ed", "ing", "ly", "able", "ible", "n't"} {
		inflected = inflected || strings.HasSuffix(word, ending)
	}
	return m.letters >= 3 && m.digits == 0 && p.sense() == 0 && !inflected && !p.masked &&
		!isLocator(word) && !isPlaceholder(word) && !strings.ContainsAny(word, ".'’/\\> ")
}

// wordsEnd is the end of a password made of plain words, or 0. Unless quoted, they must fill their
// clause: one word, or a phrase of four or more.
func wordsEnd(s string, p piece, about topic, stops string) int {
	const longestPhrase = 24
	if p.quoted {
		if isPlaceholder(p.text) || p.sense()&ordinary != 0 && stops == "" {
			return 0
		}
		return p.end
	}
	for count := 1; count <= longestPhrase; count++ {
		next := pieceAt(s, p.next, stops)
		last := p.closes || opensClause(s, next) || count == 1 && at(s, p.start-1) == '='
		if !isPlainWord(p) && (last && count < 4 || !fitsInPhrase(p)) {
			return 0
		}
		if last && (count == 1 || count >= 4 || about == aboutPhrase) {
			return p.start + len(strings.TrimRight(p.text, "!"))
		} else if last {
			return 0
		}
		p = next
	}
	return 0
}

// opensClause reports whether p is a word such as "and" or "please", or the next field's name.
func opensClause(s string, p piece) bool {
	meaning := p.sense()
	return meaning&(joins|requests) != 0 || p.text == "can" || meaning&diverts != 0 && at(s, p.end) == ':'
}

// fitsInPhrase lets nouns that have a sense, and the word that opens the best-known passphrase,
// stand among plain words.
func fitsInPhrase(p piece) bool {
	const nouns = reference | diverts | phoneWord | cardWord
	return !p.prose && !p.masked && (p.sense()&^nouns == 0 || p.text == "correct")
}
