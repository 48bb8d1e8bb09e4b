package export

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
)

// DefaultLimit is the number of hits for a Query that names none.
const DefaultLimit = 10

const (
	// spareCandidates is how many more pages are read and ranked than were asked for.
	spareCandidates = 30
	// tiedCandidates is how many more are read if they tie with the last of those.
	tiedCandidates = 90
	// maxQueryTerms bounds the work of one query.
	maxQueryTerms = 256
)

// Query asks for the pages that best match some words.
type Query struct {
	Text string
	// Conversation, if set, confines the search to one conversation. That needs no index.
	Conversation string
	Limit        int
}

// Search returns the best pages, best first. Across the archive, the index picks candidates by BM25,
// and those are read and ranked by their best passage too.
func (a *Archive) Search(ctx context.Context, q Query) (hits []Hit, err error) {
	if q.Limit <= 0 {
		q.Limit = DefaultLimit
	}
	if q.Conversation == "" {
		hits, err = reading(a, func(v *View) ([]Hit, error) { return v.search(ctx, q) })
	} else {
		var pages []Page
		pages, err = a.Conversation(q.Conversation)
		hits = Rank(pages, q.Text)
	}
	if err != nil {
		return nil, err
	}
	hits = hits[:min(len(hits), q.Limit)]
	for i := range hits {
		hits[i].Snippet = Snippet(hits[i].Page, q.Text)
	}
	return hits, nil
}

// partMatches is what one part's index says of a query.
type partMatches struct {
	// holders has the pages that hold each term.
	holders [][]pageList
	lengths []uint64
}

type candidate struct {
	score      float32
	part, page int32 // page counts as the index does
}

func (v *View) search(ctx context.Context, q Query) ([]Hit, error) {
	if v.Manifest.Options.Search == SearchNone {
		return nil, fmt.Errorf("%s has %w; search one conversation with --conversation ID, or build it with dogear index -o %s --search full",
			v.dir, ErrNoSearchIndex, v.dir)
	}
	terms := distinctTerms(q.Text)
	if len(terms) > maxQueryTerms {
		return nil, fmt.Errorf("the query has %d different words; the limit is %d", len(terms), maxQueryTerms)
	}
	matches, err := inParallel(v.parts, func(p *partReader) (partMatches, error) { return p.match(ctx, terms) })
	if err != nil {
		return nil, err
	}
	weights := v.weigh(len(terms), matches)
	best, err := v.candidates(matches, weights, min(q.Limit, math.MaxInt32)+spareCandidates)
	if err != nil {
		return nil, err
	}
	pages, err := v.readCandidates(best)
	if err != nil {
		return nil, err
	}
	byTerm := map[string]float64{}
	for i, term := range terms {
		byTerm[term] = weights[i]
	}
	return Rerank(pages, byTerm), nil
}

// inParallel maps items on all cores, keeping their order.
func inParallel[T, R any](items []T, do func(T) (R, error)) ([]R, error) {
	results := make([]R, len(items))
	group, failed := errgroup.WithContext(context.Background())
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := 0; i < len(items) && failed.Err() == nil; i++ {
		group.Go(func() (err error) {
			results[i], err = do(items[i])
			return err
		})
	}
	return results, group.Wait()
}

func (p *partReader) match(ctx context.Context, terms []string) (m partMatches, err error) {
	if p.Search == SearchNone {
		return m, fmt.Errorf("part of %s has %w yet, because its last run did not finish; run it again", p.dir, ErrNoSearchIndex)
	}
	index, err := p.index()
	if err != nil {
		return m, err
	}
	if m.lengths, err = index.bucket(ctx, lengthsBucket); err != nil || len(m.lengths) != p.Indexed {
		return m, damaged(p.dir, p.searchPath(), cmp.Or(err, errMisplaced))
	}
	for _, term := range terms {
		lists, err := index.holders(ctx, term)
		if err != nil {
			return m, damaged(p.dir, p.searchPath(), err)
		}
		m.holders = append(m.holders, lists)
	}
	return m, ctx.Err()
}

// weigh gives each term its inverse document frequency over the whole archive.
func (v *View) weigh(terms int, matches []partMatches) []float64 {
	pages := 0
	for _, p := range v.parts {
		pages += p.Indexed
	}
	weights := make([]float64, terms)
	for term := range weights {
		holders := 0
		for _, m := range matches {
			for _, list := range m.holders[term] {
				holders += len(list)
			}
		}
		weights[term] = idf(pages, min(holders, pages))
	}
	return weights
}

// candidates picks the pages with the best scores, and those that tie with the last of them.
func (v *View) candidates(matches []partMatches, weights []float64, limit int) (best []candidate, err error) {
	var scores []float32
	least, mean := float32(math.SmallestNonzeroFloat32), meanLength(matches)
	for i, m := range matches {
		if scores, err = v.parts[i].score(scores[:0], m, weights, mean); err != nil {
			return nil, err
		}
		for page, score := range scores {
			if score >= least {
				best = append(best, candidate{score, int32(i), int32(page)})
			}
		}
		slices.SortStableFunc(best, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
		if len(best) >= limit {
			least = best[limit-1].score
			best = slices.DeleteFunc(best[:min(len(best), limit+tiedCandidates)], func(c candidate) bool { return c.score < least })
		}
	}
	return best, nil
}

func meanLength(matches []partMatches) float64 {
	var terms uint64
	pages := 0
	for _, m := range matches {
		for _, length := range m.lengths {
			terms += length
		}
		pages += len(m.lengths)
	}
	return float64(max(terms, 1)) / float64(max(pages, 1))
}

// score appends a score for each page of the index. Pages that have left the part get none.
func (p *partReader) score(scores []float32, m partMatches, weights []float64, meanLength float64) ([]float32, error) {
	scores = append(scores, make([]float32, p.Indexed)...)
	uses := make([]int32, p.Indexed)
	err := guarded(func() error {
		for term, weight := range weights {
			for _, list := range m.holders[term] {
				list.each(func(page, n int) { uses[page] += int32(n) })
			}
			for page, n := range uses {
				if n > 0 {
					scores[page] += float32(weight * saturated(float64(n), pageSaturation, float64(m.lengths[page])/meanLength))
					uses[page] = 0
				}
			}
		}
		return nil
	})
	if err != nil || p.Indexed == p.Pages {
		return scores, damaged(p.dir, p.searchPath(), err)
	}
	rowOf, err := p.rowOf()
	for page, row := range rowOf {
		if row < 0 {
			scores[page] = 0
		}
	}
	return scores, err
}

func (v *View) readCandidates(best []candidate) ([]Page, error) {
	pages, err := inParallel(best, func(c candidate) (Page, error) { return v.parts[c.part].indexedPage(c.page) })
	slices.SortFunc(pages, func(a, b Page) int {
		return cmp.Or(cmp.Compare(a.ConversationID, b.ConversationID), a.Number-b.Number)
	})
	return pages, err
}

func (p *partReader) indexedPage(page int32) (Page, error) {
	rowOf, rowsErr := p.rowOf()
	file, fileErr := p.pageFile()
	if err := cmp.Or(rowsErr, fileErr); err != nil {
		return Page{}, err
	}
	read, err := file.read(int(rowOf[page]), int(rowOf[page])+1)
	if err != nil {
		return Page{}, damaged(p.dir, p.pagesPath(), err)
	}
	return read[0], nil
}

// idf is BM25's weight of a term that some of the pages hold.
func idf(pages, holders int) float64 {
	return math.Log(1 + (float64(pages-holders)+0.5)/(float64(holders)+0.5))
}
