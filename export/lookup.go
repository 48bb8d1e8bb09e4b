package export

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Find looks a conversation up. One damaged catalog hides no conversation of another.
func (v *View) Find(id string) (Stored, error) {
	var failure error = &UnknownConversationError{v.Dir, id}
	key := KeyOf(id)
	for _, p := range v.Parts {
		s, found, err := p.Find(key)
		if found {
			return s, nil
		} else if err != nil {
			failure = err
		}
	}
	return Stored{}, failure
}

// Find looks a conversation up in one part.
func (p *PartReader) Find(key Key) (Stored, bool, error) {
	entries, err := p.find(key)
	if len(entries) == 0 || entries[0].kind != conversationEntry {
		return Stored{}, false, err
	}
	return Stored{p, &entries[0]}, true, nil
}

// FindTicket looks up a ticket of an archive made with --group-by. Each result reads as a history that holds it.
// One damaged catalog hides no ticket of another.
func (v *View) FindTicket(id string) (holders []Stored, failure error) {
	key := KeyOf(id)
	for _, p := range v.Parts {
		entries, err := p.find(key)
		failure = cmp.Or(failure, err)
		for i := range entries {
			if entries[i].kind == ticketEntry {
				holders = append(holders, Stored{p, &entries[i]})
			}
		}
	}
	return holders, failure
}

func finding[T any](a *Archive, id string, read func(Stored) (T, error)) (T, error) {
	return Read(a, func(v *View) (none T, _ error) {
		s, err := v.Find(id)
		if err != nil {
			return none, err
		}
		return read(s)
	})
}

// Bookmarks returns the bookmarks of a conversation.
func (a *Archive) Bookmarks(id string) (Line, error) { return finding(a, id, Stored.Line) }

// History is every page of a conversation.
type History struct {
	Pages []Page
	// LastPage is the highest number that a page has had. A lower one that is not in Pages was removed.
	LastPage int
}

// History returns every page of a conversation.
func (a *Archive) History(id string) (History, error) {
	return finding(a, id, func(s Stored) (History, error) { return s.History() })
}

// History reads every page of the conversation.
func (s Stored) History() (History, error) {
	pages, err := s.pages(0, int(s.entry.pages), nil)
	return History{pages, int(s.entry.lastPage)}, err
}

// Pages returns the pages with the given numbers, in that order.
func (a *Archive) Pages(id string, numbers []int) ([]Page, error) {
	return finding(a, id, func(s Stored) ([]Page, error) { return s.Pages(id, numbers) })
}

func (s Stored) missing(id string, number int) error {
	if number >= 1 && number <= int(s.entry.lastPage) {
		return fmt.Errorf("%w p%d in conversation %q: it was removed", ErrUnknownPage, number, id)
	}
	return fmt.Errorf("%w p%d in conversation %q, which has p1 to p%d", ErrUnknownPage, number, id, s.entry.lastPage)
}

// Pages is Archive.Pages for a conversation that has been found.
func (s Stored) Pages(id string, numbers []int) ([]Page, error) {
	position, err := s.positions()
	if err != nil {
		return nil, err
	}
	var ahead *cursor
	if len(numbers) > 1 {
		ahead = new(cursor)
	}
	byNumber := map[int]Page{}
	for _, n := range slices.Sorted(slices.Values(numbers)) {
		i, found := position(n)
		if !found {
			return nil, s.missing(id, n)
		}
		read, err := s.pages(i, i+1, ahead)
		if err != nil {
			return nil, err
		}
		byNumber[n] = read[0]
	}
	pages := make([]Page, len(numbers))
	for i, n := range numbers {
		pages[i] = byNumber[n]
	}
	return pages, nil
}

// positions gives a function from a page's number to its index. Only gaps call for the bookmarks line.
func (s Stored) positions() (func(number int) (int, bool), error) {
	if s.entry.pages == s.entry.lastPage {
		return func(n int) (int, bool) { return n - 1, n >= 1 && n <= int(s.entry.pages) }, nil
	}
	line, err := s.Line()
	return func(n int) (int, bool) {
		return slices.BinarySearchFunc(line.Pages, n, func(e Entry, n int) int { return e.Page - n })
	}, err
}

// Hint says what the archive has instead of a conversation that it lacks. It names other
// conversations, so it is only for someone who may see them all.
func (v *View) Hint(id string) string {
	const examples = 5
	holders, _ := v.FindTicket(id) // a hint can do without
	for _, s := range holders {
		if line, err := s.Line(); err == nil {
			return fmt.Sprintf("that is a ticket in the history %q", line.ConversationID)
		}
	}
	if removed, _ := ReadNote[Removed](v, RemovedNote); removed[HashOf(id)] != (Removal{}) {
		return "its pages were removed"
	}
	if len(v.Parts) == 0 {
		return "the archive is empty"
	}
	var ids []string
	list, _ := v.Parts[0].List()
	for _, s := range list[:min(examples, len(list))] {
		if line, err := s.Line(); err == nil {
			ids = append(ids, strconv.Quote(line.ConversationID))
		}
	}
	return fmt.Sprintf("it has %d, such as %s (dogear bookmarks lists them all)", v.Manifest.Totals().Conversations, strings.Join(ids, ", "))
}
