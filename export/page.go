package export

import (
	"slices"

	"dogear/internal/pack"
	"dogear/segment"
)

// Page is a row of the archive: a page with its conversation's id and its bookmark's keywords.
type Page struct {
	ConversationID string `json:"conversation_id"`
	segment.Page
	Keywords []string `json:"keywords"`
}

// Line is the bookmarks of one conversation, as a line of a bookmarks file holds them.
type Line struct {
	ConversationID string  `json:"conversation_id"`
	Pages          []Entry `json:"pages"`
	// Tickets, Migrated and the two after them serve updates; Conversation explains them.
	Tickets  map[string]TicketState `json:"tickets,omitempty"`
	Migrated int                    `json:"migrated,omitzero"`
	// In format 1, Ungrouped marks a ticket without an owner, and Pieces serve all tickets.
	Ungrouped bool    `json:"ungrouped,omitzero"`
	Pieces    []Piece `json:"pieces,omitempty"`
}

// Entry is the bookmark of one page.
type Entry struct {
	Page       int               `json:"page"`
	FirstTurn  int               `json:"first_turn"`
	TurnCount  int               `json:"turn_count"`
	SourceID   string            `json:"source_id,omitzero"`
	Title      string            `json:"title,omitzero"`
	Attributes map[string]string `json:"attributes,omitempty"`
	Keywords   []string          `json:"keywords"`
	Strategy   string            `json:"strategy"`
	// Fallback marks offline keywords that stand in for a model's until a later run gets those.
	Fallback bool   `json:"fallback,omitzero"`
	Part     string `json:"part"`
}

// Heads gives the line's pages without their turns.
func (l Line) Heads() []Page {
	pages := make([]Page, len(l.Pages))
	for i, e := range l.Pages {
		head := segment.Page{Number: e.Page, FirstTurn: e.FirstTurn, SourceID: e.SourceID, Title: e.Title, Attributes: e.Attributes}
		pages[i] = Page{l.ConversationID, head, e.Keywords}
	}
	return pages
}

// describes reports whether the line is that of these rows, and they follow on from each other.
func (l Line) describes(rows []Page) bool {
	next := 0
	return slices.EqualFunc(l.Pages, rows, func(e Entry, row Page) bool {
		first := next
		next = row.End()
		return row.ConversationID == l.ConversationID && e.Page == row.Number && e.FirstTurn == first && row.FirstTurn == first &&
			e.TurnCount == len(row.Turns) && e.Title == row.Title && slices.Equal(e.Keywords, row.Keywords)
	})
}

// appendPage packs a row. Its checksum is the XXH64 of these bytes.
func appendPage(dst []byte, p *Page) []byte {
	return pack.Map(pack.Text(appendFormat1Page(dst, p), p.Title), p.Attributes)
}

func appendFormat1Page(dst []byte, p *Page) []byte {
	dst = pack.Number(pack.Text(dst, p.ConversationID), p.Number)
	dst = pack.Number(pack.Text(pack.Number(dst, p.FirstTurn), p.SourceID), len(p.Keywords))
	for _, keyword := range p.Keywords {
		dst = pack.Text(dst, keyword)
	}
	return pack.Turns(dst, p.Turns)
}

// unpackPage reads what appendPage packed into p, reusing its slices.
func unpackPage(packed *pack.Reader, p *Page) {
	p.ConversationID, p.Number, p.FirstTurn, p.SourceID = packed.Text(), packed.Int(), packed.Int(), packed.Text()
	p.Keywords = p.Keywords[:0]
	for range packed.Number() {
		p.Keywords = append(p.Keywords, packed.Text())
	}
	p.Turns, p.Title, p.Attributes = packed.Turns(p.Turns[:0]), packed.Text(), packed.Map()
}
