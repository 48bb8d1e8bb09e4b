package export

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
)

// A PartReader opens a part's files as they are needed, and keeps them open, so that they stay
// readable after a commit deletes them. It is safe for concurrent use.
type PartReader struct {
	Part
	Files   []File
	dir     string
	format1 bool
	// users counts the views that share the reader.
	users atomic.Int32
	// lookups counts calls of find, which loads the whole catalog once it is in demand.
	lookups atomic.Int32

	// footer opens the pages file once. Rest replaces it.
	footer  atomic.Pointer[func() (*pageFile, error)]
	entries func() ([]catalogEntry, error)
	list    func() ([]Stored, error)

	mu     sync.Mutex
	opened map[string]func() (io.Closer, error)
}

func newPartReader(dir string, m *Manifest, part Part) *PartReader {
	p := &PartReader{Part: part, Files: m.FilesOf(part), dir: dir, format1: m.Version == 1, opened: map[string]func() (io.Closer, error){}}
	p.Rest()
	p.entries = sync.OnceValues(func() ([]catalogEntry, error) {
		data, err := p.ReadFile(part.CatalogPath())
		if err != nil {
			return nil, err
		}
		return decodeCatalog(data, p.entrySize()), nil
	})
	p.list = sync.OnceValues(func() ([]Stored, error) {
		list, err := p.stored(conversationEntry)
		slices.SortFunc(list, func(a, b Stored) int { return int(a.entry.row) - int(b.entry.row) })
		return list, err
	})
	return p
}

// Rest frees the parsed footer of the pages file, a megabyte or two, until rows are next read.
func (p *PartReader) Rest() {
	parse := sync.OnceValues(func() (*pageFile, error) {
		data, err := p.open(p.PagesPath())
		if err != nil {
			return nil, err
		}
		file, err := openPageFile(data, p.file(p.PagesPath()).Size, p.format1)
		return file, p.Damaged(p.PagesPath(), err)
	})
	p.footer.Store(&parse)
}

func (p *PartReader) pageFile() (*pageFile, error) { return (*p.footer.Load())() }

// Opened gives what open makes of one of the part's files or folders, whose full path it is given.
// It is opened once, and closed with the last view that has the part.
func Opened[T io.Closer](p *PartReader, path string, open func(fullPath string) (T, error)) (none T, _ error) {
	p.mu.Lock()
	get := p.opened[path]
	if get == nil {
		get = sync.OnceValues(func() (io.Closer, error) { return open(filepath.Join(p.dir, filepath.FromSlash(path))) })
		p.opened[path] = get
	}
	p.mu.Unlock()
	opened, err := get()
	if err != nil {
		return none, p.Damaged(path, err)
	}
	return opened.(T), nil
}

func (p *PartReader) open(path string) (*os.File, error) {
	return Opened(p, path, func(string) (*os.File, error) { return openFile(p.dir, path) })
}

func (p *PartReader) file(path string) File {
	if i := slices.IndexFunc(p.Files, func(f File) bool { return f.Path == path }); i >= 0 {
		return p.Files[i]
	}
	return File{Path: path}
}

// ReadFile returns one of the part's files, checked against its hash.
func (p *PartReader) ReadFile(path string) ([]byte, error) { return p.file(path).Read(p.dir) }

// Damaged is the function Damaged for one of the part's files.
func (p *PartReader) Damaged(path string, cause error) error { return Damaged(p.dir, path, cause) }

// pin opens all that reading conversations needs, so that no later commit can take it away.
func (p *PartReader) pin() error {
	_, pagesErr := p.open(p.PagesPath())
	_, linesErr := p.open(p.bookmarksPath())
	_, entriesErr := p.entries()
	return errors.Join(pagesErr, linesErr, entriesErr)
}

func (p *PartReader) release() {
	if p.users.Add(-1) > 0 {
		return
	}
	for _, get := range p.opened {
		if opened, err := get(); err == nil {
			_ = opened.Close() // only read
		}
	}
}

func (p *PartReader) entrySize() int {
	if p.format1 {
		return format1EntrySize
	}
	return entrySize
}

// find returns the entries with a key.
func (p *PartReader) find(key Key) ([]catalogEntry, error) {
	const inDemand = 8
	if p.lookups.Load() >= inDemand {
		entries, err := p.entries()
		return withKey(entries, key), err
	}
	p.lookups.Add(1)
	file, err := openFile(p.dir, p.CatalogPath())
	if err != nil {
		return nil, p.Damaged(p.CatalogPath(), err)
	}
	defer file.Close()
	entries, err := readNear(file, p.file(p.CatalogPath()).Size, int64(p.entrySize()), key)
	return withKey(entries, key), p.Damaged(p.CatalogPath(), err)
}

// List gives the part's conversations in order of id. The caller must not change the list.
func (p *PartReader) List() ([]Stored, error) { return p.list() }

func (p *PartReader) stored(kind uint32) ([]Stored, error) {
	entries, err := p.entries()
	list := make([]Stored, 0, p.Conversations)
	for i := range entries {
		if entries[i].kind == kind {
			list = append(list, Stored{p, &entries[i]})
		}
	}
	return list, err
}

// Rows reads the rows from first up to end, counted from 0.
func (p *PartReader) Rows(first, end int) ([]Page, error) { return p.rows(first, end, nil) }

// rows reads ahead if it is given a cursor.
func (p *PartReader) rows(first, end int, ahead *cursor) (pages []Page, err error) {
	file, err := p.pageFile()
	if err != nil {
		return nil, err
	}
	if ahead != nil {
		pages, err = ahead.read(file, first, end)
	} else {
		pages, err = file.read(first, end)
	}
	return pages, p.Damaged(p.PagesPath(), err)
}

// Each calls visit on the part's conversations in order.
func (p *PartReader) Each(ctx context.Context, visit func(*Conversation) error) error {
	list, err := p.List()
	if err != nil {
		return err
	}
	var loader Loader
	for _, s := range list {
		loaded, err := loader.Load(s)
		if err != nil {
			return err
		}
		if err := cmp.Or(ctx.Err(), visit(loaded)); err != nil {
			return err
		}
	}
	return nil
}
