package container

import (
	"io"
	"strings"

	"dogear/ingest/internal/value"
)

// splitter cuts a text into records without parsing them.
type splitter interface {
	// next gives the next record, or false at the end. It drops one that a read error cut short.
	next() (piece, bool)
	// resume moves from the middle of a record to the start of the next.
	resume()
}

// split emits the pass's share of the records.
func (ps *pass) split(s splitter) {
	var current Part
	ps.jump(s)
	var count int64
	for ; !ps.plain || ps.offset < ps.To; count++ {
		offset := ps.offset
		next, ok := s.next()
		if !ok {
			break
		}
		if ps.plain && offset < ps.From || !ps.plain && ps.Turns > 1 && count%ps.Turns != ps.Turn {
			continue
		}
		if current.Size >= ps.partBytes {
			if !ps.emit(current) {
				return
			}
			current.pieces, current.Size = make([]piece, 0, len(current.pieces)*9/8), 0
		}
		current.pieces = append(current.pieces, next)
		current.Size += len(next.text) + pieceCost
	}
	if ps.err != nil && ps.Turn == 0 {
		current.Problem = ps.damage()
	}
	if count == 0 && current.Problem == nil && ps.rest == "" {
		ps.emitEmpty()
	} else {
		ps.emit(current)
	}
}

// pieceCost keeps a part of very short records from holding too many.
const pieceCost = 16

// jump goes straight to the share's first byte, if the share allows it.
func (ps *pass) jump(s splitter) {
	if !ps.Jump || !ps.plain || ps.From == 0 {
		return
	}
	// The first record shows the splitter what the start of one looks like.
	for first, ok := s.next(); ok && first.Among == AmongOthers; {
		first, ok = s.next()
	}
	if ps.From > ps.offset {
		ps.stream = io.NewSectionReader(ps.source, ps.From, ps.source.Size()-ps.From)
		ps.rest, ps.offset, ps.ended = "", ps.From, false
		s.resume()
	}
}

// isJSONLines reports a text whose lines are mostly whole JSON values. complete says that start is all of it.
func isJSONLines(start, extension string, complete bool) bool {
	var lines, whole int
	for line := range strings.Lines(start) {
		if !complete && !strings.HasSuffix(line, "\n") || lines == 64 {
			break
		}
		line = strings.TrimSpace(line)
		if line == "" {
			continue
		}
		// The elements of a list may have a line each, too.
		if lines++; lines == 1 && (line[0] == '[' && !strings.HasSuffix(line, "]") && value.StartsJSON(start) || line == "{") {
			return false
		}
		if value.StartsJSON(line) && value.StartsWithAny(line[len(line)-1:], "}]") {
			whole++
		}
	}
	if lines < 2 {
		return value.In("jsonl ndjson jsonlines", extension) && strings.HasPrefix(start, `{"`) && !strings.Contains(start, "}\r{")
	}
	return whole*2 >= lines && (whole > 1 || !value.In("csv tsv", extension))
}

// lineSplitter reads JSONL, or the rows of a table if it has one.
type lineSplitter struct {
	*window
	table *table
}

func (s *lineSplitter) next() (piece, bool) {
	for {
		p := piece{Item: Item{Line: s.line}}
		length, end := s.length()
		switch {
		case end == endRow:
		case len(s.rest) <= value.MaxBytes && s.grow():
			continue
		case s.rest == "" || s.err != nil:
			return piece{}, false
		case end == endInQuotes:
			p.Problem = value.Problemf(invalidRow, unclosedQuote)
		case len(s.rest) > value.MaxBytes:
			p.Problem = OverLimit()
		}
		if p.Problem != nil {
			s.resume()
			return p, true
		}
		if p.text = s.advance(length); s.table == nil {
			p.text = trimFiller(p.text)
		}
		if p.text != "" && (s.table == nil || !s.table.isBlank(p.text)) {
			return p, true
		}
	}
}

func (s *lineSplitter) length() (int, ending) {
	if s.table != nil {
		return s.table.rowLength(s.rest)
	}
	if end := strings.IndexByte(s.rest, s.newline[0]); end >= 0 {
		return end + 1, endRow
	}
	return len(s.rest), endText
}

// resume leaves an empty line, which next passes over.
func (s *lineSplitter) resume() { s.skipTo(s.newline) }

// messageSplitter reads a text file in which a message runs on until a line begins the next.
type messageSplitter struct {
	*lineSplitter
	guide Guide
}

func (s messageSplitter) next() (piece, bool) {
	p, ok := s.lineSplitter.next()
	lines := []string{p.text}
	for size := 0; ok && size < value.MaxBytes; size += len(lines[len(lines)-1]) {
		line, _, whole := strings.Cut(s.peek(SniffBytes), s.newline)
		if s.rest == "" || s.guide.StartsMessage(line) {
			break
		}
		if lines = append(lines, s.advance(len(line))); whole {
			lines = append(lines, s.advance(1))
		}
	}
	p.text = strings.Join(lines, "")
	return p, ok
}

// trimFiller drops what may stand between records: white space, the byte-order marks of files
// that were joined, and the record separator of RFC 7464.
func trimFiller(s string) string {
	for {
		switch {
		case s != "" && (s[0] <= ' ' && value.StartsWithAny(s, " \n\r\t\x1e\x1a")):
			s = s[1:]
		case strings.HasPrefix(s, byteOrderMark):
			s = s[len(byteOrderMark):]
		default:
			return s
		}
	}
}
