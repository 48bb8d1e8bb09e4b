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
	spareCandidates = 10
	// tiedCandidates is how many more are read if they tie with the last of those.
	tiedCandidates = 30
	// bookmarkParts is how many parts' bookmarks are ranked where a words file has shown which are best.
	// A keyword is one of its page's words, so a rare one is in no other part, and a common one is in these too.
	bookmarkParts = 8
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
	// uses and holders are in the order of the terms. holders is the part's share of archiveSearch.holders.
	uses    []termUses
	holders [][2]int
}

// depth is how many pages are read for their text. Asking for a single hit must not make it a worse one.
func (s *archiveSearch) depth() int { return max(s.Limit, DefaultLimit) + spareCandidates }

// candidates picks the best pages by their text, and the best by their keywords and titles.
func (s *archiveSearch) candidates(ctx context.Context) ([]candidate, error) {
	parts, err := parallel.Map(ctx, 0, s.view.Parts, s.match)
	if err != nil {
		return nil, err
	}
	s.count(parts)
	best, err := parallel.Map(ctx, 0, parts, func(_ context.Context, m *partMatches) ([]candidate, error) { return s.bestByText(m), nil })
	if err != nil {
		return nil, err
	}
	byText := slices.Concat(best...)
	chosen := highest(byText, s.depth(), tiedCandidates)
	byBookmark, err := s.bestByBookmark(ctx, parts, byText)
	return append(chosen, byBookmark...), err
}

// bestByBookmark ranks the bookmarks of the parts that lead byText, and of all that have no words file.
func (s *archiveSearch) bestByBookmark(ctx context.Context, parts []*partMatches, byText []candidate) ([]candidate, error) {
	leading := map[*export.PartReader]bool{}
	for i := 0; i < len(byText) && len(leading) < bookmarkParts && s.view.Manifest.Version > 1; i++ {
		leading[byText[i].part] = true
	}
	parts = slices.DeleteFunc(slices.Clone(parts), func(m *partMatches) bool { return m.bookmarks == nil && !leading[m.part] })
	if err := parallel.Each(ctx, 0, parts, func(_ context.Context, m *partMatches) error { return s.matchBookmarks(m) }); err != nil {
		return nil, err
	}
	found, limit := map[fieldTerm]int{}, s.Limit
	for _, m := range parts {
		maps.Copy(found, m.found)
	}
	if s.view.Manifest.Options.Search == export.SearchBookmarks {
		limit = s.depth() + spareCandidates // no pages come by their text
	}
	best, err := parallel.Map(ctx, 0, parts, func(ctx context.Context, m *partMatches) ([]candidate, error) {
		if len(m.found) == 0 {
			return nil, nil
		}
		return bestBookmarks(ctx, m.part, m.bookmarks, bookmarkQuery(found, s.terms, s.Where), limit)
	})
	return highest(slices.Concat(best...), limit, 0), err
}

// highest sorts the candidates, and keeps the limit with the highest scores, and up to ties more that equal the last of them.
func highest(all []candidate, limit, ties int) []candidate {
	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	end := min(limit, len(all))
	for end < min(limit+ties, len(all)) && all[end].score == all[limit-1].score {
		end++
	}
	return all[:end]
}

func (s *archiveSearch) match(ctx context.Context, p *export.PartReader) (m *partMatches, err error) {
	m = &partMatches{part: p}
	switch {
	case s.view.Manifest.Version == 1:
		m.words, err = s.scan(ctx, p)
	case p.Search == export.SearchNone:
		err = fmt.Errorf("part of %s has %w yet, because its last run did not finish; run it again", s.view.Dir, ErrNoIndex)
	case p.Search == export.SearchFull:
		m.words, err = s.lookUp(p)
	default:
		err = s.matchBookmarks(m)
	}
	m.uses = m.words.findAll(s.terms)
	for i, w := range s.terms {
		m.holders = append(m.holders, m.countHolders(w, m.uses[i]))
	}
	return m, err
}

func (s *archiveSearch) matchBookmarks(m *partMatches) (err error) {
	if m.bookmarks != nil {
		return nil
	}
	if m.bookmarks, err = openBookmarkIndex(m.part); err != nil {
		return err
	}
	m.found, err = bookmarkTerms(m.bookmarks, s.terms)
	return m.part.Damaged(m.part.SearchPath(), err)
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

// count takes the statistics of the whole archive.
func (s *archiveSearch) count(parts []*partMatches) {
	pages, length := 0, 0.0
	s.holders = map[string][2]int{}
	for _, m := range parts {
		pages, length = pages+len(m.words.lengths), length+mean(m.words.lengths)*float64(len(m.words.lengths))
		for i, w := range s.terms {
			s.holders[w.term] = [2]int{s.holders[w.term][0] + m.holders[i][0], s.holders[w.term][1] + m.holders[i][1]}
		}
	}
	s.meanLength = length / float64(max(pages, 1))
}

// countHolders counts the part's pages that have a term, and those that have any form of it.
func (m *partMatches) countHolders(w wanted, uses termUses) [2]int {
	exact, all := 0, 0
	for t, pages := range m.found {
		if w.is(t.term) {
			exact += pages
		}
		if w.matches(t.term) {
			all += pages
		}
	}
	return [2]int{max(exact, distinct(uses.exact)), max(all, distinct(uses.ofAnyForm()))}
}

func distinct(sorted []int32) (n int) {
	for i := range sorted {
		if i == 0 || sorted[i] != sorted[i-1] {
			n++
		}
	}
	return n
}

// question takes the uses of each term in some pages, and weighs the terms by the whole archive.
func (s *archiveSearch) question(uses []termUses) (q question) {
	pages := s.view.Manifest.Totals().Pages
	for i, w := range s.terms {
		q.addTerm(w.term, uses[i], func(term string, forms bool, _ []int32) float64 {
			if forms {
				return idf(pages, min(s.holders[term][1], pages))
			}
			return idf(pages, min(s.holders[term][0], pages))
		})
	}
	return q
}

func (s *archiveSearch) bestByText(m *partMatches) (best []candidate) {
	selected := m.words.selected(s.Where)
	limit, least := s.depth(), 0.0
	for row, score := range s.question(m.uses).scoreRows(m.words.lengths, s.meanLength) {
		if score == 0 || score < least || !selected(row) {
			continue
		}
		// Most pages of a common word are then passed over without being sorted.
		if best = append(best, candidate{part: m.part, score: score, row: row}); len(best) > 2*(limit+tiedCandidates) {
			best = highest(best, limit, tiedCandidates)
			least = best[len(best)-1].score
		}
	}
	return highest(best, limit, tiedCandidates)
}

// selected gives a test for the rows that meet some conditions, whose words must have been read.
func (w *words) selected(where Where) func(row int) bool {
	if len(where) == 0 {
		return func(int) bool { return true }
	}
	met := make([]int, len(w.lengths))
	for field, values := range where {
		for _, value := range slices.Compact(slices.Sorted(slices.Values(values))) {
			for _, row := range w.find(wanted{term: attributeWord(field, value)}).exact {
				met[row]++
			}
		}
	}
	return func(row int) bool { return met[row] == len(where) }
}
