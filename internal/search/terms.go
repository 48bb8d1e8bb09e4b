// Package search finds pages by their words, in one conversation or across an archive, and writes
// the files that make that quick: each part's bleve index of bookmarks, and its words file.
//
// Every search reads text and queries with the same analysis, widens a query to the same related
// forms, and ends in the same ranker. So an index only chooses which pages are read.
package search

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"dogear/internal/text"
)

// A termReader is a lexicon with its scratch space. Reusing one spares a server from stemming the
// same words again for each conversation.
type termReader struct {
	lex *text.Lexicon
	stream
}

// maxReusedTerms bounds the lexicon of a reader that is kept for reuse.
const maxReusedTerms = 200_000

var termReaders = sync.Pool{New: func() any { return &termReader{lex: text.NewLexicon()} }}

func takeTermReader() *termReader { return termReaders.Get().(*termReader) }

func (t *termReader) release() {
	if t.lex.Len() <= maxReusedTerms {
		t.reset()
		termReaders.Put(t)
	}
}

func termsOf(lex *text.Lexicon, s string) (terms []string) {
	for _, term := range lex.AppendTerms(nil, s) {
		terms = append(terms, lex.TermText(term))
	}
	return terms
}

// distinctTerms gives the terms of s in sorted order.
func distinctTerms(s string) []string {
	reader := takeTermReader()
	defer reader.release()
	terms := termsOf(reader.lex, s)
	slices.Sort(terms)
	return slices.Compact(terms)
}

// Two stems are related, as those of "allergic" and "allergy" are, if they begin with the same
// relatedLetters and differ only in an ending of up to relatedEnding.
const (
	relatedLetters = 4
	relatedEnding  = 4
)

// A wanted is a term of a query, which also stands for its other forms.
type wanted struct {
	term string
	// irregular are the other forms of an irregular verb.
	irregular []string
	// prefix, unless empty, begins every other term that may match.
	prefix string
	// opening is set for a single character of a script without spaces, which is each pair that it begins.
	opening bool
}

func want(term string) wanted {
	w := wanted{term: term, irregular: irregularForms()[term], opening: loneCharacter(term)}
	first, size := utf8.DecodeRuneInString(term)
	switch {
	case w.opening, unicode.Is(unicode.Hangul, first) && len(term) > size: // Korean joins nouns: 환불, 환불요청
		w.prefix = term
	case !strings.ContainsFunc(term, func(c rune) bool { return !unicode.IsLower(c) }) && utf8.RuneCountInString(term) >= relatedLetters:
		w.prefix = string([]rune(term)[:relatedLetters])
	}
	return w
}

// wantAll gives the terms of a query.
func wantAll(query string) (terms []wanted) {
	for _, term := range distinctTerms(query) {
		terms = append(terms, want(term))
	}
	return terms
}

// is reports whether a term of the text is the wanted one.
func (w wanted) is(term string) bool {
	return term == w.term || w.opening && strings.HasPrefix(term, w.term)
}

// matches reports whether a term of the text is the wanted one or another form of it.
func (w wanted) matches(term string) bool {
	switch {
	case term == w.term || slices.Contains(w.irregular, term):
		return true
	case w.prefix == "" || !strings.HasPrefix(term, w.prefix):
		return false
	case !unicode.IsLower([]rune(w.prefix)[0]):
		return true
	}
	a, b := []rune(w.term), []rune(term)
	shared := min(len(a)-1, len(b))
	return slices.Equal(a[:shared], b[:shared]) && max(len(a), len(b)) <= min(len(a), len(b))+relatedEnding
}

// ranges gives the bounds, both included, between which every match lies in a sorted list of terms.
func (w wanted) ranges() [][2]string {
	ranges := [][2]string{{w.term, w.term}}
	if w.prefix != "" {
		ranges[0] = [2]string{w.prefix, w.prefix + string(utf8.MaxRune)}
	}
	for _, form := range w.irregular {
		if form < ranges[0][0] || form > ranges[0][1] {
			ranges = append(ranges, [2]string{form, form})
		}
	}
	return ranges
}

// loneCharacter tells whether term is one character of a script without spaces.
func loneCharacter(term string) bool {
	r, size := utf8.DecodeRuneInString(term)
	return size == len(term) && text.ScriptOf(r) != text.Spaced
}

// irregularVerbs lets "what did she buy" find "I bought", which no stemmer does.
const irregularVerbs = `become/became begin/began/begun break/broke/broken bring/brought build/built buy/bought
catch/caught choose/chose/chosen come/came draw/drew/drawn drink/drank/drunk drive/drove/driven eat/ate/eaten
fall/fell/fallen feel/felt fight/fought find/found fly/flew/flown forget/forgot/forgotten freeze/froze/frozen
get/got/gotten give/gave/given go/went/gone grow/grew/grown hear/heard hold/held keep/kept know/knew/known
lead/led leave/left lend/lent lose/lost make/made meet/met pay/paid ride/rode/ridden run/ran see/saw/seen
sell/sold send/sent shoot/shot sing/sang/sung sleep/slept speak/spoke/spoken spend/spent steal/stole/stolen
swim/swam/swum take/took/taken teach/taught tell/told think/thought throw/threw/thrown wear/wore/worn win/won
write/wrote/written`

var irregularForms = sync.OnceValue(func() map[string][]string {
	forms := map[string][]string{}
	for verb := range strings.FieldsSeq(irregularVerbs) {
		terms := distinctTerms(strings.ReplaceAll(verb, "/", " "))
		for _, term := range terms {
			forms[term] = terms
		}
	}
	return forms
})
