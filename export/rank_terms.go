package export

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"dogear/internal/text"
)

// Ranker is an inverted index of some pages, in memory, so that many queries pay for reading
// them once. It is safe for concurrent use.
//
// It divides a page into runs of text: first its keywords, then one run for each turn.
type Ranker struct {
	pages []Page
	// lengths counts the terms in each page's turns.
	lengths    []int32
	meanLength float64
	// firstRun gives each page's first run, and pageOf each run's page.
	firstRun, pageOf []int32
	// The term with id t is used in the runs uses[starts[t]:starts[t+1]], once for each use.
	ids          map[string]int32
	starts, uses []int32
	// Only a query needs these: the terms in sorted order, and who speaks.
	vocabulary func() []string
	cast       func() cast
}

// NewRanker reads the pages, which must not change afterwards.
func NewRanker(pages []Page) *Ranker {
	reader := takeTermReader()
	defer reader.release()
	r := &Ranker{pages: pages}
	add := func(page int, s string) {
		reader.terms = reader.lex.AppendTerms(reader.terms, s)
		reader.runEnds = append(reader.runEnds, len(reader.terms))
		r.pageOf = append(r.pageOf, int32(page))
	}
	for p, page := range pages {
		r.firstRun = append(r.firstRun, int32(len(r.pageOf)))
		add(p, strings.Join(page.Keywords, ", "))
		before := len(reader.terms)
		for _, turn := range page.Turns {
			add(p, turn.Text)
		}
		r.lengths = append(r.lengths, int32(len(reader.terms)-before))
		r.meanLength += float64(r.lengths[p]) / float64(len(pages))
	}
	r.meanLength = max(r.meanLength, 1)
	r.invert(reader)
	r.vocabulary = sync.OnceValue(func() []string { return slices.Sorted(maps.Keys(r.ids)) })
	r.cast = sync.OnceValue(func() cast { return castOf(pages) })
	return r
}

// invert is a counting sort of the reader's runs by term.
func (r *Ranker) invert(reader *termReader) {
	next := reader.counters()
	var distinct []text.Term
	for _, term := range reader.terms {
		if next[term] == 0 {
			distinct = append(distinct, term)
		}
		next[term]++
	}
	r.ids, r.starts = make(map[string]int32, len(distinct)), make([]int32, len(distinct)+1)
	for id, term := range distinct {
		r.ids[reader.lex.TermText(term)] = int32(id)
		r.starts[id+1], next[term] = r.starts[id]+next[term], r.starts[id]
	}
	r.uses = make([]int32, len(reader.terms))
	start := 0
	for run, end := range reader.runEnds {
		for _, term := range reader.terms[start:end] {
			r.uses[next[term]] = int32(run)
			next[term]++
		}
		start = end
	}
	for _, term := range distinct {
		next[term] = 0
	}
}

// runsWith lists, in order and once for each use, the runs that hold term. The caller must not change them.
func (r *Ranker) runsWith(term string) []int32 {
	if loneCharacter(term) {
		return r.runsWithAny(r.beginning(term))
	}
	return r.runsWithAny([]string{term})
}

func (r *Ranker) runsWithAny(terms []string) []int32 {
	var lists [][]int32
	for _, term := range terms {
		if id, ok := r.ids[term]; ok {
			lists = append(lists, r.uses[r.starts[id]:r.starts[id+1]])
		}
	}
	if len(lists) == 1 {
		return lists[0]
	}
	runs := slices.Concat(lists...)
	slices.Sort(runs)
	return runs
}

// beginning gives the terms that begin with prefix.
func (r *Ranker) beginning(prefix string) []string {
	terms := r.vocabulary()
	start, _ := slices.BinarySearch(terms, prefix)
	end := start
	for end < len(terms) && strings.HasPrefix(terms[end], prefix) {
		end++
	}
	return terms[start:end]
}

// loneCharacter tells whether term is one character of a script without spaces.
// Such a term also stands for the pairs that it starts.
func loneCharacter(term string) bool {
	r, size := utf8.DecodeRuneInString(term)
	return size == len(term) && text.ScriptOf(r) != text.Spaced
}

// distinctTerms gives the terms of s in sorted order.
func distinctTerms(s string) []string {
	reader := takeTermReader()
	defer reader.release()
	var terms []string
	for _, term := range reader.lex.AppendTerms(reader.terms, s) {
		terms = append(terms, reader.lex.TermText(term))
	}
	slices.Sort(terms)
	return slices.Compact(terms)
}

// termReader is a lexicon with its scratch space. Reusing one spares a server from stemming the
// same words again for each conversation.
type termReader struct {
	lex     *text.Lexicon
	terms   []text.Term
	runEnds []int
	zeros   []int32
}

// maxReusedTerms bounds the lexicon of a reader that is kept for reuse.
const maxReusedTerms = 200_000

var termReaders = sync.Pool{New: func() any { return &termReader{lex: text.NewLexicon()} }}

func takeTermReader() *termReader { return termReaders.Get().(*termReader) }

func (t *termReader) release() {
	if t.lex.Len() <= maxReusedTerms {
		t.terms, t.runEnds = t.terms[:0], t.runEnds[:0]
		termReaders.Put(t)
	}
}

// counters gives a zero for every term of the lexicon. The caller leaves them at zero.
func (t *termReader) counters() []int32 {
	if missing := t.lex.Len() - len(t.zeros); missing > 0 {
		t.zeros = append(t.zeros, make([]int32, missing)...)
	}
	return t.zeros
}
