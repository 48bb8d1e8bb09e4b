package search

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/blevesearch/bleve/v2"

	"dogear/export"
	"dogear/internal/parallel"
)

const (
	// spareCandidates is how many more pages are read and ranked than were asked for.
	spareCandidates = 20
	// tiedCandidates is how many more are read if they tie with the last of those.
	tiedCandidates = 30
)

// An archiveSearch is one query over every part.
type archiveSearch struct {
	Query
	view  *export.View
	terms []wanted
	// holders counts, for each term, the pages that have it, and those that have any form of it.
	holders    map[string][2]int
	meanLength float64
}

// partMatches is what one part's search files say of a query.
type partMatches struct {
	part      *export.PartReader
	words     words
	bookmarks bleve.Index
	found     map[fieldTerm]int
}

// candidates picks the best pages by their text, and the best by their keywords and titles.
func (s *archiveSearch) candidates(ctx context.Context) ([]candidate, error) {
	parts, err := parallel.Map(ctx, 0, s.view.Parts, s.match)
	if err != nil {
		return nil, err
	}
	found := s.count(parts)
	bookmarkLimit := s.Limit
	if s.view.Manifest.Options.Search == export.SearchBookmarks {
		bookmarkLimit += spareCandidates
	}
	best, err := parallel.Map(ctx, 0, parts, func(ctx context.Context, m partMatches) (best [2][]candidate, err error) {
		if best[0] = s.bestByText(m); len(m.found) > 0 {
			best[1], err = bestBookmarks(ctx, m.part, m.bookmarks, bookmarkQuery(found, s.terms, s.Where), bookmarkLimit)
		}
		return best, err
	})
	var byText, byBookmark []candidate
	for _, b := range best {
		byText, byBookmark = append(byText, b[0]...), append(byBookmark, b[1]...)
	}
	return append(highest(byText, s.Limit+spareCandidates, tiedCandidates), highest(byBookmark, bookmarkLimit, 0)...), err
}

// highest keeps the limit candidates with the highest scores, and up to ties more that equal the last of them.
func highest(all []candidate, limit, ties int) []candidate {
	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	end := min(limit, len(all))
	for end < min(limit+ties, len(all)) && all[end].score == all[limit-1].score {
		end++
	}
	return all[:end]
}

func (s *archiveSearch) match(ctx context.Context, p *export.PartReader) (m partMatches, err error) {
	m.part = p
	switch {
	case s.view.Manifest.Version == 1:
		m.words, err = s.scan(ctx, p)
		return m, err
	case p.Search == export.SearchNone:
		return m, fmt.Errorf("part of %s has %w yet, because its last run did not finish; run it again", s.view.Dir, ErrNoIndex)
	case p.Search == export.SearchFull:
		if m.words, err = s.lookUp(p); err != nil {
			return m, err
		}
	}
	if m.bookmarks, err = openBookmarkIndex(p); err != nil {
		return m, err
	}
	m.found, err = bookmarkTerms(m.bookmarks, s.terms)
	return m, p.Damaged(p.SearchPath(), err)
}

func (s *archiveSearch) lookUp(p *export.PartReader) (words, error) {
	file, err := openWords(p)
	if err != nil {
		return words{}, err
	}
	terms := slices.Clone(s.terms)
	for field, values := range s.Where {
		for _, value := range values {
			terms = append(terms, wanted{term: attributeWord(field, value)})
		}
	}
	found, err := file.lookUp(terms)
	return found, p.Damaged(p.WordsPath(), err)
}

// scan reads the words of a part of format 1, whose own search files nothing reads.
func (s *archiveSearch) scan(ctx context.Context, p *export.PartReader) (found words, err error) {
	rows, err := p.Rows(0, p.Pages)
	reader := takeTermReader()
	defer reader.release()
	for _, page := range rows {
		before := len(reader.terms)
		reader.terms = reader.lex.AppendTerms(reader.terms, topics(page.Keywords))
		for _, turn := range page.Turns {
			reader.terms = reader.lex.AppendTerms(reader.terms, turn.Text)
		}
		reader.endUnit()
		found.lengths = append(found.lengths, int32(len(reader.terms)-before))
	}
	all := reader.invert(reader.lex)
	for i, term := range all.terms {
		if slices.ContainsFunc(s.terms, func(w wanted) bool { return w.matches(term) }) {
			found.add(term, all.uses(i))
		}
	}
	return found, cmp.Or(err, ctx.Err())
}

// count takes the statistics of the whole archive, and returns the matching terms of all bookmark indexes.
func (s *archiveSearch) count(parts []partMatches) map[fieldTerm]int {
	found, pages, length := map[fieldTerm]int{}, 0, 0.0
	s.holders = map[string][2]int{}
	for _, m := range parts {
		maps.Copy(found, m.found)
		pages, length = pages+len(m.words.lengths), length+mean(m.words.lengths)*float64(len(m.words.lengths))
		for _, w := range s.terms {
			exact, all := m.holders(w)
			s.holders[w.term] = [2]int{s.holders[w.term][0] + exact, s.holders[w.term][1] + all}
		}
	}
	s.meanLength = length / float64(max(pages, 1))
	return found
}

// holders counts the part's pages that have a term, and those that have any form of it.
func (m partMatches) holders(w wanted) (exact, all int) {
	for t, pages := range m.found {
		if w.is(t.term) {
			exact += pages
		}
		if w.matches(t.term) {
			all += pages
		}
	}
	exactRows, allRows := m.words.find(w)
	return max(exact, distinct(exactRows)), max(all, distinct(orElse(allRows, exactRows)))
}

func distinct(sorted []int32) (n int) {
	for i := range sorted {
		if i == 0 || sorted[i] != sorted[i-1] {
			n++
		}
	}
	return n
}

// question looks the query up in some postings, and weighs its terms by the whole archive.
func (s *archiveSearch) question(index *postings) (q question) {
	pages := s.view.Manifest.Totals().Pages
	for _, w := range s.terms {
		q.addTerm(index, w.term, func(term string, forms bool, _ []int32) float64 {
			if forms {
				return idf(pages, min(s.holders[term][1], pages))
			}
			return idf(pages, min(s.holders[term][0], pages))
		})
	}
	return q
}

func (s *archiveSearch) bestByText(m partMatches) (best []candidate) {
	rows := make([]int32, len(m.words.lengths))
	for i := range rows {
		rows[i] = int32(i)
	}
	selected := m.words.selected(s.Where)
	limit, least := s.Limit+spareCandidates, 0.0
	for _, page := range s.question(&m.words.postings).scorePages(rows, m.words.lengths, s.meanLength, (*scorer).wholePage) {
		if page.score < least || !selected(page.page) {
			continue
		}
		// Most pages of a common word are then passed over without being sorted.
		if best = append(best, candidate{part: m.part, score: page.score, row: int(page.page)}); len(best) > 2*(limit+tiedCandidates) {
			best = highest(best, limit, tiedCandidates)
			least = best[len(best)-1].score
		}
	}
	return highest(best, limit, tiedCandidates)
}

// selected gives a test for the rows that meet some conditions, whose words must have been read.
func (w *words) selected(where Where) func(row int32) bool {
	met := make([]int, len(w.lengths))
	for field, values := range where {
		for _, value := range slices.Compact(slices.Sorted(slices.Values(values))) {
			rows, _ := w.find(wanted{term: attributeWord(field, value)})
			for _, row := range rows {
				met[row]++
			}
		}
	}
	return func(row int32) bool { return met[row] == len(where) }
}
