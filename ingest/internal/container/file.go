// Package container finds the files of a run and cuts them into values: zip, gzip, zstd and bzip2
// around JSON, JSONL, CSV, Parquet and lines of text. It knows nothing of chat but what a Guide
// tells it. Damage costs as few records as it can, and is always reported.
package container

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"sync"

	"golang.org/x/text/encoding"

	"dogear/ingest/internal/timeparse"
	"dogear/ingest/internal/value"
)

// Options are those of ingest.Options that concern files.
type Options struct {
	Encoding encoding.Encoding
	Clock    timeparse.Clock
	Stdin    io.Reader
	Scratch  func() (string, error)
	Exclude  string
	Guide    Guide
}

// Guide answers the questions about a file's layout that depend on what chat looks like.
type Guide interface {
	// Header counts the kinds of field that a row names, and the columns up to the last that is read.
	Header(columns *value.Node) (kinds, needed int, hasText bool)
	// Wraps judges from its start whether a large value holds records, and whether they stand under their ids.
	// For a value that is too large to hold (forced), anything but a conversation will do.
	Wraps(start *value.Node, forced bool) (wraps, keyed bool)
	// StartsMessage reports a line of a text file that begins a message.
	StartsMessage(line string) bool
}

// Set is the files of one run, in a fixed order.
type Set struct {
	Files   []*File
	options Options

	// mutex guards closers, and the call of Options.Scratch.
	mutex   sync.Mutex
	closers closers
}

// Open expands folders, globs and zip files. An input that does not exist is an error.
func Open(ctx context.Context, inputs []string, o Options) (*Set, error) {
	w := &walker{set: &Set{options: o}, seen: map[string]bool{}}
	w.excluded, _ = os.Stat(o.Exclude) // An archive that does not exist yet needs no excluding.
	for _, input := range inputs {
		if err := w.addInput(ctx, input); err != nil {
			return nil, errors.Join(err, w.set.Close())
		}
	}
	separateIDs(w.set.Files)
	return w.set, nil
}

// Close releases open files and removes copies.
func (s *Set) Close() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.closers.Close()
}

type closers []io.Closer

func (all *closers) Close() (err error) {
	for _, closer := range *all {
		err = errors.Join(err, closer.Close())
	}
	*all = nil
	return err
}

func (s *Set) closeLater(closer io.Closer) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.closers = append(s.closers, closer)
}

// File is one file of the input, or one member of a zip file.
type File struct {
	// Path is as the user would write it, and ID is the path below the input.
	Path, ID string
	// Size counts the stored bytes.
	Size int64
	// Skipped or Problem is set for a file that is not opened at all.
	Skipped string
	Problem *value.Problem

	set *Set
	// named is set if the user named this very file.
	named bool
	// The bytes are on disk, in member or in copied.
	onDisk string
	member *zip.File
	copied stored

	// unpacked is the copy of a compressed Parquet file, which must be read at any offset.
	unpackOnce sync.Once
	unpacked   stored
	unpackErr  error
}

// Weight is the file's share of the input. It is never zero, so every file falls to some shard.
func (f *File) Weight() int64 { return max(f.Size, 1) }

// stored is bytes that can be read at any offset.
type stored interface {
	io.ReaderAt
	Size() int64
}

// openStored opens a file that is not in a zip file. Bytes appended since Open are not seen,
// so every pass reads the same input.
func (f *File) openStored() (stored, io.Closer, error) {
	if f.copied != nil {
		return f.copied, io.NopCloser(nil), nil
	}
	opened, err := os.Open(f.onDisk)
	if err != nil {
		return nil, nil, err
	}
	return io.NewSectionReader(opened, 0, f.Size), opened, nil
}

func (f *File) isZip() bool {
	source, closer, err := f.openStored()
	if err != nil {
		return false
	}
	defer closer.Close()
	return newWindow(io.NewSectionReader(source, 0, 4), 4, 4).peek(4) == zipMagic
}

// spool copies a stream to memory, or to the scratch folder if it has inMemory bytes or more.
func (s *Set) spool(stream io.Reader, inMemory int) (stored, error) {
	start, err := io.ReadAll(io.LimitReader(stream, int64(inMemory)))
	if err != nil || len(start) < inMemory {
		return bytes.NewReader(start), err
	}
	var folder string
	if s.options.Scratch != nil {
		s.mutex.Lock()
		folder, err = s.options.Scratch()
		if s.mutex.Unlock(); err != nil {
			return nil, err
		}
	}
	copied, err := os.CreateTemp(folder, "dogear-input-")
	if err != nil {
		return nil, err
	}
	s.closeLater(temporary{copied})
	// Where an open file can be unlinked, not even a crash leaves the chat text behind.
	_ = os.Remove(copied.Name())
	size, err := io.Copy(copied, io.MultiReader(bytes.NewReader(start), stream))
	return io.NewSectionReader(copied, 0, size), err
}

// temporary removes its file on Close, for systems that cannot unlink an open file.
type temporary struct{ *os.File }

func (t temporary) Close() error { return errors.Join(t.File.Close(), os.RemoveAll(t.Name())) }
