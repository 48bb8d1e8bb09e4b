package export

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
)

// Archive reads an archive. It is safe for concurrent use, and each call sees the latest commit.
type Archive struct {
	dir      string
	decoders sync.Pool

	mu     sync.Mutex
	latest *View
}

// View is one committed state of an archive.
type View struct {
	// Manifest must not be changed.
	Manifest *Manifest
	dir      string
	parts    []*partReader
	users    atomic.Int32
	// seen is the manifest file as it was before it was read.
	seen os.FileInfo
}

// Open opens the archive in dir. It needs no right to write there.
func Open(dir string) (*Archive, error) {
	a := &Archive{dir: dir}
	view, err := a.acquire(false)
	if err != nil {
		return nil, err
	}
	view.Close()
	return a, nil
}

// Close closes the archive's files, once the calls under way have ended.
func (a *Archive) Close() error {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.latest != nil {
		a.latest.Close()
		a.latest = nil
	}
	return nil
}

// acquire returns the latest view, which the caller closes. Unless told to reread, it takes a
// manifest file that looks unchanged to be so.
func (a *Archive) acquire(reread bool) (*View, error) {
	seen, err := os.Stat(filepath.Join(a.dir, manifestFile))
	a.mu.Lock()
	defer a.mu.Unlock()
	if reread || err != nil || a.latest == nil || !unchanged(seen, a.latest.seen) {
		m, err := readManifest(a.dir)
		if err != nil {
			return nil, err
		}
		a.replaceView(m, seen)
	}
	a.latest.users.Add(1)
	return a.latest, nil
}

func unchanged(a, b os.FileInfo) bool {
	return b != nil && os.SameFile(a, b) && a.ModTime().Equal(b.ModTime()) && a.Size() == b.Size()
}

// replaceView makes m the latest view, keeping the readers of the parts that stay.
func (a *Archive) replaceView(m *Manifest, seen os.FileInfo) {
	view := &View{Manifest: m, dir: a.dir, seen: seen}
	view.users.Add(1)
	open := map[Part]*partReader{}
	if a.latest != nil {
		defer a.latest.Close()
		for _, p := range a.latest.parts {
			open[p.Part] = p
		}
	}
	for _, part := range m.Parts {
		p := open[part]
		if p == nil {
			p = newPartReader(a.dir, m, part, &a.decoders)
		}
		p.users.Add(1)
		view.parts = append(view.parts, p)
	}
	a.latest = view
}

// Close gives the view up.
func (v *View) Close() {
	if v.users.Add(-1) == 0 {
		for _, p := range v.parts {
			p.release()
		}
	}
}

// reading calls read on the latest view, and again if it failed while a commit took its files away.
func reading[T any](a *Archive, read func(*View) (T, error)) (result T, err error) {
	failed := ""
	for {
		view, openErr := a.acquire(failed != "")
		if openErr != nil {
			return result, openErr
		}
		if view.Manifest.Checksum == failed {
			view.Close()
			_ = a.Close() // what failed to open gets another try in the next call
			return result, err
		}
		result, err = read(view)
		view.Close()
		if _, isDamage := errors.AsType[*DamageError](err); !isDamage {
			return result, err
		}
		failed = view.Manifest.Checksum
	}
}

// View returns the latest state with its files open, so that it stays whole through later commits.
func (a *Archive) View() (*View, error) {
	return reading(a, func(v *View) (*View, error) {
		for _, p := range v.parts {
			if err := p.pin(); err != nil {
				return nil, err
			}
		}
		v.users.Add(1)
		return v, nil
	})
}

// OpenView returns the View of an archive that is needed for nothing else.
func OpenView(dir string) (*View, error) {
	a := &Archive{dir: dir}
	defer a.Close()
	return a.View()
}

// openLazily returns the latest state without opening its files, for a caller that holds the lock
// or expects damage.
func openLazily(dir string) (*View, error) {
	a := &Archive{dir: dir}
	defer a.Close()
	return a.acquire(true)
}

// Revision changes with each commit.
func (a *Archive) Revision() (string, error) {
	return reading(a, func(v *View) (string, error) { return v.Manifest.Checksum, nil })
}

// finding calls read with a conversation's card. One damaged catalog hides no conversation of another.
func finding[T any](a *Archive, id string, read func(*partReader, card) (T, error)) (T, error) {
	key := KeyOf(id)
	return reading(a, func(v *View) (none T, failure error) {
		for _, p := range v.parts {
			cards, err := p.find(key)
			if err != nil {
				failure = err
			} else if len(cards) > 0 && cards[0].kind == conversationCard {
				return read(p, cards[0])
			}
		}
		if failure != nil {
			return none, failure
		}
		return none, v.unknown(id)
	})
}

// unknown explains what the archive has instead of id.
func (v *View) unknown(id string) error {
	const examples = 5
	var ids []string
	if history, _ := v.HistoryWith(id); history != "" {
		return fmt.Errorf("%w %q in %s: that is a ticket in the history %q", ErrUnknownConversation, id, v.dir, history)
	}
	if len(v.parts) > 0 {
		list, _ := v.parts[0].inOrder()
		for _, s := range list[:min(examples, len(list))] {
			if line, err := s.line(); err == nil {
				ids = append(ids, strconv.Quote(line.ConversationID))
			}
		}
	}
	if len(ids) == 0 {
		return fmt.Errorf("%w %q in %s, which is empty", ErrUnknownConversation, id, v.dir)
	}
	return fmt.Errorf("%w %q in %s; it has %d, such as %s (dogear bookmarks lists them all)",
		ErrUnknownConversation, id, v.dir, v.Manifest.Totals().Conversations, strings.Join(ids, ", "))
}

// Bookmarks returns the bookmarks of a conversation.
func (a *Archive) Bookmarks(id string) (Line, error) {
	return finding(a, id, (*partReader).line)
}

// Conversation returns every page of a conversation.
func (a *Archive) Conversation(id string) ([]Page, error) {
	return finding(a, id, func(p *partReader, c card) ([]Page, error) { return p.pages(c, 0, int(c.pages), nil) })
}

// Pages returns the pages with the given numbers, in that order.
func (a *Archive) Pages(id string, numbers []int) ([]Page, error) {
	return finding(a, id, func(p *partReader, c card) ([]Page, error) {
		byNumber, ahead := map[int]Page{}, new(cursor)
		if len(numbers) == 1 {
			ahead = nil
		}
		for _, n := range slices.Sorted(slices.Values(numbers)) {
			if n < 1 || n > int(c.pages) {
				return nil, fmt.Errorf("%w p%d in conversation %q, which has p1 to p%d", ErrUnknownPage, n, id, c.pages)
			}
			read, err := p.pages(c, n-1, n, ahead)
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
	})
}
