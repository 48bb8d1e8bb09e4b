package text

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	porter "github.com/blevesearch/snowballstem/english"
)

// Word is one word of a text. In Chinese there is one for each character, and it covers that
// character and the next of its run.
//
// A Korean Word stops before its particle or the ending that makes a verb of it: in 충전기를 it
// covers 충전기, and in 환불했어요 it covers 환불. So s[w.Start:w.End()] is the noun as a keyword
// should spell it, and a phrase of words that are one space apart never runs over a particle.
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

// The facts in a Shape. A word with any of Function, Foreign and Filler is never a keyword.
//
// Foreign already takes account of the language of the text, so a caller need not: "die" and "hat"
// have it in a German turn but not in an English one, and "pan" has it in Polish but not in Spanish.
const (
	Function   Shape = 1 << iota // an English function word, which is no search term
	Foreign                      // a function word of the text's language, where that is not English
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
		return spelling{term: l.intern(foldUnspaced(word)), shape: Unspaced}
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
		case isHangul(r) && shape.Has(Digit): // a number and its unit: 15000원
			shape = shape&^Numeral | Compound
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
		part := l.analysePart(word[start:end])
		joined = append(joined, l.TermText(part.term)...)
		if part.shape.Has(Function) {
			joined = append(joined, '+')
		} else {
			joined, l.parts = append(joined, '-'), append(l.parts, part.term)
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

// analysePart spares the stemmer where the part has lately been seen as a word by itself.
func (l *Lexicon) analysePart(part string) spelling {
	key := l.keyOf(part)
	if recent := l.recentSlot(key); recent.key == key && !recent.value.shape.Has(Compound) {
		return recent.value
	}
	stem, class := stemOf(part)
	return spelling{term: l.intern(stem), shape: class}
}

// partsOf yields the bounds of each run of letters and digits in word. A number with thousands
// separators is one part. Where those are dots it may be a version or part of an IP address
// instead, so its groups follow.
func partsOf(word string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for start := 0; start < len(word); {
			if c, size := classAt(word, start); c != letter {
				start += size
				continue
			}
			end, certain := endOfGroupedNumber(word, start)
			if end > start && !yield(start, end) {
				return
			}
			if !certain {
				end = endOfPart(word, start)
				if !yield(start, end) {
					return
				}
			}
			start = end
		}
	}
}

func endOfPart(word string, start int) int {
	var previous rune
	for i, r := range word[start:] {
		if classOf(r) != letter || isHangul(r) && unicode.IsDigit(previous) {
			return start + i
		}
		previous = r
	}
	return len(word)
}

// stemOf folds and stems a word. It gives Function for one that is no search term.
func stemOf(word string) (string, Shape) {
	folded := Fold(word)
	last, _ := utf8.DecodeLastRuneInString(folded)
	switch {
	case folded == "": // only marks
		return word, Function
	case isNegation(folded):
		return "not", Function
	case isHangul(last):
		return koreanStem(folded), 0
	case strings.ContainsFunc(folded, unicode.IsDigit):
		return strings.Map(dropSeparator, folded), 0
	case functionWords()[folded] != 0 && foldCase(word) == folded: // "thé" is no "the"
		return folded, Function
	case unicode.Is(unicode.Arabic, last):
		return arabicStem(folded), 0
	case len(folded) < 3 || !hasEnglishEnding(folded):
		return folded, 0
	}
	env := snowballstem.NewEnv(folded)
	porter.Stem(env)
	return env.Current(), 0
}

// hasEnglishEnding is false of most words that the stemmer would leave alone, and spares its cost.
func hasEnglishEnding(word string) bool {
	switch word[len(word)-1] {
	case 's', 'e', 'y', 'i':
		return true
	}
	switch word[len(word)-2:] {
	case "ed", "ng", "ll", "al", "ul", "er", "or", "ic", "nt", "sm", "on":
		return true
	}
	return false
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
