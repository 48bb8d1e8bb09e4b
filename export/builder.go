package export

import (
	"hash/crc32"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"golang.org/x/sync/errgroup"

	"dogear/bookmarkgen"
	"dogear/ingest"
	"dogear/internal/text"
)

// DefaultPartBytes is the size at which a part is written. A larger part makes the search index
// smaller; a smaller one makes forgetting and resuming cheaper.
const DefaultPartBytes = 16 << 20

// A Builder gathers the conversations of one part in memory. It keeps none of the caller's strings.
// It is for one goroutine.
type Builder struct {
	part    Part
	entries []builderEntry
	index   *postings
	packing []byte
	terms   []text.Term
}

type builderEntry struct {
	id      string
	pages   ingest.Packed
	line    []byte
	card    card
	tickets []Key
}

// PageTerms appends the search terms of a conversation's page, counted from 0.
type PageTerms func(dst []text.Term, page int) []text.Term

// NewBuilder begins a part whose search index covers what search names, in the terms of lex.
func NewBuilder(search string, lex bookmarkgen.Lexicon) *Builder {
	name := newName()
	b := &Builder{part: Part{Name: name, Family: name, Search: search}}
	if search != SearchNone {
		b.index = &postings{lex: lex}
	}
	return b
}

// Next begins another part in the memory of one that has been staged.
func (b *Builder) Next() *Builder {
	next := NewBuilder(b.part.Search, nil)
	if b.index != nil {
		next.index = &postings{lex: b.index.lex, entries: b.index.entries[:0], words: b.index.words[:0], lists: b.index.lists}
	}
	return next
}

// Weight is about the memory that the part takes, to compare with DefaultPartBytes.
func (b *Builder) Weight() int { return b.part.weight() }

// Add adds a conversation. A caller that has its terms at hand passes them; with nil they are read
// from the text.
func (b *Builder) Add(c *Labelled, terms PageTerms) error {
	line, err := json.Marshal(c.line(b.part.Name))
	if err != nil {
		return err
	}
	counts := c.Counts()
	b.packing = slices.Grow(b.packing[:0], counts.weight())
	for i, page := range c.Pages {
		b.packing = appendPage(b.packing, &Page{c.ID, page, c.Bookmarks[i].Keywords})
		if b.index != nil {
			b.indexPage(c, i, terms)
		}
	}
	entry := builderEntry{pages: ingest.Packed(b.packing), line: append(line, '\n'), card: c.card(), tickets: c.ticketKeys()}
	if len(b.packing) > DefaultPartBytes {
		b.packing = nil
	}
	firstPage := entry.pages
	entry.id = firstPage.Text()
	entry.card.indexRow, entry.card.fallbackPages = uint32(b.part.Indexed), uint32(counts.FallbackPages)
	b.entries = append(b.entries, entry)
	b.part.Indexed += len(c.Pages)
	b.part.Add(counts, 1)
	return nil
}

func (c *Labelled) card() card {
	return card{
		key: KeyOf(c.ID), digest: Digest(c.Conversation), pages: uint32(len(c.Pages)),
		source: c.Origin.file, sourceLine: c.Origin.line, labelling: c.Labelling, run: c.Run, settled: uint32(c.Settled),
	}
}

func (c *Labelled) ticketKeys() (keys []Key) {
	for _, ticket := range c.Tickets {
		if ticket.ID != "" && ticket.ID != c.ID {
			keys = append(keys, KeyOf(ticket.ID))
		}
	}
	slices.SortFunc(keys, Key.compare)
	return slices.Compact(keys)
}

func (b *Builder) indexPage(c *Labelled, page int, terms PageTerms) {
	// Offline keywords are words of the page. A model's need not be.
	if b.terms = b.terms[:0]; b.part.Search == SearchBookmarks || bookmarkgen.UsesLLM(c.Bookmarks[page].Strategy) {
		b.terms = c.appendKeywordTerms(b.terms, page, b.index.lex)
	}
	switch {
	case b.part.Search == SearchBookmarks:
	case terms != nil:
		b.terms = terms(b.terms, page)
	default:
		for _, turn := range c.Pages[page].Turns {
			b.terms = b.index.lex.AppendTerms(b.terms, turn.Text)
		}
	}
	b.index.addPage(b.terms)
}

func (c *Labelled) appendKeywordTerms(dst []text.Term, page int, lex bookmarkgen.Lexicon) []text.Term {
	keywords := c.Bookmarks[page].Keywords
	if len(keywords) == 1 && keywords[0] == bookmarkgen.TurnRange(c.Pages[page]) {
		return dst
	}
	for _, keyword := range keywords {
		dst = lex.AppendTerms(dst, keyword)
	}
	return dst
}

// Stage writes a builder's part where no reader looks. Calls may run in parallel, also with Commit.
func (w *Writer) Stage(b *Builder) (*Staged, error) {
	slices.SortFunc(b.entries, func(a, b builderEntry) int { return strings.Compare(a.id, b.id) })
	staged := &Staged{Part: b.part}
	var searchFiles []stagedFile
	var group errgroup.Group
	if b.index != nil {
		group.Go(func() (err error) {
			searchFiles, err = w.stageIndex(b.part, b.index)
			return err
		})
	}
	group.Go(func() error {
		return w.stageAll(staged, b.writePages, b.writeLines, b.catalog())
	})
	err := group.Wait()
	staged.files = append(staged.files, searchFiles...)
	return staged, err
}

// stageAll stages the pages, bookmarks and catalog of a part.
func (w *Writer) stageAll(staged *Staged, pages, lines func(io.Writer) error, cards []card) error {
	for i, fill := range []func(io.Writer) error{pages, lines, holding(encodeCatalog(cards))} {
		file, err := w.stage(staged.paths()[i], fill)
		if err != nil {
			return err
		}
		staged.files = append(staged.files, file)
	}
	return nil
}

func (b *Builder) writePages(w io.Writer) error {
	pages := newPageWriter(w)
	for _, entry := range b.entries {
		if err := pages.write(entry.pages); err != nil {
			return err
		}
	}
	return pages.close()
}

func (b *Builder) writeLines(w io.Writer) error {
	for _, entry := range b.entries {
		if _, err := w.Write(entry.line); err != nil {
			return err
		}
	}
	return nil
}

func (b *Builder) catalog() []card {
	cards := make([]card, 0, len(b.entries))
	var next layout
	for _, entry := range b.entries {
		c := next.place(entry.card, entry.line)
		cards = append(cards, c)
		for _, key := range entry.tickets {
			c.key, c.kind = key, ticketCard
			cards = append(cards, c)
		}
	}
	return cards
}

// layout is where the next conversation of a part goes.
type layout struct{ row, lineOffset uint32 }

func (l *layout) place(c card, line []byte) card {
	c.row, c.lineOffset, c.lineSize, c.lineSum = l.row, l.lineOffset, uint32(len(line)), crc32.ChecksumIEEE(line)
	l.row += c.pages
	l.lineOffset += c.lineSize
	return c
}
