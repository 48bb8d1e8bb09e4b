package export

import (
	"encoding/binary"
	"slices"

	"github.com/cespare/xxhash/v2"

	"dogear/bookmarkgen"
	"dogear/ingest"
	"dogear/segment"
)

// Labelled is a conversation as an archive holds it.
type Labelled struct {
	ingest.Conversation
	// Pages share the conversation's turns.
	Pages     []segment.Page
	Bookmarks []bookmarkgen.Bookmark
	Provenance
}

// Provenance is what an update needs to know about how a conversation was stored.
type Provenance struct {
	// Labelling is Options.Labelling when the bookmarks were made.
	Labelling uint32
	// Run is Manifest.Run when they were made, and Settled the leading pages that were fixed by then.
	Run     uint32
	Settled int
	Origin  Origin
}

// SettledPages counts the leading pages that no update may change: all but the last once the run
// that wrote them has finished.
func (c *Labelled) SettledPages(m *Manifest) int {
	if c.Run < m.Run {
		return len(c.Pages) - 1
	}
	return c.Settled
}

// PagesKeptIn counts the leading pages that a longer version of the conversation has unchanged.
func (c *Labelled) PagesKeptIn(longer []segment.Page) (n int) {
	for n < min(len(c.Pages), len(longer)) && c.Pages[n].End() == longer[n].End() {
		n++
	}
	return n
}

// labelled puts a conversation together from its rows and its line.
func labelled(rows []Page, line Line) *Labelled {
	c := &Labelled{Conversation: ingest.Conversation{ID: line.ConversationID, Ungrouped: line.Ungrouped, Pieces: line.Pieces}}
	for i, row := range rows {
		if c.Append(row.SourceID, row.Turns); i == 0 {
			c.Turns = slices.Grow(c.Turns, rows[len(rows)-1].End()-len(c.Turns))
		}
		c.Pages = append(c.Pages, row.Page)
		c.Bookmarks = append(c.Bookmarks, bookmarkgen.Bookmark{Keywords: row.Keywords, Strategy: line.Pages[i].Strategy, Fallback: line.Pages[i].Fallback})
	}
	for i, page := range c.Pages {
		c.Pages[i].Turns = slices.Clip(c.Turns[page.FirstTurn:page.End()])
	}
	return c
}

func (c *Labelled) line(part string) Line {
	line := Line{ConversationID: c.ID, Pages: make([]Entry, len(c.Pages)), Ungrouped: c.Ungrouped, Pieces: c.Pieces}
	for i, page := range c.Pages {
		mark := c.Bookmarks[i]
		line.Pages[i] = Entry{page.Number, page.FirstTurn, len(page.Turns), mark.Keywords, mark.Strategy, mark.Fallback, part}
	}
	return line
}

// Digest is equal for conversations with the same tickets and turns.
func Digest(c ingest.Conversation) uint64 {
	var sum xxhash.Digest
	sum.Reset()
	var space [8 << 10]byte
	for ticket, turns := range c.Runs() {
		_, _ = sum.Write(ingest.AppendString(space[:0], ticket.ID)) // a hash never fails
		for some := range slices.Chunk(turns, 16) {
			_, _ = sum.Write(ingest.AppendTurns(space[:0], some))
		}
	}
	return sum.Sum64()
}

// appendPage packs a row. Its checksum is the XXH64 of these bytes.
func appendPage(dst []byte, p *Page) []byte {
	dst = binary.AppendUvarint(ingest.AppendString(dst, p.ConversationID), uint64(p.Number))
	dst = ingest.AppendString(binary.AppendUvarint(dst, uint64(p.FirstTurn)), p.SourceID)
	dst = binary.AppendUvarint(dst, uint64(len(p.Keywords)))
	for _, keyword := range p.Keywords {
		dst = ingest.AppendString(dst, keyword)
	}
	return ingest.AppendTurns(dst, p.Turns)
}

// unpackPage reads what appendPage packed into p, reusing its slices.
func unpackPage(packed *ingest.Packed, p *Page) {
	p.ConversationID, p.Number, p.FirstTurn, p.SourceID = packed.Text(), int(packed.Number()), int(packed.Number()), packed.Text()
	p.Keywords = p.Keywords[:0]
	for range packed.Number() {
		p.Keywords = append(p.Keywords, packed.Text())
	}
	p.Turns = packed.Turns(p.Turns[:0])
}
