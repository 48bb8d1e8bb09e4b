package text

import (
	"strings"
	"sync"
	"unicode/utf8"
)

// arabicPrefixes are the article, conjunctions and prepositions that are written onto a word, each
// with the fewest letters that must be left after it. ف and ك begin too many words to go alone.
var arabicPrefixes = []struct {
	text string
	left int
}{{"فال", 2}, {"كال", 2}, {"ال", 2}, {"لل", 2}, {"و", 3}, {"ب", 3}, {"ل", 3}}

// arabicStem takes prefixes off a folded word until none is left. So a word whose own first letter
// looks like one has the same stem with and without the article, even if it is not listed.
func arabicStem(word string) string {
	if hasAnyPrefix(word, wholeArabicWords()...) {
		return word
	}
	for _, prefix := range arabicPrefixes {
		if rest, ok := strings.CutPrefix(word, prefix.text); ok && utf8.RuneCountInString(rest) >= prefix.left {
			return arabicStem(rest)
		}
	}
	return word
}

var wholeArabicWords = sync.OnceValue(func() (words []string) {
	for word := range wordsOfList(list("arabic-whole")) {
		words = append(words, Fold(word))
	}
	return words
})
