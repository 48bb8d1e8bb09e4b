package value

import (
	"cmp"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

var (
	errTooDeep = errors.New("too deep")
	errTooMany = errors.New("too many values")
)

// Parse reads the first value of src, and returns what follows it.
func (b *Builder) Parse(src string) (n *Node, rest string, problem *Problem) {
	n, end, err := b.decode(src, false)
	if err != nil && !utf8.ValidString(src) {
		return nil, "", Problemf(InvalidText, "the text is not UTF-8")
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok && !errors.Is(err, io.ErrUnexpectedEOF) {
		src = strictJSON(src)
		if n, end, err = b.decode(src, true); err != nil {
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
	n, _, _ := b.decode(src, true)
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

// decode has the library check the first value of src, and builds as much of it as is sound.
// If it is lenient, half a surrogate pair becomes U+FFFD. Repeated names are kept, so that a
// repeat matters only in a field that is read.
func (b *Builder) decode(src string, lenient bool) (root *Node, end int, err error) {
	b.stream.Reset(src)
	b.decoder.Reset(&b.stream, jsontext.AllowInvalidUTF8(lenient), jsontext.AllowDuplicateNames(true))
	if len(src) > 1<<20 {
		err = b.decoder.SkipValue() // It is slower, but holds no copy of the value.
	} else {
		_, err = b.decoder.ReadValue()
	}
	end = int(b.decoder.InputOffset())
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		end = min(int(syntax.ByteOffset), len(src))
	}
	root, limit := b.build(src[:end])
	return root, end, cmp.Or(limit, err)
}

// build makes the nodes of JSON that is valid as far as it goes.
func (b *Builder) build(src string) (*Node, error) {
	unnamed, first, line := b.Name(""), b.made, int32(0)
	key, top := unnamed, b.New(Array, unnamed, "")
	at, keyed := level{tail: top.Tail()}, false
	b.open = b.open[:0]
	escape := nextEscape(src, 0)
	for i := 0; i < len(src); i++ {
		var n *Node
		switch c := src[i]; c {
		case '\n':
			line++
			continue
		case ' ', ',', ':', '\t', '\r':
			continue
		case '}', ']':
			at, b.open = b.open[len(b.open)-1], b.open[:len(b.open)-1]
			continue
		case '"':
			end := i + 1 + strings.IndexByte(src[i+1:], '"')
			if end == i {
				return top.first, nil
			}
			text := src[i+1 : end]
			if escape < end {
				if end = ClosingQuote(src, i); end < 0 {
					return top.first, nil
				}
				text, escape = b.unquote(src[i:end+1]), nextEscape(src, end)
			}
			if i = end; at.object && !keyed {
				key, keyed = b.Name(text), true
				continue
			}
			n = b.New(String, key, text)
		case '{':
			n = b.New(Object, key, "")
		case '[':
			n = b.New(Array, key, "")
		default:
			start := i
			for i+1 < len(src) && src[i+1] > ' ' && src[i+1] != ',' && src[i+1]|0x20 != '}' {
				i++
			}
			n = b.literal(key, src[start:i+1])
		}
		at.tail.Add(n).Line, key, keyed = line, unnamed, false
		if n.Kind >= Object {
			b.open, at, n.spelled = append(b.open, at), level{Tail{&n.first}, n.Kind == Object}, true
		}
		if len(b.open) > MaxDepth {
			return top.first, errTooDeep
		} else if b.made-first > MaxValues {
			return top.first, errTooMany
		}
	}
	return top.first, nil
}

// nextEscape gives the index of the first backslash from an offset on, or else the length.
func nextEscape(src string, from int) int {
	if i := strings.IndexByte(src[from:], '\\'); i >= 0 {
		return from + i
	}
	return len(src)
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
	text, rest := b.scratch[:0], token[1:len(token)-1]
	for i := strings.IndexByte(rest, '\\'); i >= 0; i = strings.IndexByte(rest, '\\') {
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

// ClosingQuote gives the index of the quote that ends the string opened at open, or -1.
func ClosingQuote(s string, open int) int {
	for i := open; ; {
		next := strings.IndexByte(s[i+1:], s[open])
		if next < 0 {
			return -1
		}
		i += next + 1
		escapes := 0
		for s[i-1-escapes] == '\\' {
			escapes++
		}
		if escapes%2 == 0 {
			return i
		}
	}
}
