package text

import (
	"unicode"
	"unicode/utf8"
)

// class is what a character is to the scanner.
type class uint8

const (
	separator  class = iota
	letter           // or a digit or a mark, in a script written with spaces
	unspaced         // a letter of a script written without spaces
	terminator       // ends a sentence
	wide             // in byteClasses only: the first byte of a longer character
)

// byteClasses is never changed after it is built.
var byteClasses = func() (classes [256]class) {
	for b := range classes {
		switch {
		case b >= utf8.RuneSelf:
			classes[b] = wide
		case 'a' <= b|0x20 && b|0x20 <= 'z', '0' <= b && b <= '9':
			classes[b] = letter
		case b == '.', b == '!', b == '?', b == ':', b == '\n':
			classes[b] = terminator
		}
	}
	return classes
}()

func classOf(r rune) class {
	if r < utf8.RuneSelf {
		return byteClasses[byte(r)]
	}
	return classOfWide(r)
}

func classOfWide(r rune) class {
	switch {
	case ScriptOf(r) != Spaced:
		return unspaced
	case r == '。', r == '！', r == '？', r == '।', r == '؟':
		return terminator
	case r == '，', r == '、', 0xFE00 <= r && r <= 0xFE0F, r == 0x20E3: // the last two belong to emoji
		return separator
	case isHangul(r), unicode.IsLetter(r), unicode.IsDigit(r), unicode.IsMark(r):
		return letter
	}
	return separator
}

// Script tells apart the scripts that are written without spaces.
type Script uint8

// The scripts. Thai also stands for Lao, Khmer and Myanmar.
const (
	Spaced Script = iota
	Han
	Hiragana
	Katakana
	Thai
)

// ScriptOf gives the script of a letter, and Spaced for every other character.
func ScriptOf(r rune) Script {
	switch {
	case 0x3400 <= r && r <= 0x9FFF:
		return Han
	case 0x3041 <= r && r <= 0x3096:
		return Hiragana
	case 0x30A1 <= r && r <= 0x30FE && r != '・', 0xFF66 <= r && r <= 0xFF9F:
		return Katakana
	case r == '々', 0xF900 <= r && r <= 0xFAFF, 0x20000 <= r && r <= 0x323AF:
		return Han
	case 0x0E01 <= r && r <= 0x0EDF && r != '฿', 0x1000 <= r && r <= 0x103F, 0x1780 <= r && r <= 0x17D3:
		return Thai
	}
	return Spaced
}

// runeAt is utf8.DecodeRuneInString(s[i:]) with a short cut for the three bytes of kana and kanji.
func runeAt(s string, i int) (rune, int) {
	if s = s[i:]; len(s) >= 3 && 0xE1 <= s[0] && s[0] <= 0xEC && s[1]&0xC0 == 0x80 && s[2]&0xC0 == 0x80 {
		return rune(s[0]&0x0F)<<12 | rune(s[1]&0x3F)<<6 | rune(s[2]&0x3F), 3
	}
	return utf8.DecodeRuneInString(s)
}

// classAt gives the class and size of the character at s[i:], and a separator past the end.
func classAt(s string, i int) (class, int) {
	if i >= len(s) {
		return separator, 0
	}
	if s[i] < utf8.RuneSelf {
		return byteClasses[s[i]], 1
	}
	r, size := runeAt(s, i)
	if 0x4E00 <= r && r <= 0x9FFF || 0x3041 <= r && r <= 0x3096 { // most kanji, and hiragana
		return unspaced, size
	}
	return classOfWide(r), size
}

// IsCommonHan reports a Chinese character of the main block, which no folding changes.
func IsCommonHan(r rune) bool { return '一' <= r && r <= '龥' }
