package search

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/blevesearch/bleve/v2"
	"github.com/blevesearch/bleve/v2/search/query"

	"dogear/export"
	"dogear/internal/disk"
)

func openBookmarkIndex(p *export.PartReader) (bleve.Index, error) {
	return export.Opened(p, p.SearchPath(), func(dir string) (index bleve.Index, err error) {
		if _, err := os.Stat(filepath.Join(dir, "store", "root.bolt")); err != nil {
			return nil, err // bolt would make the file
		}
		err = disk.Guarded(func() error {
			if index, err = bleve.OpenUsing(dir, map[string]any{"read_only": true, "bolt_timeout": "5s"}); err != nil {
				return err
			}
			// bleve opens a segment that it cannot read as an empty one.
			if count, err := index.DocCount(); int(count) != p.Pages {
				return errors.Join(errDisagrees, err, index.Close())
			}
			return nil
		})
		return index, err
	})
}

// fieldTerm is a term of the bookmark index.
type fieldTerm struct{ field, term string }

// bookmarkTerms gives the terms of an index that match some of a query, and how many pages have each.
func bookmarkTerms(index bleve.Index, terms []wanted) (map[fieldTerm]int, error) {
	found := map[fieldTerm]int{}
	return found, disk.Guarded(func() error {
		for _, field := range []string{keywordsField, titleField, termsField} {
			for _, w := range terms {
				for _, bounds := range w.ranges() {
					if err := addMatches(found, index, field, bounds, w); err != nil {
						return err
					}
				}
			}
		}
		return nil
	})
}

func addMatches(found map[fieldTerm]int, index bleve.Index, field string, bounds [2]string, w wanted) error {
	dictionary, err := index.FieldDictRange(field, []byte(bounds[0]), []byte(bounds[1]))
	if err != nil {
		return err
	}
	defer dictionary.Close()
	for {
		entry, err := dictionary.Next()
		if entry == nil {
			return err
		}
		if w.matches(entry.Term) {
			found[fieldTerm{field, entry.Term}] = int(entry.Count)
		}
	}
}

// bookmarkQuery asks for the pages that have any of some terms, and meet the conditions.
func bookmarkQuery(found map[fieldTerm]int, terms []wanted, where Where) query.Query {
	anyTerm := bleve.NewDisjunctionQuery()
	for _, t := range slices.SortedFunc(maps.Keys(found), compareFieldTerms) {
		q := termQuery(t.field, t.term)
		if !slices.ContainsFunc(terms, func(w wanted) bool { return w.is(t.term) }) {
			q.SetBoost(1 - exactShare)
		}
		anyTerm.AddQuery(q)
	}
	if len(where) == 0 {
		return anyTerm
	}
	conditions := bleve.NewConjunctionQuery()
	for _, field := range where.fields() {
		anyValue := bleve.NewDisjunctionQuery()
		for _, value := range where[field] {
			anyValue.AddQuery(termQuery(attributesField+"."+field, value))
		}
		conditions.AddQuery(anyValue)
	}
	filtered := bleve.NewBooleanQuery()
	filtered.AddMust(anyTerm)
	filtered.AddFilter(conditions)
	return filtered
}

func compareFieldTerms(a, b fieldTerm) int {
	return slices.Compare([]string{a.field, a.term}, []string{b.field, b.term})
}

func termQuery(field, term string) *query.TermQuery {
	q := bleve.NewTermQuery(term)
	q.SetField(field)
	return q
}

// bestBookmarks has bleve rank a part's pages.
func bestBookmarks(ctx context.Context, p *export.PartReader, index bleve.Index, q query.Query, limit int) (best []candidate, err error) {
	err = disk.Guarded(func() error {
		result, err := index.SearchInContext(ctx, bleve.NewSearchRequestOptions(q, min(limit, p.Pages), 0, false))
		if err != nil {
			return err
		}
		for _, hit := range result.Hits {
			best = append(best, candidate{part: p, score: hit.Score, document: hit.ID})
		}
		return nil
	})
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return best, p.Damaged(p.SearchPath(), err)
}
