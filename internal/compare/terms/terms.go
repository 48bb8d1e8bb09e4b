// Package terms splits text for the lexical reader. It does not use internal/text, which the
// strategies do: a measure that changed with what it measures would make old figures worthless.
package terms

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
)

//go:embed stopwords.txt
var stopList string

var stopWords = sync.OnceValue(func() map[string]bool {
	stop := map[string]bool{}
	for line := range strings.Lines(stopList) {
		if !strings.HasPrefix(line, "#") {
			for word := range strings.FieldsSeq(line) {
				stop[word] = true
			}
		}
	}
	return stop
})

// Of gives the stems of the words of s that are not stop words, in order and with repeats.
func Of(s string) []string {
	return Stem(slices.DeleteFunc(Words(s), func(word string) bool { return stopWords()[word] }))
}

// Set gives the terms of s once each.
func Set(s string) []string { return slices.Compact(slices.Sorted(slices.Values(Of(s)))) }

// Stem replaces each word with its English stem.
func Stem(words []string) []string {
	env := snowballstem.NewEnv("")
	for i, word := range words {
		env.SetCurrent(word)
		english.Stem(env)
		words[i] = env.Current()
	}
	return words
}

// Words gives runs of letters and digits in lower case, and Chinese and Japanese as character pairs.
func Words(s string) (found []string) {
	for rest := []rune(strings.ToLower(s)); len(rest) > 0; {
		class, n := classOf(rest[0]), 1
		for n < len(rest) && classOf(rest[n]) == class {
			n++
		}
		switch class {
		case spaced:
			found = append(found, string(rest[:n]))
		case unspaced:
			for i := range max(1, n-1) {
				found = append(found, string(rest[i:min(i+2, n)]))
			}
		}
		rest = rest[n:]
	}
	return found
}

type runeClass uint8

const (
	between runeClass = iota
	spaced
	unspaced
)

func classOf(r rune) runeClass {
	switch {
	case r >= '\u3040' && r <= '\u30ff', r >= '\u3400' && r <= '\u9fff':
		return unspaced
	case unicode.IsLetter(r), unicode.IsNumber(r):
		return spaced
	}
	return between
}

// Shared counts the wanted terms that a sorted set holds.
func Shared(wanted, set []string) (n int) {
	for _, term := range wanted {
		if _, found := slices.BinarySearch(set, term); found {
			n++
		}
	}
	return n
}
