package secret

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// at is s[i], or 0 outside s.
func at(s string, i int) byte {
	if uint(i) < uint(len(s)) {
		return s[i]
	}
	return 0
}

func head(s string, n int) string { return s[:min(n, len(s))] }
func tail(s string, n int) string { return s[max(0, len(s)-n):] }

func isDigit(c byte) bool  { return c-'0' < 10 }
func isUpper(c byte) bool  { return c-'A' < 26 }
func isLower(c byte) bool  { return c-'a' < 26 }
func isLetter(c byte) bool { return isLower(c | 0x20) }
func isAlnum(c byte) bool  { return isDigit(c) || isLetter(c) }

func oneOf(c byte, set string) bool { return slices.Contains([]byte(set), c) }

func hasDigit(s string) bool { return slices.ContainsFunc([]byte(s), isDigit) }

// runEnd is the end of the run of ASCII letters, digits and bytes of also that begins at i.
func runEnd(s string, i int, also string) int {
	for i < len(s) && (isAlnum(s[i]) || oneOf(s[i], also)) {
		i++
	}
	return i
}

// unspaced reports whether r is of a script in which a value may touch the words around it:
// Chinese, Japanese, Korean or Thai, with their punctuation.
func unspaced(r rune) bool {
	return r >= 0x2e80 && r < utf8.RuneError && (r < '０' || r > '９') || r >= 0xe00 && r < 0xe80
}

func spacedLetter(r rune) bool { return !unspaced(r) && unicode.IsLetter(r) }

// startsWord reports whether no letter or digit touches s[i:] from the left.
// The n of an escaped line break, as in a tool call's arguments, is no letter.
func startsWord(s string, i int) bool {
	if c := at(s, i-1); c < utf8.RuneSelf {
		return !isAlnum(c) || at(s, i-2) == '\\' && oneOf(c, "nrt")
	}
	r, _ := utf8.DecodeLastRuneInString(s[:i])
	return !spacedLetter(r)
}

// inMask reports whether s[i:] begins with the label inside a mask.
func inMask(s string, i int) bool { return i > 0 && maskLength(s[i-1:]) > 0 }

// digitAt reads an ASCII, full-width or Arabic digit, as ASCII. Its size is 0 if there is none.
func digitAt(s string, i int) (digit byte, size int) {
	c := at(s, i)
	if isDigit(c) {
		return c, 1
	}
	if c < utf8.RuneSelf {
		return 0, 0
	}
	r, size := utf8.DecodeRuneInString(s[i:])
	for _, zero := range [...]rune{'０', '٠', '۰'} {
		if r >= zero && r <= zero+9 {
			return byte('0' + r - zero), size
		}
	}
	return 0, 0
}

// makeup counts the sorts of characters in a word.
type makeup struct {
	digits, letters int
	innerCapitals   int // capitals that follow a small letter
	joints          int // characters that ordinary words, dates and file names hold too
	symbols         int
}

func makeupOf(word string) (m makeup) {
	var before rune
	for i, r := range word {
		switch _, size := digitAt(word, i); {
		case size > 0:
			m.digits++
		case unicode.IsLetter(r) || unicode.IsMark(r):
			m.letters++
			if unicode.IsUpper(r) && unicode.IsLower(before) {
				m.innerCapitals++
			}
		case strings.ContainsRune("-./:,'’ ()", r) || r > unicode.MaxLatin1:
			m.joints++
		default:
			m.symbols++
		}
		before = r
	}
	return m
}

// fits matches s with any of the patterns, in which 9 is any digit and A any capital.
func fits(s string, patterns ...string) bool {
	for _, pattern := range patterns {
		same := len(s) == len(pattern)
		for i := 0; same && i < len(s); i++ {
			same = s[i] == pattern[i] || pattern[i] == '9' && isDigit(s[i]) || pattern[i] == 'A' && isUpper(s[i])
		}
		if same {
			return true
		}
	}
	return false
}

func hasAnyPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return at(s, 0) == prefix[0] && strings.HasPrefix(s, prefix) })
}
