package search

import (
	"slices"
	"strings"
	"sync"

	"dogear/bookmarkgen"
	"dogear/export"
)

// Hit is a page that a query found.
type Hit struct {
	export.Page
	Score   float64 `json:"score"`
	Snippet string  `json:"snippet"`
}

// Ranker indexes some pages in memory, so that many queries pay for reading them once.
// It is safe for concurrent use.
//
// It divides a page into runs of text: first its keywords and title, then for each turn one run, or
// several where not all of it is its writer's own.
type Ranker struct {
	pages []export.Page
	index postings
	// lengths counts the terms in each page's turns.
	lengths    []int32
	meanLength float64
	// firstRun gives each page's first run, and pageOf each run's page.
	firstRun, pageOf []int32
	runs
	speakers func() speakers
}

// runs says where each run of a Ranker stands, and what it counts for.
type runs struct {
	// placeOf numbers the keywords and the turns of all pages from 0, and places counts them.
	placeOf  []int32
	places   int
	weightOf []float32
}

// NewRanker reads the pages, which must not change afterwards.
func NewRanker(pages []export.Page) *Ranker {
	reader := takeTermReader()
	defer reader.release()
	r := &Ranker{pages: pages}
	turns, place := spansOf(pages), int32(0)
	endRun := func(page int, weight float32) {
		reader.endUnit()
		r.pageOf, r.placeOf, r.weightOf = append(r.pageOf, int32(page)), append(r.placeOf, place), append(r.weightOf, weight)
	}
	for p, page := range pages {
		r.firstRun = append(r.firstRun, int32(len(r.pageOf)))
		reader.terms = reader.lex.AppendTerms(reader.terms, topics(page.Keywords)+"\n"+page.Title)
		endRun(p, ownWeight)
		before := len(reader.terms)
		for _, spans := range turns[:len(page.Turns)] {
			place++
			for i, s := range spans {
				if reader.terms = reader.lex.AppendTerms(reader.terms, s.text); i == len(spans)-1 || spans[i+1].weight != s.weight {
					endRun(p, s.weight)
				}
			}
		}
		turns, place, r.lengths = turns[len(page.Turns):], place+1, append(r.lengths, int32(len(reader.terms)-before))
	}
	r.places = int(place)
	r.meanLength = mean(r.lengths)
	r.index = reader.invert(reader.lex)
	r.speakers = sync.OnceValue(func() speakers { return speakersOf(pages) })
	return r
}

// topics joins the keywords that say what is on a page, and not where it stands.
func topics(keywords []string) string {
	var joined strings.Builder
	for _, keyword := range keywords {
		if !bookmarkgen.IsPosition(keyword) {
			joined.WriteString(keyword)
			joined.WriteString(", ")
		}
	}
	return joined.String()
}

func mean(lengths []int32) float64 {
	sum := 0
	for _, n := range lengths {
		sum += int(n)
	}
	return max(float64(sum)/float64(max(len(lengths), 1)), 1)
}

// runsWith lists, in order and once for each use, the runs that hold term. The caller must not change them.
func (r *Ranker) runsWith(term string) []int32 {
	w := wanted{term: term}
	if loneCharacter(term) {
		w = want(term)
	}
	return r.index.find(w).exact
}

// Rank gives the pages that best answer a query, best first and without snippets. The pages must be
// of one conversation. Those that match nothing are left out.
func (r *Ranker) Rank(query string, limit int) []Hit {
	return r.best(r.understand(query, r.weightAmongPages), limit, (*scorer).withPassage)
}

// BM25 ranks by the textbook formula over the turns alone. It is the baseline that Rank must beat.
func (r *Ranker) BM25(query string, limit int) []Hit {
	var q question // every run counts alike
	for _, term := range distinctTerms(query) {
		inKeywords := func(run int32) bool { return run == r.firstRun[r.pageOf[run]] }
		runs := slices.DeleteFunc(slices.Clone(r.runsWith(term)), inKeywords)
		q.clues = append(q.clues, clue{runs: runs, weight: r.rarity(runs)})
	}
	return r.best(q, limit, func(s *scorer, matches []match, relativeLength float64) float64 {
		return s.bm25(matches, textbookSaturation, relativeLength)
	})
}

// RareWeight is the weight of a term that only one page holds, a yardstick for scores.
func (r *Ranker) RareWeight() float64 { return idf(len(r.pages), 1) }

// best returns the pages with the highest scores, the earlier on a tie.
func (r *Ranker) best(q question, limit int, score formula) []Hit {
	found := q.scorePages(r.pageOf, r.lengths, r.meanLength, score)
	slices.SortStableFunc(found, byScore)
	hits := make([]Hit, min(limit, len(found)))
	for i := range hits {
		hits[i] = Hit{Page: r.pages[found[i].page], Score: found[i].score}
	}
	return hits
}
