package export

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/gofrs/flock"

	"dogear/internal/disk"
)

// A Writer is the one process that may change an archive. It is safe for concurrent use.
type Writer struct {
	dir  string
	fs   disk.FS
	lock *flock.Flock
	// Scratch returns a folder inside the archive for temporary files. Close empties it.
	Scratch func() (string, error)
	// fresh is set if the writer began the archive, and madeDir if it also made its folder.
	fresh, madeDir bool

	mu       sync.Mutex // held through a commit
	manifest *Manifest
}

// Lock takes the right to write to the archive in dir, or fails at once if another process has it.
// It clears away what an interrupted writer left.
func Lock(dir string, files disk.FS) (*Writer, error) {
	if _, err := readManifest(dir); err != nil {
		return nil, err
	}
	return lock(dir, files, false)
}

// LockOrCreate is like Lock, but begins an empty, unfinished archive where dir is missing or empty.
func LockOrCreate(dir string, files disk.FS) (*Writer, error) {
	madeDir := !exists(dir)
	if !madeDir && !blank(dir) {
		w, err := Lock(dir, files)
		if errors.Is(err, ErrNotArchive) {
			err = fmt.Errorf("%s is %w, and not an empty folder; name a new folder with -o", dir, ErrNotArchive)
		}
		return w, err
	}
	if err := files.MkdirAll(dir); err != nil {
		return nil, err
	}
	return lock(dir, files, madeDir)
}

// blank reports whether dir holds nothing but what a writer leaves before its first commit.
func blank(dir string) bool {
	entries, err := os.ReadDir(dir)
	return err == nil && !slices.ContainsFunc(entries, func(e fs.DirEntry) bool {
		info, err := e.Info()
		return (e.Name() != lockFile || err != nil || info.Size() > 0) && e.Name() != manifestFile+disk.TempSuffix
	})
}

func lock(dir string, files disk.FS, madeDir bool) (*Writer, error) {
	w := &Writer{dir: dir, fs: files, madeDir: madeDir}
	w.lock = flock.New(filepath.Join(dir, lockFile), flock.SetPermissions(0o666))
	if locked, err := w.lock.TryLock(); err != nil {
		return nil, fmt.Errorf("cannot write to %s: %w", dir, err)
	} else if !locked {
		return nil, fmt.Errorf("cannot write to %s: %w; try again when that has ended", dir, ErrLocked)
	}
	w.Scratch = sync.OnceValues(func() (string, error) {
		staging := filepath.Join(dir, stagingDir)
		return staging, files.MkdirAll(staging)
	})
	if err := w.begin(); err != nil {
		return nil, errors.Join(err, w.lock.Close())
	}
	return w, nil
}

func (w *Writer) begin() (err error) {
	if w.fresh = blank(w.dir); w.fresh {
		return w.publish(&Manifest{Format: formatName, Version: FormatVersion})
	}
	if w.manifest, err = readManifest(w.dir); err != nil {
		return err
	}
	return w.tidy()
}

// Manifest returns the last commit, which must not be changed.
func (w *Writer) Manifest() *Manifest {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.manifest
}

// CacheDir is the folder for the model's replies in the archive in dir.
func CacheDir(dir string) string { return filepath.Join(dir, cacheDir) }

// Close clears away what was staged and not committed, and gives up the lock.
func (w *Writer) Close() (err error) {
	// After a failed commit, only the disk knows which manifest holds.
	if w.manifest, err = readManifest(w.dir); err == nil {
		err = w.tidy()
	}
	return errors.Join(err, w.lock.Close())
}

// Abandon is Close for a run that failed. An archive that the writer began is removed, unless it
// already holds pages or replies that were paid for.
func (w *Writer) Abandon() error {
	m, err := readManifest(w.dir)
	if err != nil || !w.fresh || len(m.Parts) > 0 || exists(CacheDir(w.dir)) {
		return w.Close()
	}
	// On a full disk, the empty manifest needs the room of what was staged.
	err = cmp.Or(w.fs.RemoveAll(filepath.Join(w.dir, stagingDir)), w.publish(&Manifest{Format: formatName, Version: FormatVersion}))
	for _, name := range append(ownedDirs(), manifestFile) {
		if err == nil {
			err = w.fs.RemoveAll(filepath.Join(w.dir, name))
		}
	}
	if err = errors.Join(err, w.lock.Close()); err != nil {
		return err
	}
	if err := os.Remove(w.lock.Path()); err != nil || !w.madeDir {
		return err
	}
	return os.Remove(w.dir)
}

// Staged is a part that is written and not yet committed.
type Staged struct {
	Part
	files []stagedFile
}

type stagedFile struct {
	File
	at string
}

func (w *Writer) stage(path string, fill func(io.Writer) error) (staged stagedFile, err error) {
	staging, err := w.Scratch()
	if err != nil {
		return staged, err
	}
	staged.at = filepath.Join(staging, newName())
	err = w.fs.Create(staged.at, func(out io.Writer) (err error) {
		staged.File, err = measure(path, out, fill)
		return err
	})
	return staged, err
}
