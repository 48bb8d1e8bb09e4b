package export

import (
	"cmp"
	"maps"
	"slices"
)

const (
	// The constants of BM25. Chat repeats what it is about, so repeats count for longer than in the textbook.
	textbookSaturation = 1.2
	pageSaturation     = 2
	lengthShare        = 0.75
	// passageTurns is the length of the passage whose score is added to its page's.
	passageTurns = 4
)

// Rank orders the pages of one conversation by how well they answer query, best first.
// Pages that match nothing are left out, and the hits have no snippets.
func Rank(pages []Page, query string) []Hit { return NewRanker(pages).Rank(query, len(pages)) }

// Rerank orders candidates from many conversations. weights gives each term of the query its
// archive-wide inverse document frequency.
func Rerank(pages []Page, weights map[string]float64) []Hit {
	r := NewRanker(pages)
	var q question
	for _, term := range slices.Sorted(maps.Keys(weights)) {
		q.clues = append(q.clues, clue{runs: r.runsWith(term), weight: weights[term]})
	}
	return r.best(q, len(pages), (*scorer).withPassage)
}

// Rank gives the first limit hits of the function Rank.
func (r *Ranker) Rank(query string, limit int) []Hit {
	return r.best(r.understand(query), limit, (*scorer).withPassage)
}

// BM25 ranks by the textbook formula over the turns alone. It is the baseline that Rank must beat.
func (r *Ranker) BM25(query string, limit int) []Hit {
	var q question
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

// match is one use of a clue.
type match struct{ run, clue int32 }

// best scores each page that matches and returns the best, the earlier on a tie.
func (r *Ranker) best(q question, limit int, score func(s *scorer, matches []match, relativeLength float64) float64) []Hit {
	type scored struct {
		page  int32
		score float64
	}
	var found []scored
	s := &scorer{question: q, counts: make([]float64, len(q.clues))}
	for matches := q.matches(); len(matches) > 0; {
		page, n := r.pageOf[matches[0].run], 1
		for n < len(matches) && r.pageOf[matches[n].run] == page {
			n++
		}
		found = append(found, scored{page, score(s, matches[:n], float64(r.lengths[page])/r.meanLength)})
		matches = matches[n:]
	}
	slices.SortFunc(found, func(a, b scored) int { return cmp.Or(cmp.Compare(b.score, a.score), int(a.page-b.page)) })
	hits := make([]Hit, min(limit, len(found)))
	for i := range hits {
		hits[i] = Hit{Page: r.pages[found[i].page], Score: found[i].score}
	}
	return hits
}

func (q question) matches() []match {
	var matches []match
	for c, clue := range q.clues {
		for _, run := range clue.runs {
			matches = append(matches, match{run, int32(c)})
		}
	}
	slices.SortFunc(matches, func(a, b match) int { return int(a.run - b.run) })
	return matches
}

type scorer struct {
	question
	counts []float64
}

// withPassage adds to a page's BM25 that of its best passage, since the words of a question
// tend to stand close together where it is answered.
func (s *scorer) withPassage(matches []match, relativeLength float64) float64 {
	score := 0.0
	matches = slices.DeleteFunc(matches, func(m match) bool {
		if s.clues[m.clue].period {
			score += s.clues[m.clue].weight
		}
		return s.clues[m.clue].period
	})
	passage, end := 0.0, 0
	for i, first := range matches {
		before := end
		for end < len(matches) && matches[end].run < first.run+passageTurns {
			end++
		}
		if end > before {
			passage = max(passage, s.bm25(matches[i:end], textbookSaturation, 1))
		}
	}
	return score + s.bm25(matches, pageSaturation, relativeLength) + passage
}

// saturated is what BM25 makes of n uses of a term.
func saturated(n, saturation, relativeLength float64) float64 {
	return n * (saturation + 1) / (n + saturation*(1-lengthShare+lengthShare*relativeLength))
}

func (s *scorer) bm25(matches []match, saturation, relativeLength float64) float64 {
	clear(s.counts)
	for _, m := range matches {
		s.counts[m.clue] += s.runWeight(m.run)
	}
	score := 0.0
	for c, n := range s.counts {
		if n > 0 {
			score += s.clues[c].weight * saturated(n, saturation, relativeLength)
		}
	}
	return score
}
