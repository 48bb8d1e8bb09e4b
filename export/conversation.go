package export

import (
	"slices"

	"dogear/bookmarkgen"
	"dogear/segment"
)

// Conversation is a conversation as an archive holds it, with all that an update needs.
type Conversation struct {
	ID string
	// Pages rise in number, with a gap wherever one was removed. Each has the bookmark at its index.
	Pages     []segment.Page
	Bookmarks []bookmarkgen.Bookmark
	// LastPage is the highest number that a page of it has ever had.
	LastPage int
	// States has the state of those tickets that have one, by Page.SourceID.
	States map[string]TicketState
	// Migrated is the highest page number that it had in format 1.
	Migrated int
	// FormerID is set if it was read from format 1, where it has this other id.
	FormerID string
	Provenance
}

// Provenance says when and from where a conversation was stored.
type Provenance struct {
	// Labelling is Options.Labelling when the bookmarks were made.
	Labelling uint32
	// Run is Manifest.Run when it was written. By then, finished runs had given out the page numbers
	// up to Published, and fixed the bookmarks up to Settled.
	Run                uint32
	Published, Settled int
	// Changed is the run in which its pages or bookmarks last changed.
	Changed uint32
	Origin  Origin
}

// Rows gives the pages as the archive's readers see them.
func (c *Conversation) Rows() []Page {
	rows := make([]Page, len(c.Pages))
	for i, page := range c.Pages {
		rows[i] = Page{c.ID, page, c.Bookmarks[i].Keywords}
	}
	return rows
}

// assemble puts a conversation together from its rows and its line.
func assemble(rows []Page, line Line) *Conversation {
	c := &Conversation{
		ID: line.ConversationID, LastPage: rows[len(rows)-1].Number, States: line.Tickets, Migrated: line.Migrated,
		Pages: make([]segment.Page, len(rows)), Bookmarks: make([]bookmarkgen.Bookmark, len(rows)),
	}
	for i, row := range rows {
		c.Pages[i] = row.Page
		c.Pages[i].Turns = slices.Clip(row.Turns)
		c.Bookmarks[i] = bookmarkgen.Bookmark{Keywords: row.Keywords, Strategy: line.Pages[i].Strategy, Fallback: line.Pages[i].Fallback}
	}
	return c
}

// upgrade makes a conversation that was read from format 1 one of this format.
func (c *Conversation) upgrade(line Line) {
	c.Migrated = c.LastPage
	if line.Ungrouped {
		c.ID = OwnerlessID(c.ID)
	} else if c.Pages[0].SourceID != "" {
		c.ID = HistoryID([]string{c.ID})
	}
	if c.ID != line.ConversationID {
		c.FormerID = line.ConversationID
	}
	// Format 1 left the rest of a ticket without an owner in its later owner's history.
	if state := (TicketState{Rows: line.Ungrouped, Pieces: line.Pieces}); !state.IsZero() {
		c.States = map[string]TicketState{}
		for _, page := range c.Pages {
			c.States[page.SourceID] = state
		}
	}
}

func (c *Conversation) line(part string) Line {
	line := Line{ConversationID: c.ID, Pages: make([]Entry, len(c.Pages)), Tickets: c.States, Migrated: c.Migrated}
	for i, page := range c.Pages {
		mark := c.Bookmarks[i]
		line.Pages[i] = Entry{
			Page: page.Number, FirstTurn: page.FirstTurn, TurnCount: len(page.Turns),
			SourceID: page.SourceID, Title: page.Title, Attributes: page.Attributes,
			Keywords: mark.Keywords, Strategy: mark.Strategy, Fallback: mark.Fallback, Part: part,
		}
	}
	return line
}
