// Package paging is what a model sees of a conversation: a context window of bookmarks and recent
// pages, and the recall tool that brings the other pages back.
//
// Every line of chat text that it writes is quoted, so chat text can neither end its quotation nor
// pass for a page or a bookmark. Secrets are masked unless Options.Raw is set. A Memory holds one
// conversation, and nothing that a model sends reaches another.
package paging

import (
	"cmp"
	"slices"
	"sync"

	"dogear/export"
	"dogear/ingest"
	"dogear/internal/search"
	"dogear/internal/secret"
)

// The limits of Options.ReplyTokens.
const (
	DefaultReplyTokens = 8000
	MinReplyTokens     = 500
)

// Options says how a Memory speaks to a model. The zero value holds the defaults.
type Options struct {
	// Raw leaves secrets as they are stored.
	Raw bool
	// ReplyTokens caps one reply of the recall tool.
	ReplyTokens int
}

// Memory is one conversation as a model may see it. It is safe for concurrent use.
type Memory struct {
	options Options
	stored  []export.Page
	// lastPage is the highest number that a page has had. One below it that is not stored was removed.
	lastPage int
	ranker   func() *search.Ranker
	// ticketPages gives the page numbers of each ticket of a history.
	ticketPages func() map[string][]int

	mu       sync.Mutex
	detector secret.Detector
	// masked grows in page order, because a secret may be known only from an earlier turn.
	masked []export.Page
}

// NewMemory takes the pages of one conversation, in order. It never changes them.
// With no pages it is the memory of a first-time user.
func NewMemory(pages []export.Page, o Options) *Memory {
	history := export.History{Pages: pages}
	if len(pages) > 0 {
		history.LastPage = pages[len(pages)-1].Number
	}
	return MemoryOf(history, o)
}

// MemoryOf is NewMemory for a conversation whose last pages may have been removed.
func MemoryOf(h export.History, o Options) *Memory {
	o.ReplyTokens = max(cmp.Or(o.ReplyTokens, DefaultReplyTokens), MinReplyTokens)
	m := &Memory{options: o, stored: h.Pages, lastPage: h.LastPage, detector: secret.Detector{Kinds: secret.Secrets}}
	m.ticketPages = sync.OnceValue(func() map[string][]int { return pagesByTicket(h.Pages) })
	// Ranking masked text keeps a query from testing guesses at a secret.
	m.ranker = sync.OnceValue(func() *search.Ranker { return search.NewRanker(m.Pages()) })
	return m
}

// Pages gives every page as a model may see it. The caller must not change them.
func (m *Memory) Pages() []export.Page { return m.first(len(m.stored)) }

// Page gives one page as a model may see it.
func (m *Memory) Page(number int) (export.Page, bool) {
	i, found := m.position(number)
	if !found {
		return export.Page{}, false
	}
	return m.first(i + 1)[i], true
}

// LastPage is the highest number that a page has had.
func (m *Memory) LastPage() int { return m.lastPage }

// Ranker searches the pages.
func (m *Memory) Ranker() *search.Ranker { return m.ranker() }

func (m *Memory) position(number int) (int, bool) {
	return slices.BinarySearchFunc(m.stored, number, func(p export.Page, n int) int { return cmp.Compare(p.Number, n) })
}

// within gives the stored pages that id names.
func (m *Memory) within(id PageID) []export.Page {
	from, _ := m.position(id.First)
	to, _ := m.position(max(id.First, id.Last) + 1)
	return m.stored[from:to]
}

func (m *Memory) first(n int) []export.Page {
	if m.options.Raw {
		return m.stored[:n]
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	for len(m.masked) < n {
		page := m.stored[len(m.masked)]
		m.detector.MaskAside(page.Title) // the turns may repeat a value of the title, and the other way round
		page.Turns, page.Attributes = m.mask(page.Turns), secret.MaskFields(secret.Secrets, page.Attributes)
		page.Title = m.detector.MaskAside(page.Title)
		m.masked = append(m.masked, page)
	}
	return m.masked[:n:n]
}

// mask copies the turns only if one of them holds a secret.
func (m *Memory) mask(turns []ingest.Turn) []ingest.Turn {
	masked, copied := turns, false
	for i, turn := range turns {
		if name, clean := m.detector.MaskTurn(turn.Speaker, turn.Text); name != turn.Speaker || clean != turn.Text {
			if !copied {
				masked, copied = slices.Clone(turns), true
			}
			masked[i].Speaker, masked[i].Text = name, clean
		}
	}
	return masked
}
