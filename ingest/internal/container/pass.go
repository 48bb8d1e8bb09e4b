package container

import (
	"compress/bzip2"
	"io"
	"iter"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"dogear/ingest/internal/value"
)

const (
	zipMagic      = "PK\x03\x04"
	parquetMagic  = "PAR1"
	byteOrderMark = "\uFEFF"
	// SniffBytes is how much of a text decides its format.
	SniffBytes = 64 << 10
)

// pass is one reading of one file.
type pass struct {
	Share
	partBytes int
	origin
	yield func(Part) bool
	*window
	// source is the stored file, or nil for a member of a zip file.
	source stored
	// raw is the window on the bytes as they are stored.
	raw     *window
	closers closers
}

// Parts yields a share of the file's records in order. A file with no record yields a part that says why.
func (f *File) Parts(share Share, partBytes int) iter.Seq[Part] {
	return func(yield func(Part) bool) {
		ps := &pass{Share: share, partBytes: partBytes, origin: origin{file: f}, yield: yield}
		defer ps.closers.Close()
		if f.Skipped != "" || f.Problem != nil {
			ps.emit(Part{Skipped: f.Skipped, Problem: f.Problem})
		} else if problem := ps.open(); problem != nil {
			ps.emitOnce(Part{Problem: problem})
		} else {
			ps.read()
		}
	}
}

func (ps *pass) emit(p Part) bool {
	p.origin = ps.origin
	if p.Reached == 0 && ps.raw != nil {
		p.Reached = ps.raw.taken
	}
	return ps.yield(p)
}

// emitOnce emits news of the whole file from only one of the shards that share it.
func (ps *pass) emitOnce(p Part) {
	if ps.Turn == 0 {
		ps.emit(p)
	}
}

// open leaves the window at the start of the file's content, with its compression undone.
func (ps *pass) open() *value.Problem {
	stream, size, err := ps.openStream()
	if err != nil {
		return value.Problemf(unreadable, "%v", withoutPath(err))
	}
	ps.window = newWindow(stream, size, ps.partBytes)
	ps.raw = ps.window
	for len(ps.wrappers) < 4 {
		name, inner, err := decompress(ps.peek(8), ps.window)
		if err != nil {
			return value.Problemf(damagedFile, "%s: %v", name, err)
		}
		if inner == nil {
			break
		}
		ps.closers, ps.wrappers = append(ps.closers, inner), append(ps.wrappers, name)
		size = min(size, PartBytes) * 4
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
		return opened, int64(min(member.UncompressedSize64, PartBytes)), err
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
		ps.format = "Parquet"
		ps.readParquet()
		return
	}
	ps.decodeText()
	for value.TrimLeftSpace(ps.peek(SniffBytes)) == "" && len(ps.rest) >= SniffBytes {
		ps.advance(SniffBytes)
	}
	start := ps.peek(SniffBytes)
	split, problem := ps.chooseSplitter(start)
	switch {
	case split != nil:
		ps.split(split)
	case ps.err != nil:
		ps.emitOnce(Part{Problem: ps.damage()})
	case value.TrimLeftSpace(start) == "":
		ps.emitEmpty()
	case !ps.file.named && isVague(extensionOf(ps.file.Path)):
		ps.emitOnce(Part{Skipped: otherType})
	default:
		ps.emitOnce(Part{Problem: problem})
	}
}

// emitEmpty skips an empty file, as jobs leave them among the rest, unless it is the whole input.
func (ps *pass) emitEmpty() {
	if len(ps.file.set.Files) == 1 {
		ps.emitOnce(Part{Problem: value.Problemf(emptyFile, "it holds no records")})
	} else {
		ps.emitOnce(Part{Skipped: emptyFile})
	}
}

