package export

import (
	"hash/crc32"
	"iter"
	"slices"
	"sort"

	"github.com/go-json-experiment/json"

	"dogear/ingest"
)

// Stored is what a part's catalog says of a conversation, or of a ticket and the conversation that holds it.
type Stored struct {
	Part  *PartReader
	entry *catalogEntry
}

// Key stands for the id of the conversation or ticket.
func (s Stored) Key() Key { return s.entry.key }

// Digest is the ticket's Ticket.Digest. Format 1 has another.
func (s Stored) Digest() uint64 { return s.entry.digest }

// Ended is the ticket's Ticket.Ended. Format 1 does not have it.
func (s Stored) Ended() ingest.Time { return s.entry.ended }

// Provenance is that of the conversation.
func (s Stored) Provenance() Provenance { return s.entry.provenance() }

// FallbackPages counts the conversation's pages that have a fallback bookmark.
func (s Stored) FallbackPages() int { return int(s.entry.fallbackPages) }

// LastPage is the conversation's Conversation.LastPage.
func (s Stored) LastPage() int { return int(s.entry.lastPage) }

// Row is the conversation's first row in its part.
func (s Stored) Row() int { return int(s.entry.row) }

// Conversation gives, for a ticket, the conversation that holds it.
func (s Stored) Conversation() Stored {
	if s.entry.kind == conversationEntry {
		return s
	}
	list, _ := s.Part.List() // the catalog has been read
	return list[sort.Search(len(list), func(i int) bool { return list[i].entry.row >= s.entry.row })]
}

// Line reads the conversation's bookmarks.
func (s Stored) Line() (line Line, err error) {
	file, err := s.Part.open(s.Part.bookmarksPath())
	if err != nil {
		return line, err
	}
	data := make([]byte, s.entry.lineSize)
	if _, err = file.ReadAt(data, int64(s.entry.lineOffset)); err == nil && crc32.ChecksumIEEE(data) != s.entry.lineSum {
		err = errChecksum
	}
	if err == nil {
		err = json.Unmarshal(data, &line)
	}
	return line, s.Part.Damaged(s.Part.bookmarksPath(), err)
}

// pages reads the conversation's pages from first up to end, counted from 0.
func (s Stored) pages(first, end int, ahead *cursor) ([]Page, error) {
	pages, err := s.Part.rows(s.Row()+first, s.Row()+end, ahead)
	for i := 1; i < len(pages) && err == nil; i++ {
		if pages[i].Number <= pages[i-1].Number || pages[i].ConversationID != pages[0].ConversationID {
			err = s.Part.Damaged(s.Part.PagesPath(), errMisplaced)
		}
	}
	if err == nil && s.entry.kind == conversationEntry && KeyOf(pages[0].ConversationID) != s.Key() {
		err = s.Part.Damaged(s.Part.PagesPath(), errMisplaced)
	}
	return pages, err
}

func (s Stored) assemble(rows []Page, line Line) *Conversation {
	c := assemble(rows, line)
	c.LastPage, c.Provenance = int(s.entry.lastPage), s.Provenance()
	if s.Part.format1 {
		c.upgrade(line)
	}
	return c
}

// A Loader reads stored conversations. It is quickest when they come in order of id.
// It is for one goroutine, and its zero value is ready to use.
type Loader struct{ cursors map[*PartReader]*cursor }

// Pages reads a conversation's pages as they are stored.
func (l *Loader) Pages(s Stored) ([]Page, error) {
	if l.cursors == nil {
		l.cursors = map[*PartReader]*cursor{}
	}
	if l.cursors[s.Part] == nil {
		l.cursors[s.Part] = new(cursor)
	}
	return s.pages(0, int(s.entry.pages), l.cursors[s.Part])
}

// Load reads a conversation in order to write it again. So one of format 1 has the id that format 2 gives it.
func (l *Loader) Load(s Stored) (*Conversation, error) {
	line, err := s.Line()
	if err != nil {
		return nil, err
	}
	rows, err := l.Pages(s)
	if err != nil {
		return nil, err
	}
	if !line.describes(rows) {
		return nil, s.Part.Damaged(s.Part.bookmarksPath(), errMisplaced)
	}
	return s.assemble(rows, line), nil
}

// Catalog finds the conversations and tickets of a view by their keys.
type Catalog struct {
	// These hold each entry under the first half of its key.
	conversations, tickets map[[8]byte][]Stored
}

// Catalog reads the catalogs of all parts.
func (v *View) Catalog() (*Catalog, error) {
	conversations, err := v.index(conversationEntry)
	if err != nil || v.Manifest.Options.GroupBy == "" {
		return &Catalog{conversations, conversations}, err
	}
	tickets, err := v.index(ticketEntry)
	return &Catalog{conversations, tickets}, err
}

func (v *View) index(kind uint32) (map[[8]byte][]Stored, error) {
	index := make(map[[8]byte][]Stored, v.Manifest.Totals().Conversations)
	for _, p := range v.Parts {
		list, err := p.stored(kind)
		if err != nil {
			return nil, err
		}
		for i, s := range list {
			if half := [8]byte(s.entry.key[:]); index[half] == nil {
				index[half] = list[i : i+1 : i+1]
			} else {
				index[half] = append(index[half], s)
			}
		}
	}
	return index, nil
}

// Conversation looks a conversation up.
func (c *Catalog) Conversation(key Key) (Stored, bool) {
	for _, s := range c.conversations[[8]byte(key[:])] {
		if s.Key() == key {
			return s, true
		}
	}
	return Stored{}, false
}

// Tickets gives the tickets with a key. There are several where customers have tickets with one id.
func (c *Catalog) Tickets(key Key) []Stored {
	other := func(s Stored) bool { return s.Key() != key }
	found := c.tickets[[8]byte(key[:])]
	if slices.ContainsFunc(found, other) {
		return slices.DeleteFunc(slices.Clone(found), other)
	}
	return found
}

// AllTickets yields every ticket, in no order.
func (c *Catalog) AllTickets() iter.Seq[Stored] {
	return func(yield func(Stored) bool) {
		for _, list := range c.tickets {
			for _, s := range list {
				if !yield(s) {
					return
				}
			}
		}
	}
}
