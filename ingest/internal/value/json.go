package value

import (
	"errors"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

var (
	errTooDeep = errors.New("too deep")
	errTooMany = errors.New("too many values")
)

// Parse reads the first value of src, which is valid UTF-8, and returns what follows it.
func (b *Builder) Parse(src string) (n *Node, rest string, problem *Problem) {
	n, end, err := b.decode(src)
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok && !errors.Is(err, io.ErrUnexpectedEOF) {
		src = strictJSON(src)
		if n, end, err = b.decode(src); err != nil {
			return nil, "", Problemf(InvalidJSON, "the syntax breaks at byte %d of the record", syntax.ByteOffset+1)
		}
	}
	switch {
	case err == nil:
		return n, src[end:], nil
	case errors.Is(err, errTooDeep):
		return nil, "", Problemf("nested too deeply", "the limit is %d levels", MaxDepth)
	case errors.Is(err, errTooMany):
		return nil, "", Problemf(TooLarge, "the limit is %d values a record; write one message a row", MaxValues)
	}
	return nil, "", Problemf(InvalidJSON, "the record is cut short")
}

// ParseStart reads as much of a value as src holds, as though it ended there.
func (b *Builder) ParseStart(src string) *Node {
	n, _, _ := b.decode(src)
	return n
}

// IsPacked reports a string that starts as a JSON list or object, as warehouses and spreadsheets store them.
func (n *Node) IsPacked() bool { return n.IsString() && StartsJSON(n.Text) }

// Unpack gives the value inside a packed string. It gives any other node back as it is.
func (n *Node) Unpack() *Node {
	if !n.IsPacked() || n.first == nil && (n.broken || n.Damage() != nil) {
		return n
	}
	return n.first
}

// Damage says why a packed string cannot be unpacked.
func (n *Node) Damage() *Problem {
	if !n.IsPacked() || n.first != nil {
		return nil
	}
	inner, rest, problem := n.Name.builder.Parse(n.Text)
	if problem == nil && TrimLeftSpace(rest) != "" {
		problem = Problemf(InvalidJSON, "text follows the value")
	}
	if n.broken = problem != nil; n.broken {
		return Problemf(problem.Reason, "in the field %s: %s", n.Name.Shown(), problem.Detail)
	}
	inner.Name, n.first = n.Name, inner
	return nil
}

// StartsJSON tells a list or object from text such as "[10:02] hello".
func StartsJSON(s string) bool {
	s = TrimLeftSpace(s)
	return StartsWithAny(s, "[{") && StartsWithAny(TrimLeftSpace(s[1:]), `{["']}`)
}

// StartsWithAny reports whether the first byte of s is one of chars.
func StartsWithAny(s, chars string) bool { return s != "" && strings.IndexByte(chars, s[0]) >= 0 }

// TrimLeftSpace drops what JSON takes for white space.
func TrimLeftSpace(s string) string {
	for s != "" && (s[0] == ' ' || s[0] == '\n' || s[0] == '\r' || s[0] == '\t') {
		s = s[1:]
	}
	return s
}

// level is a container that is being filled.
type level struct {
	tail   Tail
	object bool
}

// decode is the one pass over a record's JSON. Half a surrogate pair becomes U+FFFD.
// Repeated names are kept, so that a repeat matters only in a field that is read.
func (b *Builder) decode(src string) (root *Node, end int, err error) {
	b.decoder.Reset(b.readerOf(src), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	unnamed, first, line := b.Name(""), b.made, int32(0)
	key, top, open := unnamed, b.New(Array, unnamed, ""), b.open[:0]
	at, keyed := level{tail: top.Tail()}, false
	for {
		start := end
		if _, err := b.decoder.ReadToken(); err != nil {
			return top.first, end, err
		}
		end = int(b.decoder.InputOffset())
		for ; src[start] <= ' ' || src[start] == ',' || src[start] == ':'; start++ {
			if src[start] == '\n' {
				line++
			}
		}
		switch token := src[start:end]; {
		case token[0] == '}' || token[0] == ']':
			at, open = open[len(open)-1], open[:len(open)-1]
		case at.object && !keyed:
			key, keyed = b.Name(b.unquote(token)), true
			continue
		case b.made-first > MaxValues:
			return top.first, end, errTooMany
		case token[0] == '"':
			at.tail.Add(b.New(String, key, b.unquote(token))).Line = line
		case token[0] != '{' && token[0] != '[':
			at.tail.Add(b.literal(key, token)).Line = line
		case len(open) == MaxDepth:
			return top.first, end, errTooDeep
		default:
			n := at.tail.Add(b.New(Array, key, ""))
			if n.Line, n.spelled = line, true; token[0] == '{' {
				n.Kind = Object
			}
			open, at = append(open, at), level{Tail{&n.first}, n.Kind == Object}
		}
		if key, keyed = unnamed, false; len(open) == 0 {
			b.open = open
			return top.first, end, nil
		}
	}
}

// readerOf copies a small record into a buffer, which the decoder reads fastest, and streams a large one.
func (b *Builder) readerOf(src string) io.Reader {
	if len(src) > 256<<10 {
		b.stream.Reset(src)
		return &b.stream
	}
	b.buffer.Reset()
	b.buffer.WriteString(src)
	return &b.buffer
}

func (b *Builder) literal(key *Name, token string) *Node {
	switch token[0] {
	case 'n':
		return b.New(Null, key, "")
	case 't', 'f':
		return b.New(Bool, key, token)
	}
	return b.New(Number, key, token)
}

// unquote gives the value of a string that the decoder has checked. It copies the runs between
// simple escapes whole, where the library would check every byte again (BenchmarkRead).
func (b *Builder) unquote(token string) string {
	rest := token[1 : len(token)-1]
	i := strings.IndexByte(rest, '\\')
	if i < 0 {
		return rest
	}
	text := b.scratch[:0]
	for ; i >= 0; i = strings.IndexByte(rest, '\\') {
		escape := strings.IndexByte(`n"\/trbf`, rest[i+1])
		if escape < 0 {
			b.scratch, _ = jsontext.AppendUnquote(text[:0], token) // The only error left is half a surrogate pair.
			return b.keep(b.scratch)
		}
		text, rest = append(append(text, rest[:i]...), "\n\"\\/\t\r\b\f"[escape]), rest[i+2:]
	}
	b.scratch = append(text, rest...)
	return b.keep(b.scratch)
}
