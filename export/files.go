package export

import (
	"bufio"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// newName returns a name that no file of any archive has had.
func newName() string {
	var name [6]byte
	_, _ = rand.Read(name[:]) // never fails
	return hex.EncodeToString(name[:])
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// openFile opens a file so that a writer can still delete it, on Windows too.
func openFile(dir, path string) (*os.File, error) {
	return os.OpenInRoot(dir, filepath.FromSlash(path))
}

func readFile(dir, path string) ([]byte, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return root.ReadFile(filepath.FromSlash(path))
}

// measure describes the bytes that fill writes, passing them on to w.
func measure(path string, w io.Writer, fill func(io.Writer) error) (File, error) {
	sum := sha256.New()
	counted := &countingWriter{Writer: io.MultiWriter(sum, w)}
	buffered := bufio.NewWriterSize(counted, 256<<10)
	if err := fill(buffered); err != nil {
		return File{}, err
	}
	err := buffered.Flush()
	return File{path, counted.n, hex.EncodeToString(sum.Sum(nil))}, err
}

type countingWriter struct {
	io.Writer
	n int64
}

func (c *countingWriter) Write(p []byte) (int, error) {
	n, err := c.Writer.Write(p)
	c.n += int64(n)
	return n, err
}

// from returns a fill that copies a file.
func from(dir, path string) func(io.Writer) error {
	return func(w io.Writer) error {
		file, err := openFile(dir, path)
		if err != nil {
			return err
		}
		defer file.Close()
		_, err = io.Copy(w, struct{ io.Reader }{file})
		return err
	}
}

// holding returns a fill that writes data.
func holding(data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

// check compares the bytes that fill writes with the manifest's record of a file in dir.
func (f File) check(dir string, fill func(io.Writer) error) error {
	got, err := measure(f.Path, io.Discard, fill)
	switch {
	case err != nil:
	case got.Size != f.Size:
		err = fmt.Errorf("it has %d bytes, not %d", got.Size, f.Size)
	case got.SHA256 != f.SHA256:
		err = errChecksum
	}
	return Damaged(dir, f.Path, err)
}

// Check compares the file of the archive in dir with its size and hash.
func (f File) Check(dir string) error { return f.check(dir, from(dir, f.Path)) }

// Read returns the file's content, checked.
func (f File) Read(dir string) ([]byte, error) {
	data, err := readFile(dir, f.Path)
	if err != nil {
		return nil, Damaged(dir, f.Path, err)
	}
	return data, f.check(dir, holding(data))
}
