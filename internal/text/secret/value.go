package secret

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// judgedBytes is as much of a piece as is read before it is known to be a value.
const judgedBytes = 200

// piece is a word, a quotation, a sign, or a run of a script without spaces.
type piece struct {
	start, end int
	next       int // where the following piece may begin
	text       string
	quoted     bool
	masked     bool
	prose      bool // of a script without spaces
	closes     bool // a clause ends after it
	stops      bool // a sentence ends after it
}

// pieceAt reads the first piece from i on. A bare word also ends at any byte of stops.
func pieceAt(s string, i int, stops string) piece {
	s = head(s, i+judgedBytes)
	i = skipBlanks(s, i)
	if n := maskLength(s[i:]); n > 0 {
		p := cutPiece(s, i, i+n, i+n)
		p.masked = true
		return p
	}
	if p, ok := quotationAt(s, i); ok {
		return p
	}
	r, size := utf8.DecodeRuneInString(s[i:])
	switch {
	case hasAnyPrefix(s[i:], "=>", "->", ":=", "=="):
		return cutPiece(s, i, i+2, i+2)
	case strings.ContainsRune(":=：,;()\"“”\\<>{}", r):
		return cutPiece(s, i, i+size, i+size)
	case unspaced(r):
		return proseAt(s, i)
	}
	next := wordEnd(s, i, stops)
	return cutPiece(s, i, i+len(trimWord(s[i:next])), next)
}

func skipBlanks(s string, i int) int {
	for {
		i = len(s) - len(strings.TrimLeftFunc(s[i:], unicode.IsSpace))
		if !hasAnyPrefix(s[i:], "**", `\n`) {
			return i
		}
		i += 2
	}
}

func wordEnd(s string, i int, stops string) int {
	for n, r := range s[i:] {
		ends := unicode.IsSpace(r) || unspaced(r) || r == '"' || r == '”' || strings.ContainsRune(stops, r)
		if n > 0 && (ends || hasAnyPrefix(s[i+n:], `\"`, `\n`, "</") || maskLength(s[i+n:]) > 0) {
			return i + n
		}
	}
	return len(s)
}

func trimWord(word string) string {
	if trimmed := strings.TrimSuffix(strings.TrimRight(word, ".,;:?)}]'`…"), "**"); trimmed != "" {
		return trimmed
	}
	return word
}

func cutPiece(s string, start, end, next int) piece {
	p := piece{start: start, end: end, next: next, text: s[start:end]}
	rest := strings.TrimLeft(s[end:], " \r")
	after, _ := utf8.DecodeRuneInString(rest)
	p.stops = rest == "" || strings.ContainsRune(".?。？！", after) || strings.HasSuffix(p.text, "!")
	p.closes = p.stops || unspaced(after) || strings.ContainsRune(",;)}\"\\<\n", after) || end == next && oneOf(at(s, end), "&")
	return p
}

func proseAt(s string, i int) piece {
	_, first := utf8.DecodeRuneInString(s[i:])
	end := len(s) - len(strings.TrimLeftFunc(s[i+first:], func(r rune) bool { return unspaced(r) && r != '「' }))
	text := s[i:end]
	return piece{start: i, end: end, next: end, text: text, prose: true, stops: strings.ContainsAny(text, "。？！")}
}

func quotationAt(s string, i int) (piece, bool) {
	for _, marks := range [...][2]string{{`\"`, `\"`}, {`"`, `"`}, {"'", "'"}, {"`", "`"}, {"“", "”"}, {"‘", "’"}, {"„", "“"}, {"«", "»"}, {"「", "」"}} {
		if !strings.HasPrefix(s[i:], marks[0]) || oneOf(at(s, i+len(marks[0])), " ,}") {
			continue
		}
		start := i + len(marks[0])
		for end := start; end < len(s) && s[end] != '\n'; end++ {
			if strings.HasPrefix(s[end:], marks[1]) {
				p := cutPiece(s, end+len(marks[1]), end+len(marks[1]), end+len(marks[1]))
				p.start, p.end, p.text = start, end, s[start:end]
				p.quoted, p.masked = true, maskLength(p.text) > 0
				return p, true
			}
			if s[end] == '\\' {
				end++
			}
		}
	}
	return piece{}, false
}

