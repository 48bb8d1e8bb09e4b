package text

import (
	"strings"
	"sync"
	"unicode/utf8"
)

// thaiWords holds the listed Thai words by their first character.
var thaiWords = sync.OnceValue(func() map[rune][]string {
	words := map[rune][]string{}
	for word := range wordsOfList(list("thai")) {
		first, _ := utf8.DecodeRuneInString(word)
		words[first] = append(words[first], word)
	}
	return words
})

// scanThai appends the function word at s[start:], or else all that comes before the next one.
func (l *Lexicon) scanThai(dst []Word, s string, start int, opening Shape) ([]Word, int) {
	end := start + thaiFunctionWord(s[start:])
	if end == start {
		run := s[start:endOfScript(s, start, Thai)]
		end = start + endOfThaiContent(run)
	}
	return l.appendWord(dst, l.key(s, start, end), s[start:end], start, opening|Whole), end
}

func endOfThaiContent(run string) int {
	var previous rune
	for i, r := range run {
		if i > 0 && !leadsThaiSyllable(previous) && thaiFunctionWord(run[i:]) > 0 {
			return i
		}
		previous = r
	}
	return len(run)
}

// thaiFunctionWord gives the size of the longest listed word that s begins with, or 0.
func thaiFunctionWord(s string) int {
	first, _ := utf8.DecodeRuneInString(s)
	longest := 0
	for _, word := range thaiWords()[first] {
		if rest, ok := strings.CutPrefix(s, word); ok && len(word) > longest && beginsThaiSyllable(rest) {
			longest = len(word)
		}
	}
	return longest
}

// beginsThaiSyllable is false if s opens with a vowel or mark that belongs to the letter before it,
// or with a consonant that can only close the syllable before it.
func beginsThaiSyllable(s string) bool {
	first, size := utf8.DecodeRuneInString(s)
	if 0x0E30 <= first && first <= 0x0E3A || 0x0E47 <= first && first <= 0x0E4E {
		return false
	}
	second, _ := utf8.DecodeRuneInString(s[size:])
	isConsonant := 0x0E01 <= first && first <= 0x0E2E
	return !isConsonant || ScriptOf(second) == Thai && !leadsThaiSyllable(second)
}

// leadsThaiSyllable reports whether r is a vowel that is written before its consonant.
func leadsThaiSyllable(r rune) bool { return 0x0E40 <= r && r <= 0x0E44 }
