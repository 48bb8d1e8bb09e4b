package search

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"dogear/bookmarkgen"
	"dogear/export"
)

// A Collector gathers the words of the conversations that a Builder is given, and then writes the
// part's search files. It is for one goroutine, and can be used for one part after another.
type Collector struct {
	lex bookmarkgen.Lexicon
	stream
	conversations []collected
	mapper        *pageMapper
}

// collected says which of the stream's units are the pages of a conversation.
type collected struct {
	id         string
	first, end int
}

// PageTerms appends the search terms of the turns of a conversation's page, counted from 0.
type PageTerms func(dst []uint32, page int) []uint32

// NewCollector makes a Collector that speaks in the terms of lex.
func NewCollector(lex bookmarkgen.Lexicon) *Collector { return &Collector{lex: lex} }

// Add takes a conversation for the words file. A caller that has its terms at hand passes them;
// with nil they are read from the text.
func (c *Collector) Add(conversation *export.Conversation, terms PageTerms) {
	first := len(c.spans)
	for i, page := range conversation.Pages {
		c.addBeyondText(conversation, i)
		if terms != nil {
			c.terms = terms(c.terms, i)
		} else {
			for _, turn := range page.Turns {
				c.terms = c.lex.AppendTerms(c.terms, turn.Text)
			}
		}
		c.endUnit()
	}
	c.conversations = append(c.conversations, collected{strings.Clone(conversation.ID), first, len(c.spans)})
}

// addBeyondText adds a ticket's title to the page where it begins or goes on, and a model's keywords,
// which need not be words of their page.
func (c *Collector) addBeyondText(conversation *export.Conversation, i int) {
	if page := &conversation.Pages[i]; page.Title != "" && (i == 0 || page.SourceID != conversation.Pages[i-1].SourceID) {
		c.terms = c.lex.AppendTerms(c.terms, page.Title)
	}
	if mark := conversation.Bookmarks[i]; bookmarkgen.UsesLLM(mark.Strategy) {
		c.terms = c.lex.AppendTerms(c.terms, topics(mark.Keywords))
	}
}

// words inverts what was added, with the pages in the order of the part's rows, and empties the Collector.
func (c *Collector) words() words {
	slices.SortFunc(c.conversations, func(a, b collected) int { return strings.Compare(a.id, b.id) })
	added := slices.Clone(c.spans)
	c.spans = c.spans[:0]
	for _, conversation := range c.conversations {
		c.spans = append(c.spans, added[conversation.first:conversation.end]...)
	}
	w := words{postings: c.invert(c.lex), lengths: make([]int32, len(c.spans))}
	for row, span := range c.spans {
		w.lengths[row] = span[1] - span[0]
	}
	c.reset()
	c.conversations = c.conversations[:0]
	return w
}

// Write is the export.Indexer of the part whose conversations were added.
func (c *Collector) Write(dir string, part export.Part, heads []export.Page) error {
	if c.mapper == nil {
		c.mapper = newPageMapper(part.Search)
	}
	return writeFiles(dir, part, heads, c.words(), c.mapper)
}

// fullMappers keeps what one part's mapper has analysed for the next.
var fullMappers = sync.Pool{New: func() any { return newPageMapper(export.SearchFull) }}

// Rewriter gives the export.Indexer of a copy of a part without some conversations. It reads no text again.
func Rewriter(p *export.PartReader, leaving map[export.Key]bool) export.Indexer {
	return func(dir string, part export.Part, heads []export.Page) error {
		if p.Search != export.SearchFull {
			return writeFiles(dir, part, heads, words{}, newPageMapper(part.Search))
		}
		mapper := fullMappers.Get().(*pageMapper)
		defer fullMappers.Put(mapper)
		rows, err := p.RowsWithout(leaving)
		if err != nil {
			return err
		}
		old, err := readAllWords(p)
		if err != nil {
			return err
		}
		return writeFiles(dir, part, heads, old.moved(rows), mapper)
	}
}

func writeFiles(dir string, part export.Part, heads []export.Page, w words, m *pageMapper) error {
	if part.Search == export.SearchFull {
		if err := writeWords(filepath.Join(dir, filepath.FromSlash(part.WordsPath())), w, heads); err != nil {
			return err
		}
	}
	return writeBookmarkIndex(filepath.Join(dir, filepath.FromSlash(part.SearchPath())), heads, m)
}
