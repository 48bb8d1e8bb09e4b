package export

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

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

// Access says how to write to an archive. The zero value is ready to use.
type Access struct {
	// Create begins an empty, unfinished archive where the folder is missing or empty.
	Create bool
	// Wait is how long to wait for another writer.
	Wait time.Duration
	// Before, if set, is told of each change to a file before it is made, and stops it by returning an error.
	Before func(operation string, paths ...string) error
}

// Lock takes the right to write to the archive in dir, and clears away what an interrupted writer left.
func Lock(ctx context.Context, dir string, access Access) (*Writer, error) {
	w := &Writer{dir: dir, fs: disk.FS{Before: access.Before}, madeDir: !exists(dir)}
	w.Scratch = sync.OnceValues(func() (string, error) {
		staging := filepath.Join(dir, stagingDir)
		return staging, w.fs.MkdirAll(staging)
	})
	if err := w.checkFolder(access.Create); err != nil {
		return nil, err
	}
	if err := w.takeLock(ctx, access.Wait); err != nil {
		return nil, fmt.Errorf("cannot write to %s: %w", dir, err)
	}
	if err := w.begin(); err != nil {
		return nil, errors.Join(err, w.lock.Close())
	}
	return w, nil
}

func (w *Writer) checkFolder(create bool) error {
	if create && (w.madeDir || blank(w.dir)) {
		return checkLocal(w.dir)
	}
	_, err := readManifest(w.dir)
	if create && errors.Is(err, ErrNotArchive) {
		return fmt.Errorf("%s is %w, and not an empty folder; name a new folder with -o", w.dir, ErrNotArchive)
	}
	return err
}

// takeLock begins afresh with each try, since a writer that fails removes the folder that it made.
func (w *Writer) takeLock(ctx context.Context, wait time.Duration) error {
	const pause = 50 * time.Millisecond
	for deadline := time.Now().Add(wait); ; {
		if err := w.fs.MkdirAll(w.dir); err != nil {
			return err
		}
		w.lock = flock.New(filepath.Join(w.dir, lockFile), flock.SetPermissions(0o666))
		if locked, err := w.lock.TryLock(); err != nil || locked {
			return err
		}
		if !time.Now().Before(deadline) {
			return fmt.Errorf("%w; try again when that has ended, or wait for it with --wait-lock", ErrLocked)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
		}
	}
}

// blank reports whether dir holds nothing but what a writer leaves before its first commit.
func blank(dir string) bool {
	entries, err := os.ReadDir(dir)
	return err == nil && !slices.ContainsFunc(entries, func(e fs.DirEntry) bool {
		info, err := e.Info()
		return (e.Name() != lockFile || err != nil || info.Size() > 0) && e.Name() != manifestFile+disk.TempSuffix
	})
}

func (w *Writer) begin() (err error) {
	if w.fresh = blank(w.dir); w.fresh {
		return w.publish(emptyManifest())
	}
	if w.manifest, err = readManifest(w.dir); err != nil {
		return err
	}
	return w.tidy()
}

func emptyManifest() *Manifest { return &Manifest{Format: formatName, Version: FormatVersion} }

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
	err = cmp.Or(w.fs.RemoveAll(filepath.Join(w.dir, stagingDir)), w.publish(emptyManifest()))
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
