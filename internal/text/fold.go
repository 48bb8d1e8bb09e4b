package text

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Fold gives the form in which words are compared: without case, width, accents or optional vowel
// marks, and with ASCII digits. Marks that make another letter stay, as in й, が and Indic scripts.
func Fold(word string) string {
	if isASCII(word) {
		return strings.ToLower(word)
	}
	if !strings.ContainsFunc(word, func(r rune) bool { return !isHangul(r) && !IsCommonHan(r) }) { // nothing to fold
		return word
	}
	return ligatures.Replace(strings.Map(plainLetter, foldCase(word)))
}

// foldCase takes away case and width, but leaves accents.
func foldCase(word string) string {
	if isASCII(word) {
		return strings.ToLower(word)
	}
	return cases.Fold().String(norm.NFKC.String(word))
}

// foldUnspaced gives half-width kana their usual width, and joins a voicing mark to its kana.
// Nothing else in the scripts without spaces needs folding.
func foldUnspaced(word string) string {
	if !strings.ContainsFunc(word, func(r rune) bool { return r >= 0xF900 || r == 0x3099 || r == 0x309A }) {
		return word
	}
	return norm.NFKC.String(word)
}

var ligatures = strings.NewReplacer("æ", "ae", "œ", "oe", "þ", "th")

// variants are the letters whose plain form Unicode does not give by decomposition.
var variants = map[rune]rune{
	'ø': 'o', 'ł': 'l', 'đ': 'd', 'ð': 'd', 'ħ': 'h', 'ı': 'i', 'ŧ': 't', 'ё': 'е',
	'آ': 'ا', 'أ': 'ا', 'إ': 'ا', 'ٱ': 'ا', 'ى': 'ي', 'ی': 'ي', 'ک': 'ك', 'ة': 'ه',
}

// plainLetter gives r without its accent, or -1 if it is a mark that writers may leave out.
func plainLetter(r rune) rune {
	const tatweel = 'ـ'
	switch {
	case r < utf8.RuneSelf:
		return r
	case variants[r] != 0:
		return variants[r]
	case r == tatweel, r < 0x0700 && unicode.Is(unicode.Mn, r): // Latin to Arabic
		return -1
	case unicode.IsDigit(r):
		return asciiDigit(r)
	case unicode.In(r, unicode.Latin, unicode.Greek):
		if base, _ := utf8.DecodeRuneInString(norm.NFD.String(string(r))); base != r {
			return plainLetter(base)
		}
	}
	return r
}

// asciiDigit relies on Unicode listing the digits of each script in order, from 0.
func asciiDigit(r rune) rune {
	zero := r
	for unicode.IsDigit(zero - 1) {
		zero--
	}
	return '0' + (r-zero)%10
}

func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}
