package search

import (
	"context"
	"slices"

	"github.com/blevesearch/bleve/v2"
	"github.com/blevesearch/bleve/v2/document"
	index "github.com/blevesearch/bleve_index_api"
	"github.com/cespare/xxhash/v2"

	"dogear/export"
	"dogear/internal/disk"
	"dogear/internal/text"
)

// Check compares a part's search files with its conversations, which must be in order.
func Check(ctx context.Context, p *export.PartReader, conversations []*export.Conversation) error {
	var heads []export.Page
	for _, c := range conversations {
		heads = append(heads, c.Rows()...)
	}
	if p.Search == export.SearchFull {
		if err := checkWords(p, conversations, heads); err != nil {
			return err
		}
	}
	if p.Search == export.SearchNone {
		return nil
	}
	opened, err := openBookmarkIndex(p)
	if err != nil {
		return err
	}
	return p.Damaged(p.SearchPath(), disk.Guarded(func() error { return checkBookmarks(ctx, opened, heads, newPageMapper(p.Search)) }))
}

func checkWords(p *export.PartReader, conversations []*export.Conversation, heads []export.Page) error {
	got, err := readChecked(p, func(string) bool { return true })
	if err != nil {
		return err
	}
	collector := NewCollector(text.NewLexicon())
	for _, c := range conversations {
		collector.Add(c, nil)
	}
	attributes, want := attributePostings(heads), collector.words()
	if !slices.Equal(got.terms, slices.Concat(attributes.terms, want.terms)) ||
		!slices.Equal(got.units, slices.Concat(attributes.units, want.units)) || !slices.Equal(got.lengths, want.lengths) {
		return p.Damaged(p.WordsPath(), errDisagrees)
	}
	return nil
}

// checkBookmarks compares, for each term, a sum over the ids of the documents that have it.
func checkBookmarks(ctx context.Context, opened bleve.Index, heads []export.Page, mapper *pageMapper) error {
	want := map[fieldTerm]uint64{}
	for i := range heads {
		doc := document.NewDocument(documentID(heads[i].ConversationID, heads[i].Number))
		_ = mapper.MapDocument(doc, &heads[i]) // never fails
		for _, field := range doc.Fields {
			for term := range field.AnalyzedTokenFrequencies() {
				want[fieldTerm{field.Name(), term}] += xxhash.Sum64String(doc.ID())
			}
		}
	}
	advanced, err := opened.Advanced()
	if err != nil {
		return err
	}
	reader, err := advanced.Reader()
	if err != nil {
		return err
	}
	defer reader.Close()
	for t := range want {
		if sum, err := sumOfIDs(ctx, reader, t); err != nil {
			return err
		} else if sum != want[t] {
			return errDisagrees
		}
	}
	return nil
}

func sumOfIDs(ctx context.Context, reader index.IndexReader, t fieldTerm) (sum uint64, err error) {
	holders, err := reader.TermFieldReader(ctx, []byte(t.term), t.field, false, false, false)
	if err != nil {
		return 0, err
	}
	defer holders.Close()
	for {
		holder, err := holders.Next(nil)
		if holder == nil {
			return sum, err
		}
		id, err := reader.ExternalID(holder.ID)
		if err != nil {
			return 0, err
		}
		sum += xxhash.Sum64String(id)
	}
}
