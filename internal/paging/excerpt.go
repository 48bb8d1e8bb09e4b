package paging

import (
	"slices"
	"strings"

	"dogear/export"
)

// excerptHorizon is how many of a conversation's last pages an Excerpt searches for mentions,
// so that recalling one page never costs the reading of ten thousand.
const excerptHorizon = 200

// Selection is what a person asks to recall.
type Selection struct {
	Conversation string
	IDs          []PageID
	Query        string
	// Mentions asks for the later pages that mention the keywords of each page.
	Mentions bool
}

// Excerpt is recall for a person: the pages as they are stored, with no mask and no cap.
type Excerpt struct {
	memory           *Memory
	asked, suggested []PageID
}

// Recalled is a page of an Excerpt.
type Recalled struct {
	export.Page
	Suggested bool `json:"suggested,omitzero"`
}

// ReadExcerpt reads no more of the conversation than the selection needs.
func ReadExcerpt(archive *export.Archive, s Selection) (Excerpt, error) {
	memory, err := export.Read(archive, s.read)
	if err != nil {
		return Excerpt{}, err
	}
	return Excerpt{memory, s.IDs, memory.suggest(s.IDs, s.Query)}, nil
}

func (s Selection) read(v *export.View) (*Memory, error) {
	stored, err := v.Find(s.Conversation)
	if err != nil {
		return nil, err
	}
	var numbers []int
	whole := s.Query != ""
	for _, id := range s.IDs {
		// A range may begin in a gap.
		if whole = whole || id.Last != 0; id.Last == 0 || id.First < 1 || id.First > stored.LastPage() {
			numbers = append(numbers, id.First)
		}
	}
	numbers = slices.Compact(slices.Sorted(slices.Values(numbers)))
	asked, err := stored.Pages(s.Conversation, numbers)
	switch {
	case err != nil:
		return nil, err
	case whole:
		history, err := stored.History()
		return MemoryOf(history, Options{Raw: true}), err
	case !s.Mentions || len(asked) == 0:
		return NewMemory(asked, Options{Raw: true}), nil
	}
	return s.withLaterPages(stored, asked)
}

func (s Selection) withLaterPages(stored export.Stored, asked []export.Page) (*Memory, error) {
	line, err := stored.Line()
	if err != nil {
		return nil, err
	}
	var later []int
	for _, entry := range line.Pages[max(len(line.Pages)-excerptHorizon, 0):] {
		if entry.Page > asked[0].Number && !slices.ContainsFunc(asked, func(p export.Page) bool { return p.Number == entry.Page }) {
			later = append(later, entry.Page)
		}
	}
	pages, err := stored.Pages(s.Conversation, later)
	pages = append(pages, asked...)
	slices.SortFunc(pages, func(a, b export.Page) int { return a.Number - b.Number })
	memory, tickets := NewMemory(pages, Options{Raw: true}), pagesByTicket(line.Heads())
	memory.ticketPages = func() map[string][]int { return tickets }
	return memory, err
}

// Pages lists the pages asked for, a range giving all of its pages, and then the suggestions.
func (e Excerpt) Pages() []Recalled {
	var pages []Recalled
	for i, id := range slices.Concat(e.asked, e.suggested) {
		for _, page := range e.memory.within(id) {
			pages = append(pages, Recalled{page, i >= len(e.asked)})
		}
	}
	return pages
}

// Text quotes the pages as the recall tool does, and gives the bookmarks of a range.
func (e Excerpt) Text() string {
	var items []string
	for i, id := range slices.Concat(e.asked, e.suggested) {
		pages, remark := e.memory.within(id), ""
		if i >= len(e.asked) {
			remark = suggestionNote
		}
		switch {
		case id.Last != 0:
			items = append(items, bookmarkLines(pages))
		case len(pages) > 0:
			items = append(items, heading(pages[0], remark)+quoteTurns(pages[0].Turns)+e.memory.footer(pages[0]))
		}
	}
	return strings.Join(items, "\n")
}
