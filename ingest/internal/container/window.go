package container

import (
	"errors"
	"io"
	"strings"

	"dogear/ingest/internal/value"
)

// window is the unread bytes of a stream. It reads into a new string each time, so the strings
// that it has handed out stay valid for as long as anyone holds them.
type window struct {
	stream io.Reader
	rest   string
	// offset and line are those of rest[0].
	offset, line int64
	newline      string
	// taken counts the bytes read from the stream, and size is a guess at them all.
	taken, size int64
	// next is the size of the next read, which grows to step.
	next, step int
	ended      bool
	// err is why the stream ended, if it ended early.
	err error
}

// newWindow reads step bytes at a time. A good guess at size saves memory on a small file.
func newWindow(stream io.Reader, size int64, step int) *window {
	return &window{stream: stream, size: size, line: 1, newline: "\n", next: int(min(size+1, int64(step))), step: step}
}

// grow reads more, at least doubling what is held, and reports false at the end of the stream.
func (w *window) grow() bool {
	if w.ended {
		return false
	}
	held := len(w.rest)
	more := held
	// A giant record is mostly the whole file, and doubling up to it would take nearly three times its size.
	if left := w.size - w.offset - int64(held); held >= 8*PartBytes && left >= 0 && left <= 16*int64(held) {
		more = int(left) + 1
	}
	var text strings.Builder
	more = max(w.next, min(more, value.MaxBytes+1-held))
	text.Grow(held + more)
	text.WriteString(w.rest)
	read, err := io.CopyN(&text, w.stream, int64(more))
	if w.taken, w.ended = w.taken+read, err != nil; !errors.Is(err, io.EOF) {
		w.err = err
	}
	w.rest, w.next = text.String(), min(w.next*4, w.step)
	return len(w.rest) > held
}

// peek gives the next n bytes, or all that are left.
func (w *window) peek(n int) string {
	for len(w.rest) < n && !w.ended {
		w.grow()
	}
	return w.rest[:min(n, len(w.rest))]
}

// advance moves past n bytes and gives them.
func (w *window) advance(n int) string {
	taken := w.rest[:n]
	w.rest, w.offset, w.line = w.rest[n:], w.offset+int64(n), w.line+int64(strings.Count(taken, w.newline))
	return taken
}

// skipTo moves to the next mark, or to the end, without holding what lies between.
func (w *window) skipTo(mark string) {
	for {
		if i := strings.Index(w.rest, mark); i >= 0 {
			w.advance(i)
			return
		}
		w.advance(max(0, len(w.rest)-len(mark)+1))
		if !w.grow() {
			w.advance(len(w.rest))
			return
		}
	}
}

// Read lets a decompressor or a decoder take over the stream.
func (w *window) Read(p []byte) (int, error) {
	switch {
	case w.rest != "":
		n := copy(p, w.rest)
		w.rest = w.rest[n:]
		return n, nil
	case w.err != nil:
		return 0, w.err
	case w.ended:
		return 0, io.EOF
	}
	n, err := w.stream.Read(p)
	w.taken += int64(n)
	return n, err
}