// decodeText makes the window UTF-8, as the byte-order mark or else --encoding says.
func (ps *pass) decodeText() {
	start, named := ps.peek(3), ps.file.set.options.Encoding
	switch {
	case strings.HasPrefix(start, byteOrderMark):
		ps.advance(len(byteOrderMark))
		return
	case named == unicode.UTF8 && !strings.HasPrefix(start, "\xff\xfe") && !strings.HasPrefix(start, "\xfe\xff"):
		return
	}
	decoded := transform.NewReader(ps.window, unicode.BOMOverride(named.NewDecoder()))
	ps.window, ps.plain, ps.converted = newWindow(decoded, int64(len(ps.rest))*2, ps.partBytes), false, true
}

func (ps *pass) chooseSplitter(start string) (splitter, *value.Problem) {
	extension := extensionOf(ps.file.Path)
	guide := ps.file.set.options.Guide
	firstLine, secondLine, _ := strings.Cut(start, "\n")
	switch {
	case value.TrimLeftSpace(start) == "":
		return nil, nil
	case isBinary(start) && !value.StartsJSON(start), value.In("parquet pq parq", extension) && !value.StartsJSON(start):
		return nil, notText(start, extension)
	case isJSONLines(start, extension, len(start) < SniffBytes):
		ps.format = "JSONL"
		return &lineSplitter{window: ps.window}, nil
	case value.StartsJSON(start) || strings.Contains(extension, "json") && (value.StartsWithAny(value.TrimLeftSpace(start), "{[/") || value.StartsJSON(secondLine)):
		ps.format = "JSON"
		return &valueSplitter{window: ps.window, guide: guide, indent: "\n", mark: "\n{"}, nil
	case extension != "log" && guide.StartsMessage(strings.TrimSpace(firstLine)):
		ps.format = "text"
		ps.newline = string(newlineOf(start))
		return messageSplitter{&lineSplitter{window: ps.window}, guide}, nil
	}
	for strings.Count(start, "\n")+strings.Count(start, "\r") < 2 && len(start) < 4*PartBytes && len(ps.peek(2*len(start))) > len(start) {
		start = ps.peek(2 * len(start)) // The header is a long one.
	}
	t, problem := findTable(start, guide)
	switch {
	case t != nil:
		ps.format, ps.table, ps.newline = "CSV", t, string(t.newline)
		ps.advance(t.start)
		return &lineSplitter{ps.window, t}, nil
	case strings.Contains(extension, "json"):
		ps.format = "JSONL"
		return &lineSplitter{window: ps.window}, nil
	}
	return nil, problem
}

// isBinary allows for a stray NUL, such as fixed-width exports leave.
func isBinary(start string) bool {
	start = start[:min(len(start), 512)]
	return strings.Count(start, "\x00")*32 > len(start)
}

func notText(start, extension string) *value.Problem {
	switch {
	case value.In("parquet pq parq", extension):
		return value.Problemf(damagedFile, "it does not start as Parquet does")
	case strings.HasPrefix(start, zipMagic), strings.HasPrefix(start, "\xfd7zXZ"), strings.HasPrefix(start, "7z"), strings.Contains(start, "\x00ustar"):
		return value.Problemf(unreadable, "this kind of packing is not read; unpack it first")
	}
	return value.Problemf(value.InvalidText, "the file is not UTF-8 text; if it is text, name its encoding, as with --encoding utf-16le")
}

// damage reports the error that ended the stream.
func (ps *pass) damage() *value.Problem {
	problem := value.Problemf(damagedFile, "%v; nothing from here on was read", withoutPath(ps.err))
	problem.Line = ps.line
	return problem
}

// Places gives how many places of the file, up to most, a Share can jump to cheaply.
func (f *File) Places(most int) int {
	if most = min(most, int(f.Size/(2*SniffBytes))); most <= 1 || f.member != nil {
		return 1
	}
	var first Part
	for first = range f.Parts(Everything(), PartBytes) {
		break
	}
	switch {
	case first.rows != nil:
		return min(most, 4) // A place inside a row group is reached only by decoding the pages before it.
	case !first.plain || first.Count() <= 2: // Every jump would have to read a giant record.
		return 1
	}
	return most
}
