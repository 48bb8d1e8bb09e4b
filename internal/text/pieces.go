package text

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// category is a set of the character classes in o200k_base's splitting pattern.
type category uint8

const (
	upper  category = 1 << iota // may stand in the capitals that begin a word
	lower                       // may stand in the rest of it
	prefix                      // may stand before a word
	number
	symbol
	blank
)

func categoryOf(r rune) category {
	switch {
	case 'a' <= r && r <= 'z':
		return lower
	case r == ' ':
		return blank | prefix
	case r == '\r', r == '\n':
		return blank
	case 0x4E00 <= r && r <= 0x9FFF:
		return upper | lower
	case unicode.IsLetter(r):
		return categoryOfLetter(r)
	case unicode.IsNumber(r):
		return number
	case unicode.IsSpace(r):
		return blank | prefix
	case r >= utf8.RuneSelf && unicode.IsMark(r):
		return upper | lower | prefix | symbol
	}
	return symbol | prefix
}

func categoryOfLetter(r rune) category {
	switch {
	case unicode.IsUpper(r), unicode.IsTitle(r):
		return upper
	case unicode.IsLower(r):
		return lower
	}
	return upper | lower
}

func categoryAt(s string, i int) (category, int) {
	if i >= len(s) {
		return 0, 0
	}
	r, size := utf8.DecodeRuneInString(s[i:])
	return categoryOf(r), size
}

// skip passes over at most limit characters of a category, from s[i:].
func skip(s string, i int, of category, limit int) int {
	for ; limit > 0; limit-- {
		c, size := categoryAt(s, i)
		if c&of == 0 {
			break
		}
		i += size
	}
	return i
}

// pieceSize gives the bytes of the first piece of s. No token spans two pieces.
func pieceSize(s string) int {
	first, size := categoryAt(s, 0)
	second, _ := categoryAt(s, size)
	switch {
	case first&(upper|lower) != 0:
		return endOfLetters(s, 0)
	case first&prefix != 0 && second&(upper|lower) != 0:
		return endOfLetters(s, size)
	case first&number != 0:
		return skip(s, 0, number, 3)
	case first&symbol != 0, s[0] == ' ' && second&symbol != 0:
		return len(s) - len(strings.TrimLeft(s[skip(s, size, symbol, len(s)):], "\r\n/"))
	}
	return endOfBlanks(s)
}

// endOfLetters takes capitals, then small letters, then an English contraction.
func endOfLetters(s string, i int) int {
	lastLower := 0
	c, size := categoryAt(s, i)
	for ; c&upper != 0; c, size = categoryAt(s, i) {
		if i += size; c&lower != 0 {
			lastLower = i
		}
	}
	if c&lower != 0 {
		i = skip(s, i, lower, len(s))
	} else if lastLower > 0 {
		i = lastLower
	}
	return i + contractionSize(s[i:])
}

func contractionSize(s string) int {
	if !strings.HasPrefix(s, "'") {
		return 0
	}
	for _, ending := range [...]string{"'s", "'t", "'re", "'ve", "'m", "'ll", "'d"} {
		if len(s) >= len(ending) && strings.EqualFold(s[:len(ending)], ending) {
			return len(ending)
		}
	}
	return 0
}

// endOfBlanks takes white space up to its last line end, or else leaves one blank for the next word.
func endOfBlanks(s string) int {
	end := skip(s, 0, blank, len(s))
	if at := strings.LastIndexAny(s[:end], "\r\n"); at >= 0 {
		return at + 1
	}
	if _, size := utf8.DecodeLastRuneInString(s[:end]); end < len(s) && end > size {
		return end - size
	}
	return end
}
