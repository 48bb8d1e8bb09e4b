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
	pages, err := s.read(archive)
	if err != nil {
		return Excerpt{}, err
	}
	memory := NewMemory(pages, Options{Raw: true})
	return Excerpt{memory, s.IDs, memory.suggest(s.IDs, s.Query)}, nil
}

func (s Selection) read(archive *export.Archive) ([]export.Page, error) {
	var numbers []int
	for _, id := range s.IDs {
		numbers = append(numbers, id.First)
	}
	numbers = slices.Compact(slices.Sorted(slices.Values(numbers)))
	asked, err := archive.Pages(s.Conversation, numbers)
	switch {
	case err != nil:
		return nil, err
	case s.Query != "" || slices.ContainsFunc(s.IDs, func(id PageID) bool { return id.Last != 0 }):
		return archive.Conversation(s.Conversation)
	case !s.Mentions || len(asked) == 0:
		return asked, nil
	}
	line, err := archive.Bookmarks(s.Conversation)
	if err != nil {
		return nil, err
	}
	var later []int
	for number := max(numbers[0], len(line.Pages)-excerptHorizon) + 1; number <= len(line.Pages); number++ {
		if !slices.Contains(numbers, number) {
			later = append(later, number)
		}
	}
	pages, err := archive.Pages(s.Conversation, later)
	pages = append(pages, asked...)
	slices.SortFunc(pages, func(a, b export.Page) int { return a.Number - b.Number })
	return pages, err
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
			items = append(items, heading(pages[0], remark)+quoteTurns(pages[0].Turns)+mentionsLine(e.memory.Mentions(pages[0])))
		}
	}
	return strings.Join(items, "\n")
}
