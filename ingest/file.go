package ingest

import (
	"archive/zip"
	"bytes"
	"io"
	"os"
	"sync"
)

// file is one file of the input, or one member of a zip file.
type file struct {
	input *Input
	// name is the path as the user would write it, and id the path below the input.
	name, id string
	// partition holds the columns that stand in the names of the folders below the input.
	partition []node
	// named is set if the user named this very file.
	named bool
	// The bytes are at path, in member or in copied.
	path   string
	member *zip.File
	copied stored
	// start is the offset of the file when all are laid end to end.
	start, size int64
	// skipped or problem is set for a file that is not opened at all.
	skipped string
	problem *Reject

	container string
	sighting  *sighting

	// What is learnt of the whole file, each part on first need.
	learntHead      lazy[*head]
	learntDates     lazy[dateEvidence]
	learntAnswering lazy[answering]
	unpackedCopy    lazy[spooled]
}

type lazy[T any] struct {
	once  sync.Once
	value T
}

func (l *lazy[T]) get(learn func() T) T {
	l.once.Do(func() { l.value = learn() })
	return l.value
}

func (f *file) head() *head { return f.learntHead.get(f.learnHead) }

func (f *file) dates() dateEvidence { return f.learntDates.get(f.learnDates) }

func (f *file) answering() answering { return f.learntAnswering.get(f.learnAnswering) }

// weight is the file's share of Input.Size. It is never zero, so every file falls to some shard.
func (f *file) weight() int64 { return max(f.size, 1) }

// stored is bytes that can be read at any offset.
type stored interface {
	io.ReaderAt
	Size() int64
}

// openStored opens a file that is not in a zip file. Bytes appended since Open are not seen,
// so every pass reads the same input.
func (f *file) openStored() (stored, io.Closer, error) {
	if f.copied != nil {
		return f.copied, io.NopCloser(nil), nil
	}
	opened, err := os.Open(f.path)
	if err != nil {
		return nil, nil, err
	}
	return io.NewSectionReader(opened, 0, f.size), opened, nil
}

func (f *file) startsWith(magic string) bool {
	source, closer, err := f.openStored()
	if err != nil {
		return false
	}
	defer closer.Close()
	start := make([]byte, len(magic))
	n, _ := source.ReadAt(start, 0)
	return string(start[:n]) == magic
}

// spool copies a stream to memory, or to the scratch folder if it has inMemory bytes or more.
func (in *Input) spool(stream io.Reader, inMemory int) (stored, error) {
	start, err := io.ReadAll(io.LimitReader(stream, int64(inMemory)))
	if err != nil || len(start) < inMemory {
		return bytes.NewReader(start), err
	}
	folder, err := in.scratch()
	if err != nil {
		return nil, err
	}
	copied, err := os.CreateTemp(folder, "input-")
	if err != nil {
		return nil, err
	}
	in.closeLater(copied)
	// Where an open file can be unlinked, not even a crash leaves the chat text behind.
	_ = os.Remove(copied.Name())
	size, err := io.Copy(copied, io.MultiReader(bytes.NewReader(start), stream))
	return io.NewSectionReader(copied, 0, size), err
}

func (in *Input) closeLater(closer io.Closer) {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	in.closers = append(in.closers, closer)
}

func (in *Input) scratch() (folder string, err error) {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	if in.rules.Scratch != nil {
		return in.rules.Scratch()
	}
	if in.ownScratch == "" {
		in.ownScratch, err = os.MkdirTemp("", "dogear-")
	}
	return in.ownScratch, err
}

func (in *Input) removeScratch() error {
	if in.ownScratch == "" {
		return nil
	}
	return os.RemoveAll(in.ownScratch)
}

// unpacked copies a compressed Parquet file, once, to where it can be read at any offset.
func (f *file) unpacked(content io.Reader) (stored, error) {
	result := f.unpackedCopy.get(func() spooled {
		copied, err := f.input.spool(content, 0)
		return spooled{copied, err}
	})
	return result.stored, result.err
}

type spooled struct {
	stored stored
	err    error
}
