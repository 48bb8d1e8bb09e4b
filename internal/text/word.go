package text

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Word is one word of a text. In Chinese there is one for each character, and it covers that
// character and the next of its run.
type Word struct {
	Term  Term
	Start uint32 // in bytes
	Shape Shape
	// Rarity says how unusual the word is in text at large, from 1 to MaxRarity.
	Rarity uint8
	Size   uint8 // in bytes
}

// End is the offset of the byte after the word.
func (w Word) End() int { return int(w.Start) + int(w.Size) }

// IsSingle is true of a lone ASCII letter or digit, and of one character of an unspaced script.
func (w Word) IsSingle() bool { return w.Size == 1 || w.Size <= utf8.UTFMax && w.Shape.Has(Unspaced) }

// IsPair is true of the overlapping words of Chinese, the single one that ends a run included.
func (w Word) IsPair() bool { return w.Shape&(Unspaced|Whole) == Unspaced }

// HasTerm is false for a run of hiragana, which Scan passes over without interning it.
func (w Word) HasTerm() bool { return w.Rarity != 0 }

// Shape is a set of facts about a word.
type Shape uint16

// The facts in a Shape.
const (
	Function   Shape = 1 << iota // an English function word, which is no search term
	Foreign                      // a function word of some other language
	Filler                       // says nothing of a topic: "thanks", "maybe"
	Light                        // says little unless it is part of a phrase: "new", "make"
	Personal                     // "I", "my", "we"
	Determiner                   // often stands before a noun
	Temporal                     // "yesterday", "Friday"
	Capital                      // begins with a capital letter
	Digit                        // holds a digit
	Numeral                      // holds no letter
	Compound                     // joined by punctuation: "ERR_42", "a/b.txt"
	Notable                      // often states a fact to remember: "allergic", "deadline"
	Unspaced                     // of a script written without spaces
	Modifier                     // an adverb, adjective or participle; of a Filler, one of praise or feeling
	Whole                        // Unspaced, yet a whole word and not a pair
	Opening                      // first in its sentence
)

// Has reports whether s holds any fact of some.
func (s Shape) Has(some Shape) bool { return s&some != 0 }

// analyse works out the term and the shape of a word.
func (l *Lexicon) analyse(word string) spelling {
	if first, _ := utf8.DecodeRuneInString(word); classOf(first) == unspaced {
		return spelling{term: l.intern(word), shape: Unspaced}
	}
	base := TrimClitic(word)
	shape := shapeOf(base)
	if shape.Has(Compound) && !isNegation(base) {
		return spelling{term: l.internCompound(base), shape: shape}
	}
	stem, class := stemOf(base)
	return spelling{term: l.intern(stem), shape: shape&^Compound | class}
}

func shapeOf(word string) Shape {
	shape := Numeral
	for i, r := range word {
		switch {
		case classOf(r) != letter:
			shape |= Compound
		case unicode.IsNumber(r):
			shape |= Digit
		case i == 0 && unicode.IsUpper(r):
			shape = Capital
		default:
			shape &^= Numeral
		}
	}
	return shape
}

// internCompound interns the stems of a compound's parts, and those joined as its own term. A
// function word gets another joint, since "plug-in" and "plug-ins" have the same stems but other parts.
func (l *Lexicon) internCompound(word string) Term {
	first := len(l.parts)
	joined := make([]byte, 0, 64)
	for start, end := range partsOf(word) {
		stem, class := stemOf(word[start:end])
		if joined = append(joined, stem...); class.Has(Function) {
			joined = append(joined, '+')
		} else {
			joined, l.parts = append(joined, '-'), append(l.parts, l.intern(stem))
		}
	}
	known := len(l.terms)
	term := l.intern(string(joined))
	if int(term) < known {
		l.parts = l.parts[:first]
		return term
	}
	l.terms[term].firstPart, l.terms[term].partCount = uint32(first), uint8(len(l.parts)-first)
	return term
}

// partsOf yields the bounds of each run of letters and digits in word.
func partsOf(word string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		start := 0
		for i, r := range word {
			if classOf(r) == letter {
				continue
			}
			if i > start && !yield(start, i) {
				return
			}
			start = i + utf8.RuneLen(r)
		}
		if start < len(word) {
			yield(start, len(word))
		}
	}
}

// stemOf folds and stems a word, and says which word lists hold it.
func stemOf(word string) (string, Shape) {
	folded := Fold(word)
	if isNegation(folded) {
		return "not", Function
	}
	if strings.ContainsFunc(folded, unicode.IsDigit) {
		return folded, 0
	}
	class := functionWords()[folded]
	if class.Has(Function) {
		return folded, class
	}
	if len(folded) < 3 || folded[len(folded)-1] >= utf8.RuneSelf {
		return folded, class
	}
	env := snowballstem.NewEnv(folded)
	english.Stem(env)
	return env.Current(), class
}

// Fold gives the form in which words are compared, whatever their case or Unicode normal form.
func Fold(word string) string {
	for i := range len(word) {
		if word[i] >= utf8.RuneSelf {
			return cases.Fold().String(norm.NFKC.String(word))
		}
	}
	return strings.ToLower(word)
}

// TrimClitic drops an English ending such as "'s" or "'ll".
func TrimClitic(word string) string {
	base, ending := cutApostrophe(word)
	switch ending {
	case "s", "m", "d", "ll", "re", "ve":
		return base
	}
	return word
}

func isNegation(word string) bool {
	base, ending := cutApostrophe(word)
	return ending == "t" && base[len(base)-1]|0x20 == 'n'
}

// cutApostrophe splits word at an apostrophe near its end, and puts the ending in lower case.
func cutApostrophe(word string) (base, ending string) {
	for at := len(word) - 1; at > 1 && at >= len(word)-2; at-- {
		if last := word[at-1]; last != '\'' && last != "’"[2] {
			continue
		}
		for _, apostrophe := range [...]string{"'", "’"} {
			if base, ok := strings.CutSuffix(word[:at], apostrophe); ok && base != "" {
				return base, strings.ToLower(word[at:])
			}
		}
	}
	return word, ""
}
