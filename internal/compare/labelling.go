package compare

import (
	"context"
	"slices"
	"sort"
	"strings"
	"sync"

	"dogear/bookmarkgen"
	"dogear/export"
	"dogear/internal/compare/stats"
	"dogear/internal/compare/terms"
	"dogear/internal/llmlabel"
	"dogear/internal/paging"
	"dogear/internal/parallel"
	"dogear/segment"
)

// labelling is the pages and bookmarks that one strategy, boundary and budget give to every case.
type labelling struct {
	// Setting has no eviction or format yet.
	Setting
	conversations []*pagedConversation
	fallback      int
	work          Work
}

// pagedConversation is one conversation's pages with their keywords. Page n is pages[n-1].
type pagedConversation struct {
	*testCase
	pages []export.Page
	// masked gives the pages as a model may see them.
	masked func() []export.Page
}

func (s *comparison) newPaged(c *testCase, pages []export.Page) *pagedConversation {
	return &pagedConversation{c, pages, sync.OnceValue(func() []export.Page {
		return paging.NewMemory(pages, paging.Options{Raw: s.Raw}).Pages()
	})}
}

// pageOf gives the number of the page that holds a turn.
func (b *pagedConversation) pageOf(turn int) int {
	return 1 + sort.Search(len(b.pages), func(i int) bool { return b.pages[i].End() > turn })
}

// evidencePages lists the pages that hold evidence for q among the turns up to now.
func (b *pagedConversation) evidencePages(q question, now int) (pages []int) {
	for _, turn := range q.EvidenceTurns {
		if turn <= now {
			pages = append(pages, b.pageOf(turn))
		}
	}
	return slices.Compact(pages)
}

// pageTokens counts the text of pages, up to the turn now.
func (b *pagedConversation) pageTokens(numbers []int, now int) (tokens int) {
	before := b.tokensBefore()
	for _, n := range numbers {
		page := b.pages[n-1]
		tokens += before[min(page.End(), now+1)] - before[page.FirstTurn]
	}
	return tokens
}

// seen gives the masked pages up to the turn now.
func (b *pagedConversation) seen(now int) []export.Page {
	pages := slices.Clone(b.masked()[:b.pageOf(now)])
	last := &pages[len(pages)-1]
	last.Turns = last.Turns[:now+1-last.FirstTurn]
	return pages
}

// labelAll makes the labellings of the grid, and reads those of other tools.
func (s *comparison) labelAll(ctx context.Context) ([]*labelling, error) {
	// Files come first, so that a faulty one is found before a model is paid.
	imported, err := s.readImported()
	if err != nil {
		return nil, err
	}
	var all []*labelling
	for _, spec := range s.Pages {
		jobs, err := s.cut(ctx, spec)
		if err != nil {
			return nil, err
		}
		for _, strategy := range s.Strategies {
			for _, tokens := range s.Tokens {
				l := &labelling{Setting: Setting{Strategy: strategy, Pages: spec, Budget: tokens}}
				if l.work, err = s.measured(func() error { return s.label(ctx, l, jobs) }); err != nil {
					return nil, err
				}
				all = append(all, l)
			}
		}
	}
	return append(all, imported...), nil
}

func (s *comparison) cut(ctx context.Context, spec string) ([]bookmarkgen.Job, error) {
	boundary, err := segment.Parse(spec)
	if err != nil {
		return nil, err
	}
	return parallel.Map(ctx, 0, s.cases, func(_ context.Context, c testCase) (bookmarkgen.Job, error) {
		return bookmarkgen.Job{ID: c.ID, Pages: boundary.Cut(c.Conversation)}, nil
	})
}

func (s *comparison) label(ctx context.Context, l *labelling, jobs []bookmarkgen.Job) error {
	generator, err := llmlabel.New(bookmarkgen.Options{Strategy: l.Strategy, Tokens: l.Budget, Common: s.common, Seed: s.Seed}, s.LLM)
	if err != nil {
		return err
	}
	if bookmarkgen.UsesLLM(l.Strategy) {
		s.progress("labelling with %s", l.Setting)
	}
	marks, err := parallel.Map(ctx, s.workers(), jobs, generator.Label)
	if err != nil {
		return err
	}
	for i, job := range jobs {
		pages := make([]export.Page, len(job.Pages))
		for j, mark := range marks[i] {
			pages[j] = export.Page{ConversationID: job.ID, Page: job.Pages[j], Keywords: mark.Keywords}
			if mark.Fallback {
				l.fallback++
			}
		}
		l.conversations = append(l.conversations, s.newPaged(&s.cases[i], pages))
	}
	return nil
}

func (l *labelling) pageCount() (n int) {
	for _, c := range l.conversations {
		n += len(c.pages)
	}
	return n
}

// overlap is the share of keywords, in per cent, that another bookmark of the conversation also has.
func (l *labelling) overlap() float64 {
	var shared, all int
	for _, b := range l.conversations {
		holders := map[string][]int{}
		for _, page := range b.pages {
			for _, keyword := range page.Keywords {
				key := strings.Join(terms.Stem(strings.Fields(strings.ToLower(keyword))), " ")
				holders[key] = append(holders[key], page.Number)
			}
		}
		for _, pages := range holders {
			if all += len(pages); pages[0] != pages[len(pages)-1] {
				shared += len(pages)
			}
		}
	}
	return stats.Round(100 * float64(shared) / float64(max(1, all)))
}
