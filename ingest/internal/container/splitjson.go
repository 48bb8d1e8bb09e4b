package container

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"dogear/ingest/internal/value"
)

// valueSplitter reads JSON that is not a record a line: an array, pretty-printed values, or an
// object that wraps the records. It steps into a large wrapper instead of holding it.
type valueSplitter struct {
	*window
	guide Guide
	// levels are the arrays and objects that it has stepped into.
	levels []level
	// lists counts the arrays at the top of the file.
	lists int32
	// indent is the white space before the current value, and mark is how the last record began.
	indent, mark string
}

type level struct {
	object bool
	among  Among
}

func (s *valueSplitter) next() (piece, bool) {
	for s.skipSeparators() {
		if value.StartsWithAny(s.rest, "]}") && (len(s.levels) > 0 || s.lists > 0) {
			s.advance(1)
			s.levels = s.levels[:max(0, len(s.levels)-1)]
			continue
		}
		p := piece{Item: Item{Line: s.line, List: s.lists}}
		if len(s.levels) == 0 && s.rest[0] == '[' {
			s.lists++
			s.stepIn(AmongRecords)
			continue
		}
		if len(s.levels) > 0 {
			current := s.levels[len(s.levels)-1]
			if p.Among = current.among; current.object && !s.readKey(&p) {
				return s.damaged(p), true
			}
		}
		if s.readValue(&p) {
			return p, s.err == nil || s.rest != "" || p.Problem == nil
		}
	}
	if len(s.levels) > 0 && s.err == nil {
		s.levels = nil
		return piece{Item: Item{Line: s.line, Problem: value.Problemf(value.InvalidJSON, "the file is cut short: a list or object is never closed")}}, true
	}
	return piece{}, false
}

// skipSeparators moves to the next value or bracket, and reports false at the end.
func (s *valueSplitter) skipSeparators() bool {
	for {
		s.peek(SniffBytes / 16)
		rest := trimFiller(s.rest)
		if gap := s.advance(len(s.rest) - len(rest)); gap != "" {
			s.indent = gap[max(0, strings.LastIndexByte(gap, '\n')):]
		}
		switch {
		case strings.HasPrefix(rest, ","):
			s.advance(1)
			s.indent = ""
		case strings.HasPrefix(rest, "//"):
			s.skipTo("\n")
		case rest != "":
			return true
		case !s.grow():
			return false
		}
	}
}

func (s *valueSplitter) stepIn(among Among) {
	s.levels = append(s.levels, level{s.advance(1) == "{", among})
	s.indent = ""
}

func (s *valueSplitter) readKey(p *piece) bool {
	start := s.peek(SniffBytes)
	if start[0] != '"' {
		return false
	}
	quoted := start[:value.ClosingQuote(start, 0)+1]
	key, err := jsontext.AppendUnquote(nil, quoted)
	rest, colon := strings.CutPrefix(value.TrimLeftSpace(start[len(quoted):]), ":")
	if rest = value.TrimLeftSpace(rest); err != nil || !colon || rest == "" {
		return false
	}
	p.key = string(key)
	if strings.HasPrefix(s.indent, "\n") {
		s.mark = s.indent + `"`
	}
	s.advance(len(start) - len(rest))
	return true
}

// readValue fills p with the next value, or steps into it and reports false. It steps into a
// wrapper that is large, or damaged, since the other records in it are still good.
func (s *valueSplitter) readValue(p *piece) bool {
	if p.key == "" && s.rest[0] == '{' {
		s.noteMark()
	}
	end, state := s.scan(PartBytes)
	if state != scanWhole && s.stepInWrapper(p, false) {
		return false
	}
	if state == scanOpen {
		end, state = s.scan(value.MaxBytes + 1)
	}
	switch {
	case state == scanWhole:
		p.text = s.advance(end)
	case state == scanBroken:
		*p = s.damaged(*p)
	case len(s.rest) <= value.MaxBytes:
		p.Problem = value.Problemf(value.InvalidJSON, "the record is cut short")
		s.skipRecord()
	case s.stepInWrapper(p, true):
		return false
	default:
		p.Problem = OverLimit()
		s.skipRecord()
	}
	return true
}

