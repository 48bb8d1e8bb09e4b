// Package disk makes changes to files that survive a power loss. Every change goes through an FS,
// so that a test can fail any one of them.
package disk

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
)

// TempSuffix ends the name of a file that WriteFile has not finished.
const TempSuffix = ".tmp"

// Op is a kind of change.
type Op = string

// The changes that an FS makes.
const (
	Create Op = "create"
	Write  Op = "write"
	Sync   Op = "sync"
	Mkdir  Op = "mkdir"
	Rename Op = "rename"
	Link   Op = "link"
	Remove Op = "remove"
)

// FS changes the real file system. Its zero value is ready to use.
type FS struct {
	// Before, if set, is told of each change before it is made, and stops it by returning an error.
	// Rename and Link pass the old path and the new; the others pass one.
	Before func(op Op, paths ...string) error
}

func (f FS) do(op Op, change func() error, paths ...string) error {
	if f.Before != nil {
		if err := f.Before(op, paths...); err != nil {
			return &fs.PathError{Op: op, Path: paths[0], Err: err}
		}
	}
	return change()
}

// WriteFile replaces path with data, whole or not at all, and returns once that is on disk.
func (f FS) WriteFile(path string, data []byte) error {
	temp := path + TempSuffix
	err := f.Create(temp, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
	if err != nil {
		return err
	}
	if err := f.Rename(temp, path); err != nil {
		return err
	}
	return f.Sync(filepath.Dir(path))
}

// Create writes a file through fill and syncs its content. Its name is not yet durable.
func (f FS) Create(path string, fill func(io.Writer) error) error {
	return f.do(Create, func() error {
		file, err := os.Create(path)
		if err != nil {
			return err
		}
		err = f.do(Write, func() error { return fill(file) }, path)
		if err == nil {
			err = f.do(Sync, file.Sync, path)
		}
		return errors.Join(err, file.Close())
	}, path)
}

// Sync flushes a file's content, or a folder's names, to disk.
func (f FS) Sync(path string) error {
	return f.do(Sync, func() error {
		mode := os.O_RDONLY
		if runtime.GOOS == "windows" {
			// Windows syncs only through a handle that may write, and has none for folders.
			if info, err := os.Stat(path); err != nil || info.IsDir() {
				return err
			}
			mode = os.O_RDWR
		}
		file, err := os.OpenFile(path, mode, 0)
		if err != nil {
			return err
		}
		return errors.Join(file.Sync(), file.Close())
	}, path)
}

// MkdirAll makes a folder and its parents, and makes their names durable.
func (f FS) MkdirAll(path string) error {
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	parent := filepath.Dir(filepath.Clean(path))
	if err := f.MkdirAll(parent); err != nil {
		return err
	}
	if err := f.do(Mkdir, func() error { return os.MkdirAll(path, 0o777) }, path); err != nil {
		return err
	}
	return f.Sync(parent)
}

// Rename moves a file or folder. The new name is durable once its folder is synced.
func (f FS) Rename(from, to string) error {
	return f.do(Rename, func() error { return os.Rename(from, to) }, from, to)
}

// Link gives a file a second name.
func (f FS) Link(from, to string) error {
	return f.do(Link, func() error { return os.Link(from, to) }, from, to)
}

// RemoveAll deletes a file or a tree. A missing one is no error.
func (f FS) RemoveAll(path string) error {
	return f.do(Remove, func() error { return os.RemoveAll(path) }, path)
}
