package export

import (
	"cmp"
	"context"
	"errors"
	"hash/crc32"
	"io"
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/go-json-experiment/json"
)

var errMisplaced = errors.New("it does not match the part's other files")

// A partReader opens a part's files as they are needed, and keeps them open, so that they stay
// readable after a commit deletes them. It is safe for concurrent use.
type partReader struct {
	Part
	dir     string
	catalog File
	// users counts the views that share the reader.
	users atomic.Int32
	// lookups counts calls of find, which loads the whole catalog once it is in demand.
	lookups atomic.Int32

	pageData, lines func() (*os.File, error)
	pageFile        func() (*pageFile, error)
	cards           func() ([]card, error)
	inOrder         func() ([]Stored, error)
	rowOf           func() ([]int32, error)
	index           func() (*indexReader, error)

	mu     sync.Mutex
	opened []io.Closer
}

func newPartReader(dir string, m *Manifest, part Part, decoders *sync.Pool) *partReader {
	p := &partReader{Part: part, dir: dir, catalog: m.file(part.catalogPath())}
	p.pageData = opening(p, part.pagesPath(), openFile)
	p.lines = opening(p, part.bookmarksPath(), openFile)
	p.index = opening(p, part.searchPath(), openIndex)
	size := m.file(part.pagesPath()).Size
	p.pageFile = sync.OnceValues(func() (*pageFile, error) {
		data, err := p.pageData()
		if err != nil {
			return nil, err
		}
		file, err := openPageFile(data, size, decoders)
		return file, damaged(dir, part.pagesPath(), err)
	})
	p.cards = sync.OnceValues(func() ([]card, error) {
		data, err := p.catalog.read(dir)
		if err != nil {
			return nil, err
		}
		return decodeCatalog(data), nil
	})
	p.inOrder = sync.OnceValues(p.listInOrder)
	p.rowOf = sync.OnceValues(p.mapIndexRows)
	return p
}

func opening[T io.Closer](p *partReader, path string, open func(dir, path string) (T, error)) func() (T, error) {
	return sync.OnceValues(func() (T, error) {
		opened, err := open(p.dir, path)
		if err == nil {
			p.mu.Lock()
			defer p.mu.Unlock()
			p.opened = append(p.opened, opened)
		}
		return opened, damaged(p.dir, path, err)
	})
}

// pin opens all that reading conversations needs, so that no later commit can take it away.
func (p *partReader) pin() error {
	_, pagesErr := p.pageData()
	_, linesErr := p.lines()
	_, cardsErr := p.cards()
	return errors.Join(pagesErr, linesErr, cardsErr)
}

func (p *partReader) release() {
	if p.users.Add(-1) == 0 {
		for _, file := range p.opened {
			_ = file.Close() // only read
		}
	}
}

// find returns the cards with a key.
func (p *partReader) find(key Key) ([]card, error) {
	const inDemand = 8
	if p.lookups.Load() >= inDemand {
		cards, err := p.cards()
		return withKey(cards, key), err
	}
	p.lookups.Add(1)
	file, err := openFile(p.dir, p.catalog.Path)
	if err != nil {
		return nil, damaged(p.dir, p.catalog.Path, err)
	}
	defer file.Close()
	cards, err := readNear(file, p.catalog.Size, key)
	return withKey(cards, key), damaged(p.dir, p.catalog.Path, err)
}

// listInOrder lists the part's conversations in order of id.
func (p *partReader) listInOrder() ([]Stored, error) {
	cards, err := p.cards()
	list := make([]Stored, 0, p.Conversations)
	for i := range cards {
		if cards[i].kind == conversationCard {
			list = append(list, Stored{p, &cards[i]})
		}
	}
	slices.SortFunc(list, func(a, b Stored) int { return int(a.card.row) - int(b.card.row) })
	return list, err
}

// mapIndexRows gives the row of each page of the search index, or -1 for one that has left the part.
func (p *partReader) mapIndexRows() ([]int32, error) {
	cards, err := p.cards()
	if err != nil {
		return nil, err
	}
	rows := slices.Repeat([]int32{-1}, p.Indexed)
	for _, c := range cards {
		if c.kind == conversationCard {
			for i := range c.pages {
				rows[c.indexRow+i] = int32(c.row + i)
			}
		}
	}
	return rows, nil
}

func (p *partReader) line(c card) (line Line, err error) {
	file, err := p.lines()
	if err != nil {
		return line, err
	}
	data := make([]byte, c.lineSize)
	if _, err = file.ReadAt(data, int64(c.lineOffset)); err == nil && crc32.ChecksumIEEE(data) != c.lineSum {
		err = errChecksum
	}
	if err == nil {
		err = json.Unmarshal(data, &line)
	}
	return line, damaged(p.dir, p.bookmarksPath(), err)
}

// pages reads a conversation's pages from first up to end, counted from 0. With a cursor it reads ahead.
func (p *partReader) pages(c card, first, end int, ahead *cursor) ([]Page, error) {
	file, err := p.pageFile()
	if err != nil {
		return nil, err
	}
	var pages []Page
	if ahead != nil {
		pages, err = ahead.read(file, int(c.row)+first, int(c.row)+end)
	} else {
		pages, err = file.read(int(c.row)+first, int(c.row)+end)
	}
	for i := 0; i < len(pages) && err == nil; i++ {
		if pages[i].Number != first+i+1 || pages[i].ConversationID != pages[0].ConversationID {
			err = errMisplaced
		}
	}
	return pages, damaged(p.dir, p.pagesPath(), err)
}

func (p *partReader) load(c card, ahead *cursor) (*Labelled, error) {
	line, err := p.line(c)
	if err != nil {
		return nil, err
	}
	rows, err := p.pages(c, 0, int(c.pages), ahead)
	if err != nil {
		return nil, err
	}
	if !line.describes(rows) {
		return nil, damaged(p.dir, p.bookmarksPath(), errMisplaced)
	}
	loaded := labelled(rows, line)
	loaded.Provenance = c.provenance()
	return loaded, nil
}

// describes reports whether the line is that of these rows, and they follow on from each other.
func (l Line) describes(rows []Page) bool {
	next := 0
	return slices.EqualFunc(l.Pages, rows, func(e Entry, row Page) bool {
		first := next
		next = row.End()
		return row.ConversationID == l.ConversationID && e.Page == row.Number && e.FirstTurn == first &&
			row.FirstTurn == first && e.TurnCount == len(row.Turns) && slices.Equal(e.Keywords, row.Keywords)
	})
}

func (c card) provenance() Provenance {
	return Provenance{c.labelling, c.run, int(c.settled), Origin{c.source, c.sourceLine}}
}

// each calls visit on the part's conversations in order.
func (p *partReader) each(ctx context.Context, visit func(*Labelled) error) error {
	list, err := p.inOrder()
	if err != nil {
		return err
	}
	var ahead cursor
	for _, s := range list {
		loaded, err := p.load(*s.card, &ahead)
		if err != nil {
			return err
		}
		if err := cmp.Or(ctx.Err(), visit(loaded)); err != nil {
			return err
		}
	}
	return nil
}
