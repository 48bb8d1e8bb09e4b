package search

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"dogear/export"
	"dogear/internal/parallel"
)

// DefaultLimit is the number of hits for a Query that names none.
const DefaultLimit = 10

// maxQueryTerms bounds the work of one query.
const maxQueryTerms = 256

// ErrNoIndex is the error of a search across an archive that was made with --search none.
var ErrNoIndex = errors.New("no search index")

// Query asks for the pages that best match some words.
type Query struct {
	Text string
	// Conversation, if set, confines the search to one conversation. That needs no index.
	Conversation string
	Where        Where
	Limit        int
}

// Archive returns the best pages, best first. Across the archive, the indexes pick candidates, and
// those are read and ranked. A query that is a ticket's id finds that ticket first.
func Archive(ctx context.Context, a *export.Archive, q Query) (hits []Hit, err error) {
	if q.Limit = min(q.Limit, math.MaxInt32); q.Limit <= 0 {
		q.Limit = DefaultLimit
	}
	if q.Conversation == "" {
		hits, err = export.Read(a, func(v *export.View) ([]Hit, error) { return across(ctx, v, q) })
	} else {
		var history export.History
		history, err = a.History(q.Conversation)
		pages := q.Where.Pages(history.Pages)
		hits = ledBy(q.ticketIn(pages), NewRanker(pages).Rank(q.Text, q.Limit), q.Limit)
	}
	if err != nil {
		return nil, err
	}
	for i := range hits {
		hits[i].Snippet = Snippet(hits[i].Page, q.Text)
	}
	return hits, nil
}

func across(ctx context.Context, v *export.View, q Query) ([]Hit, error) {
	if v.Manifest.Options.Search == export.SearchNone {
		return nil, fmt.Errorf("%s has %w; search one conversation with --conversation ID, or build it with dogear index -o %s --search full", v.Dir, ErrNoIndex, v.Dir)
	}
	s := &archiveSearch{Query: q, view: v, terms: wantAll(q.Text)}
	if len(s.terms) > maxQueryTerms {
		return nil, fmt.Errorf("the query has %d different words; the limit is %d", len(s.terms), maxQueryTerms)
	}
	candidates, err := s.candidates(ctx)
	if err != nil {
		return nil, err
	}
	pages, err := parallel.Map(ctx, 0, candidates, func(_ context.Context, c candidate) (export.Page, error) { return c.read() })
	if err != nil {
		return nil, err
	}
	inOrder := func(a, b export.Page) int {
		return cmp.Or(cmp.Compare(a.ConversationID, b.ConversationID), a.Number-b.Number)
	}
	slices.SortFunc(pages, inOrder)
	r := NewRanker(q.Where.Pages(slices.CompactFunc(pages, func(a, b export.Page) bool { return inOrder(a, b) == 0 })))
	asked := s.question(r.index.findAll(s.terms))
	asked.runs = r.runs
	ticket, err := q.ticketAcross(v)
	return ledBy(ticket, r.best(asked, q.Limit, (*scorer).withPassage), q.Limit), err
}

// A candidate is a page that is worth reading. It is known by its document in the bookmark index, or else by its row.
type candidate struct {
	part     *export.PartReader
	score    float64
	document string
	row      int
}

func (c candidate) read() (export.Page, error) {
	var pages []export.Page
	var err error
	if c.document == "" {
		pages, err = c.part.Rows(c.row, c.row+1)
	} else {
		pages, err = c.readDocument()
	}
	if err != nil {
		return export.Page{}, err
	}
	return pages[0], nil
}

func (c candidate) readDocument() ([]export.Page, error) {
	id, number := parseDocumentID(c.document)
	s, found, err := c.part.Find(export.KeyOf(id))
	if !found {
		return nil, cmp.Or(err, c.part.Damaged(c.part.SearchPath(), errDisagrees))
	}
	return s.Pages(id, []int{number})
}
