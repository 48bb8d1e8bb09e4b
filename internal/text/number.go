package text

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The spaces that part the thousands of a number.
const (
	noBreakSpace = '\u00A0'
	thinSpace    = '\u2009'
	narrowSpace  = '\u202F'
)

// endOfGroupedNumber finds the end of the whole part of a number such as 1,499 or 1'499 or 1,49,999
// at word[start:]. It gives start if there is none. It is not certain of 1.499, which may be a version.
func endOfGroupedNumber(word string, start int) (end int, certain bool) {
	size, digits := leadingDigits(word[start:])
	if digits == 0 || digits > 3 || word[start] == '0' || start > 0 && strings.IndexByte(".,:", word[start-1]) >= 0 {
		return start, false
	}
	separator, _ := utf8.DecodeRuneInString(word[start+size:])
	if !strings.ContainsRune(",.'’٬，\u00A0\u2009\u202F", separator) {
		return start, false
	}
	groups := 1
	for end = start + size; strings.HasPrefix(word[end:], string(separator)); groups++ {
		end += utf8.RuneLen(separator)
		size, digits = leadingDigits(word[end:])
		if digits != 3 && (digits != 2 || separator != ',') {
			return start, false
		}
		end += size
	}
	hasDecimalComma := strings.HasPrefix(word[end:], ",")
	if isIPAddress := separator == '.' && groups == 4 && !hasDecimalComma; digits != 3 || isIPAddress {
		return start, false
	}
	return end, separator != '.' || hasDecimalComma
}

// leadingDigits gives the bytes and the number of the digits that s begins with, in any script.
func leadingDigits(s string) (size, count int) {
	for i, r := range s {
		if !unicode.IsDigit(r) {
			return i, count
		}
		count++
	}
	return len(s), count
}

func dropSeparator(r rune) rune {
	if classOf(r) != letter {
		return -1
	}
	return r
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func countDigits(s string) (count int) {
	for i := range len(s) {
		if isDigit(s[i]) {
			count++
		}
	}
	return count
}

// Codes yields what looks like an order, ticket or error number in s: "48213", "KX-4471", or the
// last part of a link. Amounts, times, years and dates are not codes.
func Codes(s string) iter.Seq[string] {
	return func(yield func(string) bool) {
		if countDigits(s) < minCodeDigits {
			return
		}
		for word := range Split(s) {
			if isCode(word) {
				if !yield(word) {
					return
				}
				continue
			}
			for start, end := range partsOf(word) {
				if isCode(word[start:end]) && !yield(word[start:end]) {
					return
				}
			}
		}
	}
}

const (
	minCodeDigits = 4
	maxCodeBytes  = 24
)

func isCode(word string) bool {
	if len(word) > maxCodeBytes || countDigits(word) < minCodeDigits || !isASCII(word) || strings.ContainsAny(word, ".,:/@&'") {
		return false
	}
	first, _, _ := strings.Cut(word, "-")
	isDate := len(first) == len("2026") && first >= "1900" && first < "2100"
	return !isDate
}
