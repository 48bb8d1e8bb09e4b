package search

import (
	"cmp"
	"math"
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

// match is one use of a clue.
type match struct{ run, clue int32 }

type scoredPage struct {
	page  int32
	score float64
}

func byScore(a, b scoredPage) int { return cmp.Compare(b.score, a.score) }

// A formula scores a page from its matches, in order, and its length over the mean.
type formula func(s *scorer, matches []match, relativeLength float64) float64

// scorePages scores each page that has a match, in order. pageOf gives each run's page.
func (q question) scorePages(pageOf, lengths []int32, meanLength float64, score formula) (found []scoredPage) {
	s := &scorer{question: q, counts: make([]float64, len(q.clues))}
	for matches := q.matches(len(pageOf)); len(matches) > 0; {
		page, n := pageOf[matches[0].run], 1
		for n < len(matches) && pageOf[matches[n].run] == page {
			n++
		}
		found = append(found, scoredPage{page, score(s, matches[:n], float64(lengths[page])/meanLength)})
		matches = matches[n:]
	}
	return found
}

// scoreRows gives the BM25 of every page, where the clues are found in pages whose turns are not known.
func (q question) scoreRows(lengths []int32, meanLength float64) []float64 {
	scores := make([]float64, len(lengths))
	clear(scores) // new memory that is read before it is written costs two page faults
	for _, clue := range q.clues {
		for rows, n := clue.runs, 0; len(rows) > 0; rows, n = rows[n:], 0 {
			for n < len(rows) && rows[n] == rows[0] {
				n++
			}
			scores[rows[0]] += clue.weight * saturated(float64(n), pageSaturation, float64(lengths[rows[0]])/meanLength)
		}
	}
	return scores
}

// matches is a counting sort of the clues' uses by run.
func (q question) matches(runs int) []match {
	next := make([]int32, runs+1)
	for _, clue := range q.clues {
		for _, run := range clue.runs {
			next[run+1]++
		}
	}
	for run := range runs {
		next[run+1] += next[run]
	}
	matches := make([]match, next[runs])
	for c, clue := range q.clues {
		for _, run := range clue.runs {
			matches[next[run]] = match{run, int32(c)}
			next[run]++
		}
	}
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
		for end < len(matches) && s.placeOf[matches[end].run] < s.placeOf[first.run]+passageTurns {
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

// idf is BM25's weight of a term that some of the pages hold.
func idf(pages, holders int) float64 {
	return math.Log(1 + (float64(pages-holders)+0.5)/(float64(holders)+0.5))
}
