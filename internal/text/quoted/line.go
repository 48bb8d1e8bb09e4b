package quoted

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// line is a line of a turn that is not blank.
type line struct {
	start, end int
	// text is the line without its quote marks and the rules or asterisks around it.
	text string
	kind Kind
	// depth counts the ">" that begin it.
	depth int
	// opens is true of the first line of a paragraph, and fenced of a line in a Markdown code block.
	opens, fenced bool
	// introduces is true of the lines that say whose earlier message follows.
	introduces bool
	// dashes is true of the "-- " that sets off a signature.
	dashes bool
}

// isDecorated is true of a line with quote marks, a bullet, a rule or asterisks around its text.
func (l line) isDecorated() bool { return l.end-l.start > len(l.text) }

func appendLines(lines []line, turn string) []line {
	at, opens, fenced := 0, true, false
	for raw := range strings.Lines(turn) {
		trimmed := strings.TrimSpace(raw)
		if strings.HasPrefix(trimmed, "```") {
			fenced = !fenced
		}
		for start := 0; trimmed != "" && start < len(raw); opens = false {
			end := len(raw)
			if !fenced && trimmed[0] != '>' && (start > 0 || mayBeFlattened(trimmed) || attributionSize(trimmed) > 0) {
				end = nextLostBreak(raw, start)
			}
			if l := newLine(raw[start:end], at+start); l.end > l.start {
				l.opens, l.fenced = opens || start > 0, fenced
				lines = append(lines, l)
			}
			start = end
		}
		at, opens = at+len(raw), trimmed == ""
	}
	return lines
}

func newLine(raw string, at int) line {
	text := strings.TrimLeftFunc(raw, unicode.IsSpace)
	l := line{start: at + len(raw) - len(text), dashes: raw == "-- \n" || raw == "-- \r\n" || raw == "-- "}
	text = strings.TrimSpace(text)
	l.end = l.start + len(text)
	for ; strings.HasPrefix(text, ">"); l.depth++ {
		text = strings.TrimLeft(text[1:], " ")
	}
	l.text = strings.TrimFunc(text, isDecoration)
	return l
}

func isDecoration(r rune) bool {
	if r < utf8.RuneSelf {
		return r <= ' ' || r == '-' || r == '_' || r == '*' || r == '=' || r == '#' || r == '~'
	}
	return unicode.IsSpace(r) || strings.ContainsRune("–—─━═＝＊■□◆◇\u200B\uFEFF", r)
}

// minFlattened is the size in bytes from which a line may be several that lost their breaks.
const minFlattened = 120

// mayBeFlattened is a quick test for mail whose line breaks were lost when it was taken from HTML.
func mayBeFlattened(s string) bool {
	if len(s) < minFlattened {
		return strings.HasSuffix(s, " iPhone") || strings.HasSuffix(s, " iPad")
	}
	return strings.Count(s, ":") > 1 || strings.IndexByte(s, '@') >= 0 ||
		strings.Contains(s, "gards") || strings.Contains(s, "Sent from")
}

// nextLostBreak finds where the line that begins at s[start:] ended before it was flattened.
func nextLostBreak(s string, start int) int {
	if size := attributionSize(s[start:]); size > 0 {
		return start + size
	}
	for i := start + 1; i < len(s); i++ {
		isSmall := 'a' <= s[i] && s[i] <= 'z'
		if !isSmall && (s[i-1] == ' ' || s[i-1] == '.') && startsLine(s[start:i], s[i:]) {
			return i
		}
	}
	return len(s)
}

// startsLine reports whether rest begins with something that mail puts on a line of its own.
func startsLine(before, rest string) bool {
	if strings.HasPrefix(rest, "-----") || strings.HasPrefix(rest, "_____") {
		return true
	}
	if first, _ := utf8.DecodeRuneInString(rest); unicode.IsLower(first) || !unicode.IsLetter(first) {
		return false
	}
	p := phrases()
	if label := labelOf(rest); label != nil {
		return label == p.from || labelOf(strings.TrimFunc(before, isDecoration)) != nil
	}
	if p.thanks.begins(rest) || p.postscript.begins(rest) || p.noticeStart.begins(rest) {
		before = strings.TrimSpace(before)
		return endsSentence(before) || !endsInColon(before) && !p.thanks.begins(rest) && !isProse(before)
	}
	return p.closing.begins(rest) || p.sent.begins(rest) || attributionSize(rest) > 0
}

// attributionSize gives the bytes of the "On ... wrote:" that s begins with, or 0.
func attributionSize(s string) int {
	if !phrases().on.begins(s) {
		return 0
	}
	const dateWithin = 16 // bytes; "On Wednesday, 3" has the longest lead
	s = s[:min(len(s), maxAttribution)]
	if !strings.ContainsAny(s[:min(len(s), dateWithin+len("September"))], digits) {
		return 0
	}
	for i := range len(s) {
		if s[i] == ':' && (i+1 == len(s) || s[i+1] == ' ') && isAttribution(s[:i+1]) && hasDate(s[:i]) {
			return i + 1
		}
	}
	return 0
}

const digits = "0123456789"

func endsSentence(s string) bool {
	switch last, _ := utf8.DecodeLastRuneInString(s); last {
	case '.', '!', '?', '。', '！', '？':
		return true
	}
	return false
}

func endsInColon(s string) bool { return strings.HasSuffix(s, ":") || strings.HasSuffix(s, "：") }