// sense is the piece's own; for prose, that of all its words, but linking only if it ends so.
func (p piece) sense() sense {
	if !p.prose {
		return senseOf(strings.TrimRight(p.text, "!"))
	}
	_, _, last := lastWord(p.text)
	if strings.HasSuffix(p.text, "：") {
		last |= links
	}
	return sensesIn(p.text)&^(links|leads) | last | ordinary
}

// valueEnd is the end of the value of this topic that begins with p, or 0 if p does not look like one.
func valueEnd(s string, p piece, about topic) int {
	if p.prose || p.masked || p.text == "" || isPlaceholder(p.text) {
		return 0
	}
	switch about {
	case aboutCode:
		return codeEnd(s, p, 3, 10)
	case aboutID:
		return codeEnd(s, p, 6, 18)
	case aboutKey:
		if !looksLikeKey(p.text) {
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
	m := makeupOf(p.text)
	if m.digits == 0 || m.symbols > strings.Count(p.text, "!") || isMeasure(p.text) {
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
	if end == 0 || end < p.start+len(strings.TrimRight(p.text, "!")) || isUnit(pieceAt(s, end, "").text) {
		return 0
	}
	return end
}

func looksLikePassword(word string) bool {
	word = strings.TrimRight(word, "!")
	m := makeupOf(word)
	if len(word) < 4 || isMeasure(word) || isLocator(word) || strings.Contains(word, " ") {
		return false
	}
	if m.letters == 0 {
		return m.digits >= 4 && m.joints == 0
	}
	return m.digits > 0 || m.symbols > strings.Count(word, "_") || m.innerCapitals > 1 || m.innerCapitals > 0 && len(word) >= 10
}

func looksLikeKey(word string) bool {
	m := makeupOf(word)
	mixed := m.digits > 0 && m.letters > 0 || m.innerCapitals > 3 || m.digits >= 16
	return len(word) >= 8 && mixed && !isMeasure(word) && !isLocator(word) && !strings.ContainsAny(word, " (")
}

// isPlaceholder reports whether word stands for a value: "********", "$DB_PASSWORD", "<yours>".
func isPlaceholder(word string) bool {
	variable := at(word, 0) == '$' && strings.Trim(word, "$ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == ""
	return variable || strings.Trim(word, "*xX•.") == "" || hasAnyPrefix(word, "${", "$(", "{", "<", "[", "%s", "%(", "YOUR_", "your_", "your-")
}

// isLocator reports whether word is a URL, a path, an option, an address or a piece of program.
func isLocator(word string) bool {
	_, host, hasAt := strings.Cut(word, "@")
	return strings.Contains(word, "://") || hasAnyPrefix(word, "/", "~/", "./", "--", "www.", "#") && makeupOf(word).letters != 0 && word[0] != '#' ||
		word[0] == '#' && makeupOf(word).letters == 0 || hasAt && domainAt(host) == host && host != "" ||
		strings.Contains(word, "(") && !strings.Contains(word, ")") || strings.Contains(word, `["`) || strings.HasSuffix(word, "[")
}

// isMeasure reports whether word is a date, a time, an amount, a version or a number with a unit.
func isMeasure(word string) bool {
	if isDate(head(word, 10)) || fitsAny(word, "9:99", "99:99", "99:99:99") {
		return true
	}
	bare := strings.TrimLeft(word, "$€£v")
	unit := strings.TrimLeft(bare, "0123456789.,:-+")
	if unit == "" {
		return bare != word || strings.Count(word, ".") == 1
	}
	return unit != bare && isUnit(unit)
}

func isUnit(word string) bool {
	switch strings.TrimSuffix(strings.ToLower(word), "s") {
	case "character", "char", "digit", "letter", "bit", "byte", "second", "sec", "minute", "min", "hour", "hr", "h", "day", "week",
		"month", "year", "time", "attempt", "token", "am", "pm", "th", "st", "nd", "rd", "fa", "factor", "step", "%", "x",
		"dollar", "euro", "usd", "eur", "gbp", "€", "kb", "mb", "gb":
		return true
	}
	return false
}

func isDate(s string) bool {
	return fitsAny(s, "9999-99-99", "9999/99/99", "9999.99.99", "99/99/9999", "99.99.9999", "99-99-9999", "9/99/9999", "99/9/9999", "9/9/9999")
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
		!isLocator(word) && !isPlaceholder(word) && !strings.ContainsAny(word, ".'’/ ")
}
