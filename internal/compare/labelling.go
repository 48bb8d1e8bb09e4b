package compare

import (
	"context"
	"slices"
	"sort"
	"strings"
	"sync"

	"dogear/bookmarkgen"
	"dogear/export"
	"dogear/internal/llmlabel"
	"dogear/internal/paging"
	"dogear/segment"
)

// labelling is the pages and bookmarks that one strategy, boundary and budget give to every case.
type labelling struct {
	// Setting has no eviction or format yet.
	Setting
	books    []*book
	fallback int
	work     Work
}

// book is one conversation's pages with their keywords. Page n is pages[n-1].
type book struct {
	*testCase
	pages []export.Page
	// masked gives the pages as a model may see them.
	masked func() []export.Page
}

func (s *study) newBook(c *testCase, pages []export.Page) *book {
	return &book{c, pages, sync.OnceValue(func() []export.Page {
		return paging.NewMemory(pages, paging.Options{Raw: s.Raw}).Pages()
	})}
}

// pageOf gives the number of the page that holds a turn.
func (b *book) pageOf(turn int) int {
	return 1 + sort.Search(len(b.pages), func(i int) bool { return b.pages[i].End() > turn })
}

// evidencePages lists the pages that hold evidence for q among the turns up to now.
func (b *book) evidencePages(q question, now int) (pages []int) {
	for _, turn := range q.EvidenceTurns {
		if turn <= now {
			pages = append(pages, b.pageOf(turn))
		}
	}
	return slices.Compact(pages)
}

// pageTokens counts the text of pages, up to the turn now.
func (b *book) pageTokens(numbers []int, now int) (tokens int) {
	before := b.tokensBefore()
	for _, n := range numbers {
		page := b.pages[n-1]
		tokens += before[min(page.End(), now+1)] - before[page.FirstTurn]
	}
	return tokens
}

// seen gives the masked pages up to the turn now.
func (b *book) seen(now int) []export.Page {
	pages := slices.Clone(b.masked()[:b.pageOf(now)])
	last := &pages[len(pages)-1]
	last.Turns = last.Turns[:now+1-last.FirstTurn]
	return pages
}

// labelAll makes the labellings of the grid, and reads those of other tools.
func (s *study) labelAll(ctx context.Context) ([]*labelling, error) {
	// Files come first, so that a faulty one is found before a model is paid.
	foreign, err := s.readForeign()
	if err != nil {
		return nil, err
	}
	var all []*labelling
	for _, spec := range s.Pages {
		cuts, err := s.cut(ctx, spec)
		if err != nil {
			return nil, err
		}
		for _, strategy := range s.Strategies {
			for _, tokens := range s.Tokens {
				l := &labelling{Setting: Setting{Strategy: strategy, Pages: spec, Budget: tokens}}
				if l.work, err = s.measured(func() error { return s.label(ctx, l, cuts) }); err != nil {
					return nil, err
				}
				all = append(all, l)
			}
		}
	}
	return append(all, foreign...), nil
}

func (s *study) cut(ctx context.Context, spec string) ([][]segment.Page, error) {
	boundary, err := segment.Parse(spec)
	if err != nil {
		return nil, err
	}
	cuts := make([][]segment.Page, len(s.cases))
	return cuts, s.each(ctx, len(cuts), func(_ context.Context, i int) error {
		cuts[i] = boundary.Cut(s.cases[i].Conversation)
		return nil
	})
}

func (s *study) label(ctx context.Context, l *labelling, cuts [][]segment.Page) error {
	generator, err := llmlabel.New(bookmarkgen.Options{Strategy: l.Strategy, Tokens: l.Budget, Common: s.common, Seed: s.Seed}, s.LLM)
	if err != nil {
		return err
	}
	if bookmarkgen.UsesLLM(l.Strategy) {
		s.progress("labelling with %s", l.Setting)
	}
	marks := make([][]bookmarkgen.Bookmark, len(cuts))
	err = s.each(ctx, len(cuts), func(ctx context.Context, i int) (err error) {
		marks[i], err = generator.Label(ctx, bookmarkgen.Job{ID: s.cases[i].ID, Pages: cuts[i]})
		return err
	})
	if err != nil {
		return err
	}
	for i, cut := range cuts {
		pages := make([]export.Page, len(cut))
		for j, mark := range marks[i] {
			pages[j] = export.Page{ConversationID: s.cases[i].ID, Page: cut[j], Keywords: mark.Keywords}
			if mark.Fallback {
				l.fallback++
			}
		}
		l.books = append(l.books, s.newBook(&s.cases[i], pages))
	}
	return nil
}

// overlap is the share of keywords, in per cent, that another bookmark of the conversation also has.
func (l *labelling) overlap() float64 {
	var shared, all int
	for _, b := range l.books {
		holders := map[string][]int{}
		for _, page := range b.pages {
			for _, keyword := range page.Keywords {
				key := strings.Join(stemmed(strings.Fields(strings.ToLower(keyword))), " ")
				holders[key] = append(holders[key], page.Number)
			}
		}
		for _, pages := range holders {
			if all += len(pages); pages[0] != pages[len(pages)-1] {
				shared += len(pages)
			}
		}
	}
	return rounded(100 * float64(shared) / float64(max(1, all)))
}
