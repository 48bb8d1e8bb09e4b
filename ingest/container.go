package ingest

import (
	"compress/bzip2"
	"io"
	"iter"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	zipMagic      = "PK\x03\x04"
	parquetMagic  = "PAR1"
	byteOrderMark = "\uFEFF"
	// sniffBytes is how much of a text decides its format.
	sniffBytes = 64 << 10
)

// reading says which records of a file to read, and in parts of what size.
type reading struct {
	share
	partBytes int
	sharing   sharing
}

// pass is one reading of one file.
type pass struct {
	reading
	file  *file
	yield func(part) bool
	*window
	// source is the stored file, or nil for a member of a zip file.
	source stored
	// plain is set while offsets in the window are offsets in the stored file.
	plain     bool
	converted bool
	wrappers  []string
	// raw is the window on the bytes as they are stored.
	raw     *window
	closers []io.Closer
}

// parts yields the file's records in order. A file with no record yields a part that says why.
func (f *file) parts(r reading) iter.Seq[part] {
	return func(yield func(part) bool) {
		ps := &pass{reading: r, file: f, yield: yield}
		defer ps.close()
		if f.skipped != "" || f.problem != nil {
			ps.emit(part{skipped: f.skipped, problem: f.problem})
		} else if problem := ps.open(); problem != nil {
			ps.emitOnce(part{problem: problem})
		} else {
			ps.read()
		}
	}
}

func (ps *pass) close() {
	for _, closer := range ps.closers {
		closer.Close()
	}
}

func (ps *pass) emit(p part) bool {
	p.file, p.sharing, p.converted = ps.file, ps.sharing, ps.converted
	if p.reached == 0 && ps.raw != nil {
		p.reached = ps.raw.taken
	}
	return ps.yield(p)
}

// emitOnce emits news of the whole file from only one of the shards that share it.
func (ps *pass) emitOnce(p part) {
	if ps.turn == 0 {
		ps.emit(p)
	}
}

// open leaves the window at the start of the file's content, with its compression undone.
func (ps *pass) open() *Reject {
	stream, size, err := ps.openStream()
	if err != nil {
		return rejection(unreadable, "%v", withoutPath(err))
	}
	ps.window = newWindow(stream, size, ps.partBytes)
	ps.raw = ps.window
	for len(ps.wrappers) < 4 {
		name, inner, err := decompress(ps.peek(8), ps.window)
		if err != nil {
			return rejection(damagedFile, "%s: %v", name, err)
		}
		if inner == nil {
			break
		}
		ps.closers, ps.wrappers = append(ps.closers, inner), append(ps.wrappers, name)
		size = min(size, chunkBytes) * 4
		ps.window, ps.plain = newWindow(inner, size, ps.partBytes), false
	}
	return nil
}

func (ps *pass) openStream() (stream io.Reader, size int64, err error) {
	if member := ps.file.member; member != nil {
		opened, err := member.Open()
		if err == nil {
			ps.closers, ps.wrappers = append(ps.closers, opened), []string{"zip"}
		}
		return opened, int64(min(member.UncompressedSize64, chunkBytes)), err
	}
	source, closer, err := ps.file.openStored()
	if err != nil {
		return nil, 0, err
	}
	ps.source, ps.plain, ps.closers = source, true, append(ps.closers, closer)
	return io.NewSectionReader(source, 0, source.Size()), source.Size(), nil
}

// decompress goes by a stream's first bytes, not its name. It gives nil if they are not compressed.
func decompress(start string, stream io.Reader) (string, io.ReadCloser, error) {
	switch {
	case strings.HasPrefix(start, "\x1f\x8b"):
		inner, err := gzip.NewReader(stream)
		return "gzip", inner, err
	case strings.HasPrefix(start, "\x28\xb5\x2f\xfd"), len(start) > 4 && start[0]&0xf0 == 0x50 && start[1:4] == "\x2a\x4d\x18":
		inner, err := zstd.NewReader(stream, zstd.WithDecoderConcurrency(1))
		if err != nil {
			return "zstd", nil, err
		}
		return "zstd", inner.IOReadCloser(), nil
	case strings.HasPrefix(start, "BZh") && strings.HasSuffix(start, "1AY&"):
		return "bzip2", io.NopCloser(bzip2.NewReader(stream)), nil
	}
	return "", nil, nil
}