// scan looks for the end of the value in its first limit bytes, however many have been read.
func (s *valueSplitter) scan(limit int) (int, scanState) {
	for {
		end, state := scanValue(s.rest[:min(len(s.rest), limit)])
		if state != scanOpen || len(s.rest) >= limit || !s.grow() {
			return end, state
		}
	}
}

// stepInWrapper steps into a value if it holds records. Once the value has passed the limit (forced),
// it also steps into one in which no chat has been seen yet.
func (s *valueSplitter) stepInWrapper(p *piece, forced bool) bool {
	const deepest = 6
	var b value.Builder
	start := b.ParseStart(s.peek(PartBytes))
	if !start.IsContainer() || len(s.levels) > deepest {
		return false
	}
	start.Name = b.Name(p.key)
	switch wraps, keyed := s.guide.Wraps(start, forced && (len(s.levels) == 0 || p.Among == AmongOthers)); {
	case !wraps:
		return false
	case keyed:
		s.stepIn(AmongKeyed)
	case start.Is(value.Array):
		s.stepIn(AmongRecords)
	default:
		s.stepIn(AmongOthers)
	}
	return true
}

// noteMark remembers how a record begins: by its indentation if it has a line to itself, and
// otherwise by its first key.
func (s *valueSplitter) noteMark() {
	if strings.HasPrefix(s.indent, "\n") {
		if len(s.mark) != len(s.indent)+1 || !strings.HasPrefix(s.mark, s.indent) {
			s.mark = s.indent + "{"
		}
	} else if colon := strings.IndexByte(s.rest[:min(len(s.rest), 64)], ':'); colon > 0 {
		s.mark = s.rest[:colon+1]
	}
}

func (s *valueSplitter) damaged(p piece) piece {
	p.Problem = value.Problemf(value.InvalidJSON, "a quote, bracket or comma is missing or out of place in this record")
	if !s.skipRecord() {
		p.Problem.Detail += "; no later record could be found"
	}
	return p
}

// skipRecord gives up on the current record, and reports whether another was found.
func (s *valueSplitter) skipRecord() bool {
	s.advance(1)
	s.resume()
	if s.rest == "" {
		s.levels = nil
	}
	return s.rest != ""
}

func (s *valueSplitter) resume() { s.skipTo(s.mark) }

type scanState uint8

const (
	scanWhole scanState = iota
	scanOpen
	scanBroken
)

// scanValue finds the end of the value that s starts with. It checks only enough to notice soon
// that a quote or a bracket is missing, which would otherwise swallow the records that follow.
func scanValue(s string) (end int, state scanState) {
	if !value.StartsWithAny(s, `{["`) {
		if end = strings.IndexAny(s, ",]}\r\n"); end < 0 {
			return 0, scanOpen
		}
		return max(end, 1), scanWhole
	}
	// objects has a bit for each of the innermost 64 open containers, set for an object.
	var objects uint64
	var last byte
	for i, depth := 0, 0; i < len(s); i++ {
		c := s[i]
		switch {
		case c <= ' ':
			continue
		case last == '"' && c != ',' && c != ':' && c != '}' && c != ']':
			return i, scanBroken
		case c == '"':
			if i = value.ClosingQuote(s, i); i < 0 {
				return 0, scanOpen
			}
		case c == '{' || c == '[':
			if objects&1 == 1 && last != ':' {
				return i, scanBroken
			}
			objects, depth = objects<<1|uint64(c>>5&1), depth+1
		case c == '}' || c == ']':
			if c == ']' && objects&1 == 1 {
				return i, scanBroken
			}
			objects, depth = objects>>1, depth-1
		}
		if last = c; depth == 0 {
			return i + 1, scanWhole
		}
	}
	return 0, scanOpen
}
