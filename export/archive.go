package export

import (
	"errors"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
)

// Archive reads an archive. It is safe for concurrent use, and each call sees the latest commit.
type Archive struct {
	dir string

	mu     sync.Mutex
	latest *View
}

// View is one committed state of an archive.
type View struct {
	// These must not be changed.
	Dir      string
	Manifest *Manifest
	Parts    []*PartReader

	users atomic.Int32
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
	view := &View{Manifest: m, Dir: a.dir, seen: seen}
	view.users.Add(1)
	open := map[Part]*PartReader{}
	if a.latest != nil {
		defer a.latest.Close()
		for _, p := range a.latest.Parts {
			open[p.Part] = p
		}
	}
	for _, part := range m.Parts {
		p := open[part]
		if p == nil {
			p = newPartReader(a.dir, m, part)
		}
		p.users.Add(1)
		view.Parts = append(view.Parts, p)
	}
	a.latest = view
}

// Close gives the view up.
func (v *View) Close() {
	if v.users.Add(-1) == 0 {
		for _, p := range v.Parts {
			p.release()
		}
	}
}

// Read calls read on the latest view, and again if it failed while a commit took its files away.
func Read[T any](a *Archive, read func(*View) (T, error)) (result T, err error) {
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
	return Read(a, func(v *View) (*View, error) {
		for _, p := range v.Parts {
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

// OpenLazily returns the latest state without opening its files, for a caller that holds the lock
// or expects damage.
func OpenLazily(dir string) (*View, error) {
	a := &Archive{dir: dir}
	defer a.Close()
	return a.acquire(true)
}

// Options gives the options that the archive was last written with.
func (a *Archive) Options() (Options, error) {
	return Read(a, func(v *View) (Options, error) { return v.Manifest.Options, nil })
}

// Revision changes with each commit.
func (a *Archive) Revision() (string, error) {
	return Read(a, func(v *View) (string, error) { return v.Manifest.Checksum, nil })
}
