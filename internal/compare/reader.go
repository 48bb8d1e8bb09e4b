package compare

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
)

// The readers.
const (
	lexicalReader = "lexical"
	modelReader   = "llm"
	perfectReader = "perfect"
)

// view is what a reader has before it when a probe is asked whose evidence is evicted.
type view struct {
	*bookmarkList
	question
	// now is the last turn that has arrived.
	now int
	// active and evicted are page numbers in order, and so is evidence, which only scoring may use.
	active, evicted, evidence []int
	random                    *rand.Rand
}

// choice is a reader's choice. Its chances are 0 or 1 unless pages tie.
type choice struct {
	// recalled is the pages that it asks for, best first.
	recalled            []int
	hit1, hit3, correct float64
	triggered, failed   bool
	// margin is how much better a wrong page looked than the right one, where a reader can tell.
	margin float64
}

type reader func(s *comparison, ctx context.Context, v view) (choice, error)

func readerTable() []entry[reader] {
	return []entry[reader]{
		{lexicalReader, (*comparison).readLexically},
		{modelReader, (*comparison).readWithModel},
		{perfectReader, (*comparison).readPerfectly},
	}
}

// Readers lists the names of the readers.
func Readers() []string { return namesOf(readerTable()) }

func (*comparison) readPerfectly(_ context.Context, v view) (choice, error) {
	return choice{recalled: v.evidence[:1], hit1: 1, hit3: 1, correct: 1, triggered: true}, nil
}

// readLexically recalls the one page whose bookmark shares the rarest stems with the question.
// A tie scores its expected value, and a random draw says which page comes back.
func (*comparison) readLexically(_ context.Context, v view) (choice, error) {
	scores := v.lexicalScores()
	best := slices.Max(scores)
	var leaders []int
	var right float64
	for i, page := range v.evicted {
		if scores[i] == best {
			leaders = append(leaders, page)
		}
		if slices.Contains(v.evidence, page) {
			right = max(right, scores[i])
		}
	}
	r := choice{recalled: []int{leaders[v.random.IntN(len(leaders))]}, triggered: true, margin: best - right}
	rank := v.rankAt(scores, right)
	r.hit1, r.hit3 = rank.chance(1), rank.chance(3)
	r.correct = r.hit1
	return r, nil
}

// lexicalScores weighs a stem by ln(1 + bookmarks / bookmarks that hold it). It is parallel to v.evicted.
func (v view) lexicalScores() []float64 {
	scores := make([]float64, len(v.evicted))
	var holders []int
	for _, term := range v.terms {
		holders = holders[:0]
		for _, page := range v.holders[term] {
			if i, shown := slices.BinarySearch(v.evicted, page); shown {
				holders = append(holders, i)
			}
		}
		// Whole units of 2^-30 add up exactly, so equal sums tie in whatever order they are made.
		weight := math.Round(math.Log1p(float64(len(scores))/float64(max(1, len(holders))))*(1<<30)) / (1 << 30)
		for _, i := range holders {
			scores[i] += weight
		}
	}
	return scores
}

// rank places the best right page: after ahead others, in a tie of which right are right.
type rank struct{ ahead, tied, right int }

func (v view) rankAt(scores []float64, score float64) (s rank) {
	for i, page := range v.evicted {
		switch {
		case scores[i] > score:
			s.ahead++
		case scores[i] == score:
			s.tied++
			if slices.Contains(v.evidence, page) {
				s.right++
			}
		}
	}
	return s
}

// chance is that of a right page among the first picks, with ties broken at random.
func (s rank) chance(picks int) float64 {
	miss := 1.0
	for i := range min(picks-s.ahead, s.tied-s.right+1) {
		miss *= float64(s.tied-s.right-i) / float64(s.tied-i)
	}
	return 1 - miss
}
