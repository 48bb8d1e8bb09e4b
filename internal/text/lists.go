package text

import (
	"embed"
	"iter"
	"strings"
	"sync"
)

//go:embed lists
var lists embed.FS

const (
	personalWords = "i my me mine we our im ive ich mein meine je mon ma mes mi mis yo io mio mia eu meu minha"
	effusiveWords = "good great nice cool awesome amazing wonderful fantastic glad happy excited super thanks wow yeah oh like sure"
	determiners   = "a an the my our his her their your this that some new"
	temporalWords = `yesterday today tomorrow tonight ago last next recently week weekend month year
		monday tuesday wednesday thursday friday saturday sunday mondays tuesdays wednesdays thursdays fridays
		january february march april june july august september october november december`
)

// functionWords is all that search needs of the lists.
var functionWords = sync.OnceValue(func() map[string]Shape {
	classes := make(map[string]Shape, 128)
	addWords(classes, Function, list("function"))
	return classes
})

// wordClasses gives the classes of every listed word, by its lower-case form.
var wordClasses = sync.OnceValue(func() map[string]Shape {
	classes := make(map[string]Shape, 4096)
	addWords(classes, Filler, list("filler")+list("unspaced")+list("thai")+list("korean"))
	addWords(classes, Light, list("light"))
	addWords(classes, Notable, list("notable"))
	addWords(classes, Modifier, effusiveWords)
	addWords(classes, Personal, personalWords)
	addWords(classes, Determiner, determiners)
	addWords(classes, Temporal, temporalWords)
	return classes
})

func list(name string) string {
	words, _ := lists.ReadFile("lists/" + name + ".txt") // embedded, so it cannot be missing
	return string(words)
}

func addWords(classes map[string]Shape, class Shape, list string) {
	for word := range wordsOfList(list) {
		classes[word] |= class
	}
}

// wordsOfList yields the words of a list, whose comments begin with "#" or "|".
func wordsOfList(list string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range strings.Lines(list) {
			if at := strings.IndexAny(line, "#|"); at >= 0 {
				line = line[:at]
			}
			for word := range strings.FieldsSeq(line) {
				if !yield(word) {
					return
				}
			}
		}
	}
}
