package export

import (
	"hash/crc32"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"dogear/ingest"
	"dogear/internal/pack"
)

// A Builder gathers the conversations of one part in memory. It keeps none of the caller's strings.
// It is for one goroutine.
type Builder struct {
	part          Part
	conversations []packedConversation
	packing       []byte
	tickets       []ticketSummary
}

type packedConversation struct {
	id    string
	pages pack.Reader
	line  []byte
	// entries has the conversation's catalog entry, and then those of its tickets.
	entries []catalogEntry
}

// NewBuilder begins a part whose search files will cover what search names.
func NewBuilder(search string) *Builder { return &Builder{part: Part{Name: newName(), Search: search}} }

// Weight is about the memory that the part takes. It is 0 while the part is empty.
func (b *Builder) Weight() int { return b.part.Weight() }

// Add adds a conversation.
func (b *Builder) Add(c *Conversation) error {
	line, err := json.Marshal(c.line(b.part.Name), json.Deterministic(true))
	if err != nil {
		return err
	}
	counts := c.Counts()
	b.packing = slices.Grow(b.packing[:0], counts.Weight())
	for i, page := range c.Pages {
		b.packing = appendPage(b.packing, &Page{c.ID, page, c.Bookmarks[i].Keywords})
	}
	pages := pack.Reader(b.packing)
	first := pages
	b.conversations = append(b.conversations, packedConversation{first.Text(), pages, append(line, '\n'), b.entriesOf(c, counts)})
	b.part.Add(counts, 1)
	b.part.Changed = max(b.part.Changed, c.Changed)
	return nil
}

func (b *Builder) entriesOf(c *Conversation, counts Counts) []catalogEntry {
	b.tickets = b.tickets[:0]
	c.eachTicket(
		func(t Ticket) { b.tickets = append(b.tickets, t.summary()) },
		func(i int, turns []ingest.Turn) { b.tickets[i].add(turns) },
	)
	own := catalogEntry{
		key: KeyOf(c.ID), source: c.Origin.file, sourceLine: c.Origin.line,
		pages: uint32(len(c.Pages)), lastPage: uint32(c.LastPage), fallbackPages: uint32(counts.FallbackPages),
		labelling: c.Labelling, run: c.Run, published: uint32(c.Published), settled: uint32(c.Settled), changed: c.Changed,
	}
	if c.Pages[0].SourceID == "" {
		own.digest, own.ended = b.tickets[0].digest, b.tickets[0].ended
		return []catalogEntry{own}
	}
	entries := append(make([]catalogEntry, 0, 1+len(b.tickets)), own)
	for _, ticket := range b.tickets {
		own.kind, own.key, own.digest, own.ended = ticketEntry, KeyOf(ticket.id), ticket.digest, ticket.ended
		entries = append(entries, own)
	}
	return entries
}

// Stage writes a builder's part, in order of id. Calls may run in parallel, also with Commit.
func (w *Writer) Stage(b *Builder, index Indexer) (*Staged, error) {
	slices.SortFunc(b.conversations, func(a, b packedConversation) int { return strings.Compare(a.id, b.id) })
	staged := &Staged{Part: b.part}
	var heads []Page
	pages := func(out io.Writer) (err error) {
		heads, err = b.writePages(out)
		return err
	}
	if err := w.stageFiles(staged, pages, b.writeLines, b.catalog()); err != nil {
		return nil, err
	}
	b.conversations = nil // the search files need the memory
	return staged, w.stageSearch(staged, index, heads)
}

func (b *Builder) writePages(w io.Writer) (heads []Page, err error) {
	pages := newPageWriter(w)
	pages.heads = make([]Page, 0, b.part.Pages)
	for _, c := range b.conversations {
		if err := pages.write(c.pages); err != nil {
			return nil, err
		}
	}
	return pages.heads, pages.close()
}

func (b *Builder) writeLines(w io.Writer) error {
	for _, c := range b.conversations {
		if _, err := w.Write(c.line); err != nil {
			return err
		}
	}
	return nil
}

func (b *Builder) catalog() []catalogEntry {
	entries := make([]catalogEntry, 0, len(b.conversations))
	var next place
	for _, c := range b.conversations {
		at := next.take(c.entries[0].pages, c.line)
		for _, e := range c.entries {
			entries = append(entries, e.at(at))
		}
	}
	return entries
}

// place is where a conversation's pages and line are in a part's files.
type place struct{ row, lineOffset, lineSize, lineSum uint32 }

// take gives the next conversation its place, and moves on behind it.
func (next *place) take(pages uint32, line []byte) place {
	taken := place{next.row, next.lineOffset, uint32(len(line)), crc32.ChecksumIEEE(line)}
	next.row += pages
	next.lineOffset += taken.lineSize
	return taken
}

func (e catalogEntry) at(p place) catalogEntry {
	e.row, e.lineOffset, e.lineSize, e.lineSum = p.row, p.lineOffset, p.lineSize, p.lineSum
	return e
}
