package text

import (
	"math/bits"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/bleve/v2/analysis/lang/ar"
	"github.com/blevesearch/bleve/v2/analysis/lang/bg"
	"github.com/blevesearch/bleve/v2/analysis/lang/ca"
	"github.com/blevesearch/bleve/v2/analysis/lang/cs"
	"github.com/blevesearch/bleve/v2/analysis/lang/da"
	"github.com/blevesearch/bleve/v2/analysis/lang/de"
	"github.com/blevesearch/bleve/v2/analysis/lang/el"
	"github.com/blevesearch/bleve/v2/analysis/lang/es"
	"github.com/blevesearch/bleve/v2/analysis/lang/fa"
	"github.com/blevesearch/bleve/v2/analysis/lang/fi"
	"github.com/blevesearch/bleve/v2/analysis/lang/fr"
	"github.com/blevesearch/bleve/v2/analysis/lang/hi"
	"github.com/blevesearch/bleve/v2/analysis/lang/hu"
	"github.com/blevesearch/bleve/v2/analysis/lang/id"
	"github.com/blevesearch/bleve/v2/analysis/lang/it"
	"github.com/blevesearch/bleve/v2/analysis/lang/nl"
	"github.com/blevesearch/bleve/v2/analysis/lang/no"
	"github.com/blevesearch/bleve/v2/analysis/lang/pt"
	"github.com/blevesearch/bleve/v2/analysis/lang/ro"
	"github.com/blevesearch/bleve/v2/analysis/lang/ru"
	"github.com/blevesearch/bleve/v2/analysis/lang/sv"
	"github.com/blevesearch/bleve/v2/analysis/lang/tr"
	"golang.org/x/text/unicode/norm"
)

// languages is a set with a bit for each section of lists/languages.txt.
type languages uint32

const (
	maxLanguages = 32
	// maxAmbiguous is the most letters of a word that is never telling, as it may be an abbreviation.
	maxAmbiguous = 3
)

// english is the empty set: no other language's function words apply.
const english languages = 0

// listing says in which languages a word is a function word.
type listing struct {
	in languages
	// telling is false of a word that English text may hold as well: "die", "mine", "la".
	telling bool
}

// listings holds the function words of every language but English, by listedForm.
var listings = sync.OnceValue(func() map[string]listing {
	stopLists := map[string][]byte{
		"ar": ar.ArabicStopWords, "bg": bg.BulgarianStopWords, "ca": ca.CatalanStopWords, "cs": cs.CzechStopWords,
		"da": da.DanishStopWords, "de": de.GermanStopWords, "el": el.GreekStopWords, "es": es.SpanishStopWords,
		"fa": fa.PersianStopWords, "fi": fi.FinnishStopWords, "fr": fr.FrenchStopWords, "hi": hi.HindiStopWords,
		"hu": hu.HungarianStopWords, "id": id.IndonesianStopWords, "it": it.ItalianStopWords, "nl": nl.DutchStopWords,
		"no": no.NorwegianStopWords, "pt": pt.PortugueseStopWords, "ro": ro.RomanianStopWords, "ru": ru.RussianStopWords,
		"sv": sv.SwedishStopWords, "tr": tr.TurkishStopWords,
	}
	all := make(map[string]listing, 8192)
	for i, section := range strings.Split(list("languages"), "\n[")[1:] {
		name, words, _ := strings.Cut(section, "]")
		for word := range wordsOfList(string(stopLists[name]) + "\n" + words) {
			word, isContent := strings.CutPrefix(word, "-")
			word = listedForm(word)
			listed := listing{all[word].in | 1<<i, !isASCII(word) || len(word) > maxAmbiguous && wordClasses()[word] == 0}
			if isContent {
				listed.in &^= 1 << i
			}
			all[word] = listed
		}
	}
	for word := range wordsOfList(list("homographs")) {
		all[word] = listing{in: all[word].in}
	}
	return all
})

// listedForm keeps the accents of a lower-case Latin word, which tell Vietnamese "bạn" (you) from
// "bàn" (table), and folds any other.
func listedForm(word string) string {
	if isASCII(word) {
		return word
	}
	if first, _ := utf8.DecodeRuneInString(word); unicode.Is(unicode.Latin, first) {
		return norm.NFC.String(word)
	}
	return Fold(word)
}

// settleLanguage finds the language of s, and leaves Foreign only on the function words of that
// language. Where s gives no sign either way, its language is the one given.
func (l *Lexicon) settleLanguage(words []Word, s string, before languages) languages {
	englishWords, foreignWords := 0, 0
	for _, w := range words {
		if isEnglish(w) {
			englishWords++
		}
		if w.Shape&(Foreign|Unspaced|Function) == Foreign {
			foreignWords++
		}
	}
	spoken := english
	if foreignWords > 0 && 2*foreignWords >= englishWords {
		spoken = l.likeliestLanguages(words, s, englishWords)
	}
	if spoken == english && englishWords == 0 {
		spoken = before
	}
	if foreignWords > 0 {
		l.keepForeign(words, s, spoken)
	}
	return spoken
}

func isEnglish(w Word) bool { return w.Shape.Has(Function) }

// isName is true of a capital in mid-sentence, which keeps "Dan" and "Mina" from passing for function words.
func isName(w Word) bool { return w.Shape&(Capital|Opening) == Capital }

func (l *Lexicon) listingOf(w Word, s string) listing {
	if w.Shape&(Foreign|Unspaced) != Foreign {
		return listing{}
	}
	return *l.listings.find(l.key(s, int(w.Start), w.End()))
}

// likeliestLanguages lets the words vote. A language needs one telling word or two others, and more
// votes than English has from the function words that the two do not share.
func (l *Lexicon) likeliestLanguages(words []Word, s string, englishWords int) languages {
	const tellingVotes = 2
	var own, shared [maxLanguages]int
	for _, w := range words {
		listed := l.listingOf(w, s)
		for in := listed.in; in != 0; in &= in - 1 {
			switch language := bits.TrailingZeros32(uint32(in)); {
			case isEnglish(w):
				shared[language]++
			case isName(w):
			case listed.telling:
				own[language] += tellingVotes
			default:
				own[language]++
			}
		}
	}
	best, bestLead := english, 1
	for language, votes := range own {
		switch lead := votes - tellingVotes*(englishWords-shared[language]); {
		case votes < tellingVotes:
		case lead > bestLead:
			best, bestLead = 1<<language, lead
		case lead == bestLead:
			best |= 1 << language
		}
	}
	return best
}

// keepForeign clears Foreign from the words that are content in the language spoken. English text
// may quote another language, so there a telling word keeps it.
func (l *Lexicon) keepForeign(words []Word, s string, spoken languages) {
	for i, w := range words {
		if w.Shape&(Foreign|Unspaced|Function) != Foreign {
			continue
		}
		if spoken == english && w.Size <= maxAmbiguous && isASCII(s[w.Start:w.End()]) { // no need to look
			words[i].Shape &^= Foreign
			continue
		}
		listed := l.listingOf(w, s)
		isQuoted := spoken == english && listed.telling && listed.in != 0 && !w.Shape.Has(Capital)
		if listed.in&spoken == 0 && !isQuoted {
			words[i].Shape &^= Foreign
		}
	}
}
