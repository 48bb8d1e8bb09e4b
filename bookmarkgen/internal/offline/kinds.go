package offline

import (
	"embed"
	"strings"
	"sync"

	"dogear/internal/text"
)

// kind is a set of the lists that hold a word. What the lists are worth is learned, and so a
// language with few labelled pages gains from those of the others.
type kind uint8

const (
	trouble kind = 1 << iota
	courtesy
	thing
	vague
)

//go:embed lists
var lists embed.FS

// kinds gives the kind of each listed word, by its key.
var kinds = sync.OnceValue(func() map[string]kind {
	lex, byKey := text.NewLexicon(), map[string]kind{"not": trouble, "no": trouble}
	for k, name := range map[kind]string{trouble: "trouble", courtesy: "courtesy", thing: "thing", vague: "vague"} {
		list, _ := lists.ReadFile("lists/" + name + ".txt") // embedded, so it cannot be missing
		for line := range strings.Lines(string(list)) {
			line, _, _ = strings.Cut(line, "#")
			for word := range strings.FieldsSeq(line) {
				if terms := lex.AppendTerms(nil, word); len(terms) == 1 {
					word = lex.TermText(terms[0])
				}
				byKey[keyOf(word)] |= k
			}
		}
	}
	return byKey
})

const keyLetters = 6

// keyOf gives the start of a stem, by which it is listed and weighted. Only English is stemmed, and
// this joins most inflections of other languages, and many words that languages share.
func keyOf(stem string) string {
	letters := 0
	for at := range stem {
		if letters++; letters > keyLetters {
			return stem[:at]
		}
	}
	return stem
}
