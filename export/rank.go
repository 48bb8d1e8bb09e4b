package export

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

// The constants of BM25.
const (
	saturation  = 1.2
	lengthShare = 0.75
)

// passageTurns is the length of the passage whose score is added to its page's.
const passageTurns = 4

// Rank orders the pages of one conversation by how well they answer query, best first.
// Pages that match nothing are left out, and the hits have no snippets.
func Rank(pages []Page, query string) []Hit { return NewRanker(pages).Rank(query, len(pages)) }

// Rerank orders candidates from many conversations. weights gives each term of the query its
// archive-wide inverse document frequency.
func Rerank(pages []Page, weights map[string]float64) []Hit {
	r := NewRanker(pages)
	var terms []queryTerm
	for _, term := range slices.Sorted(maps.Keys(weights)) {
		terms = append(terms, queryTerm{runs: r.runsWith(term), weight: weights[term]})
	}
	return r.best(terms, len(pages), r.withPassage)
}

// Rank gives the first limit hits of the function Rank.
func (r *Ranker) Rank(query string, limit int) []Hit {
	return r.best(r.weigh(distinctTerms(query)), limit, r.withPassage)
}

// BM25 ranks by the textbook formula over the turns alone. It is the baseline that Rank must beat.
func (r *Ranker) BM25(query string, limit int) []Hit {
	return r.best(r.weigh(distinctTerms(query)), limit, func(s *scorer, page int32, matches []match) float64 {
		inTurns := slices.DeleteFunc(matches, func(m match) bool { return m.run == r.firstRun[page] })
		return s.bm25(inTurns, float64(r.lengths[page])/r.meanLength)
	})
}

// RareWeight is the weight of a term that only one page holds, a yardstick for scores.
func (r *Ranker) RareWeight() float64 { return r.idf(1) }

type queryTerm struct {
	runs   []int32
	weight float64
}

func (r *Ranker) weigh(terms []string) []queryTerm {
	weighed := make([]queryTerm, len(terms))
	for t, term := range terms {
		runs, holders := r.runsWith(term), 0
		for i, run := range runs {
			if i == 0 || r.pageOf[run] != r.pageOf[runs[i-1]] {
				holders++
			}
		}
		weighed[t] = queryTerm{runs: runs, weight: r.idf(holders)}
	}
	return weighed
}

func (r *Ranker) idf(holders int) float64 {
	return math.Log(1 + (float64(len(r.pages)-holders)+0.5)/(float64(holders)+0.5))
}

// match is one use of a term of the query.
type match struct{ run, term int32 }

// best scores each page that matches and returns the best, the earlier on a tie.
func (r *Ranker) best(terms []queryTerm, limit int, score func(*scorer, int32, []match) float64) []Hit {
	type scored struct {
		page  int32
		score float64
	}
	var found []scored
	s := &scorer{terms: terms, counts: make([]float64, len(terms))}
	for matches := allMatches(terms); len(matches) > 0; {
		page, n := r.pageOf[matches[0].run], 1
		for n < len(matches) && r.pageOf[matches[n].run] == page {
			n++
		}
		if value := score(s, page, matches[:n]); value > 0 {
			found = append(found, scored{page, value})
		}
		matches = matches[n:]
	}
	slices.SortStableFunc(found, func(a, b scored) int { return cmp.Compare(b.score, a.score) })
	hits := make([]Hit, min(limit, len(found)))
	for i := range hits {
		hits[i] = Hit{Page: r.pages[found[i].page], Score: found[i].score}
	}
	return hits
}

func allMatches(terms []queryTerm) []match {
	var matches []match
	for t, term := range terms {
		for _, run := range term.runs {
			matches = append(matches, match{run, int32(t)})
		}
	}
	slices.SortFunc(matches, func(a, b match) int { return int(a.run - b.run) })
	return matches
}

// withPassage adds to a page's BM25 that of its best passage, since the words of a question
// tend to stand close together where it is answered.
func (r *Ranker) withPassage(s *scorer, page int32, matches []match) float64 {
	passage, end := 0.0, 0
	for i, first := range matches {
		before := end
		for end < len(matches) && matches[end].run < first.run+passageTurns {
			end++
		}
		if end > before {
			passage = max(passage, s.bm25(matches[i:end], 1))
		}
	}
	return s.bm25(matches, float64(r.lengths[page])/r.meanLength) + passage
}

type scorer struct {
	terms  []queryTerm
	counts []float64
}

func (s *scorer) bm25(matches []match, relativeLength float64) float64 {
	clear(s.counts)
	for _, m := range matches {
		s.counts[m.term]++
	}
	score := 0.0
	for t, n := range s.counts {
		if n > 0 {
			score += s.terms[t].weight * n * (saturation + 1) / (n + saturation*(1-lengthShare+lengthShare*relativeLength))
		}
	}
	return score
}
