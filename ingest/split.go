package ingest

import (
	"io"
	"strings"
)

// splitter cuts a text into records without parsing them.
type splitter interface {
	// next gives the next record, or false at the end. It drops one that a read error cut short.
	next() (piece, bool)
	// recover moves from the middle of a record to the start of the next.
	recover()
}

// split emits the pass's share of the records.
func (ps *pass) split(s splitter) {
	var current part
	if rows, ok := s.(*rowSplitter); ok {
		current.table = rows.table
	}
	ps.jump(s)
	var count int64
	for ; !ps.plain || ps.offset < ps.to; count++ {
		offset := ps.offset
		next, ok := s.next()
		if !ok {
			break
		}
		if ps.plain && offset < ps.from || !ps.plain && ps.turns > 1 && count%ps.turns != ps.turn {
			continue
		}
		if current.size >= ps.partBytes {
			if !ps.emit(current) {
				return
			}
			current.pieces, current.size = make([]piece, 0, len(current.pieces)*9/8), 0
		}
		current.pieces = append(current.pieces, next)
		current.size += len(next.text) + pieceCost
	}
	if ps.err != nil && ps.turn == 0 {
		current.problem = ps.damage()
	}
	if count == 0 && current.problem == nil && ps.rest == "" {
		ps.emitEmpty()
	} else {
		ps.emit(current)
	}
}

// pieceCost keeps a part of very short records from holding too many.
const pieceCost = 16

// jump goes straight to the share's first byte, for a sample. Line numbers are lost on the way,
// so a shard reads through instead.
func (ps *pass) jump(s splitter) {
	if ps.turns != sampling || !ps.plain || ps.from == 0 {
		return
	}
	// The first record shows the splitter what the start of one looks like.
	for first, ok := s.next(); ok && first.among == amongOthers; {
		first, ok = s.next()
	}
	if ps.from > ps.offset {
		ps.stream = io.NewSectionReader(ps.source, ps.from, ps.source.Size()-ps.from)
		ps.rest, ps.offset, ps.ended = "", ps.from, false
		s.recover()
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
		if lines++; lines == 1 && (line[0] == '[' && !strings.HasSuffix(line, "]") && startsJSON(start) || line == "{") {
			return false
		}
		if startsJSON(line) && startsWithAny(line[len(line)-1:], "}]") {
			whole++
		}
	}
	if lines < 2 {
		return hasWord("jsonl ndjson jsonlines", extension) && strings.HasPrefix(start, `{"`) && !strings.Contains(start, "}\r{")
	}
	return whole*2 >= lines && (whole > 1 || !hasWord("csv tsv", extension))
}

// lineSplitter reads JSONL.
type lineSplitter struct{ *window }

func (s lineSplitter) next() (piece, bool) {
	for {
		line := s.line
		end := strings.IndexByte(s.rest, '\n') + 1
		switch {
		case end > 0:
		case len(s.rest) > maxRecordBytes:
			s.recover()
			return piece{line: line, problem: overLimit()}, true
		case s.grow():
			continue
		case s.rest == "" || s.err != nil:
			return piece{}, false
		default:
			end = len(s.rest)
		}
		if text := trimFiller(s.advance(end)); text != "" {
			return piece{text: text, line: line}, true
		}
	}
}

func (s lineSplitter) recover() { s.skipTo("\n") }

// trimFiller drops what may stand between records: white space, the byte-order marks of files
// that were joined, and the record separator of RFC 7464.
func trimFiller(s string) string {
	for {
		switch {
		case s != "" && (isSpace(s[0]) || s[0] == '\x1e' || s[0] == '\x1a'):
			s = s[1:]
		case strings.HasPrefix(s, byteOrderMark):
			s = s[len(byteOrderMark):]
		default:
			return s
		}
	}
}