func (ps *pass) read() {
	if strings.HasPrefix(ps.peek(4), parquetMagic) {
		ps.setContainer("Parquet")
		ps.readParquet()
		return
	}
	ps.decodeText()
	for trimLeftSpace(ps.peek(sniffBytes)) == "" && len(ps.rest) >= sniffBytes {
		ps.advance(sniffBytes)
	}
	start := ps.peek(sniffBytes)
	split, problem := ps.chooseSplitter(start)
	switch {
	case split != nil:
		ps.split(split)
	case ps.err != nil:
		ps.emitOnce(part{problem: ps.damage()})
	case trimLeftSpace(start) == "":
		ps.emitEmpty()
	case !ps.file.named && isVague(extensionOf(ps.file.name)):
		ps.emitOnce(part{skipped: otherType})
	default:
		ps.emitOnce(part{problem: problem})
	}
}

// emitEmpty skips an empty file, as jobs leave them among the rest, unless it is the whole input.
func (ps *pass) emitEmpty() {
	if len(ps.file.input.files) == 1 {
		ps.emitOnce(part{problem: rejection(emptyFile, "it holds no records")})
	} else {
		ps.emitOnce(part{skipped: emptyFile})
	}
}

// decodeText makes the window UTF-8, as the byte-order mark or else --encoding says.
func (ps *pass) decodeText() {
	start, named := ps.peek(3), ps.file.input.rules.encoding
	switch {
	case strings.HasPrefix(start, byteOrderMark):
		ps.advance(len(byteOrderMark))
		return
	case named == nil && !strings.HasPrefix(start, "\xff\xfe") && !strings.HasPrefix(start, "\xfe\xff"):
		return
	case named == nil:
		named = encoding.Nop
	}
	decoded := transform.NewReader(ps.window, unicode.BOMOverride(named.NewDecoder()))
	ps.window, ps.plain, ps.converted = newWindow(decoded, int64(len(ps.rest))*2, ps.partBytes), false, true
}

func (ps *pass) chooseSplitter(start string) (splitter, *Reject) {
	extension := extensionOf(ps.file.name)
	_, secondLine, _ := strings.Cut(start, "\n")
	switch {
	case trimLeftSpace(start) == "":
		return nil, nil
	case isBinary(start) && !startsJSON(start), hasWord("parquet pq parq", extension) && !startsJSON(start):
		return nil, notText(start, extension)
	case isJSONLines(start, extension, len(start) < sniffBytes):
		ps.setContainer("JSONL")
		return lineSplitter{ps.window}, nil
	case startsJSON(start) || strings.Contains(extension, "json") && (startsWithAny(trimLeftSpace(start), "{[/") || startsJSON(secondLine)):
		ps.setContainer("JSON")
		return newValueSplitter(ps.window, ps.file.input), nil
	}
	t, problem := findTable(start, ps.file.input.rules)
	switch {
	case t != nil:
		ps.setContainer("CSV")
		return newRowSplitter(ps.window, t), nil
	case strings.Contains(extension, "json"):
		ps.setContainer("JSONL")
		return lineSplitter{ps.window}, nil
	}
	return nil, problem
}

// isBinary allows for a stray NUL, such as fixed-width exports leave.
func isBinary(start string) bool {
	start = start[:min(len(start), 512)]
	return strings.Count(start, "\x00")*32 > len(start)
}

func notText(start, extension string) *Reject {
	switch {
	case hasWord("parquet pq parq", extension):
		return rejection(damagedFile, "it does not start as Parquet does")
	case strings.HasPrefix(start, zipMagic), strings.HasPrefix(start, "\xfd7zXZ"), strings.HasPrefix(start, "7z"), strings.Contains(start, "\x00ustar"):
		return rejection(unreadable, "this kind of packing is not read; unpack it first")
	}
	return rejection(invalidText, "the file is not UTF-8 text; if it is text, name its encoding, as with --encoding utf-16le")
}

func (ps *pass) setContainer(format string) {
	if len(ps.wrappers) > 0 {
		format += " (" + strings.Join(ps.wrappers, ", ") + ")"
	}
	ps.file.input.mutex.Lock()
	defer ps.file.input.mutex.Unlock()
	ps.file.container = format
}

// damage reports the error that ended the stream.
func (ps *pass) damage() *Reject {
	problem := rejection(damagedFile, "%v; nothing from here on was read", withoutPath(ps.err))
	problem.Place.Line = ps.line
	return problem
}
