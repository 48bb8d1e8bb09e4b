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
	if isAlnum(at(s, i)) {
		return wordAt(s, i, stops)
	}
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
	return wordAt(s, i, stops)
}

func wordAt(s string, i int, stops string) piece {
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
	from := runEnd(s, i, "")
	for n, r := range s[from:] {
		end := from + n
		ends := unicode.IsSpace(r) || unspaced(r) || r == '"' || r == '”' || strings.ContainsRune(stops, r)
		if end > i && (ends || hasAnyPrefix(s[end:], `\"`, `\n`, "</") || maskLength(s[end:]) > 0) {
			return end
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
	p.stops = p.stops && (len(rest) <= 1 || after != '.' || len(p.text) > len("acct") || !abbreviated(p.text))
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

// isSign reports whether p is only punctuation.
func (p piece) isSign() bool {
	m := makeupOf(p.text)
	return m.letters+m.digits == 0 && !p.quoted
}
