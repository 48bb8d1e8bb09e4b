package ingest

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// builder makes the nodes of one record at a time, and reuses its memory for the next.
type builder struct {
	names   nameCache
	decoder jsontext.Decoder
	source  bytes.Buffer
	// trees[:used] are the record's tree and those of the JSON strings inside it.
	trees [][]node
	used  int
	open  []int32
	// packed is the string that unpack last read, and unpacked is its value.
	packed, unpacked *node
	// arena holds strings that are not in the input as they stand. It is never overwritten.
	arena     []byte
	arenaSize int
}

// nextRecord lets go of every node made so far.
func (b *builder) nextRecord() { b.used, b.packed = 0, nil }

// newTree gives an empty list of nodes, which goes to keep once it is filled.
func (b *builder) newTree() []node {
	if b.used == len(b.trees) {
		b.trees = append(b.trees, nil)
	}
	return b.trees[b.used][:0]
}

func (b *builder) keep(tree []node) *node {
	b.trees[b.used] = tree
	b.used++
	return &tree[0]
}

// room gives an empty slice with space for n bytes, which goes to intern once it is filled.
func (b *builder) room(n int) []byte {
	if cap(b.arena) < n {
		b.arenaSize = min(2*b.arenaSize+256, 32<<10)
		b.arena = make([]byte, 0, max(n, b.arenaSize))
	}
	return b.arena
}

func (b *builder) intern(filled []byte) string {
	b.arena = filled[len(filled):]
	return asString(filled)
}

var (
	errTooDeep = errors.New("too deep")
	errTooMany = errors.New("too many values")
)

// parseJSON reads the first value of src, which is valid UTF-8, and returns what follows it.
func (b *builder) parseJSON(src string) (value *node, rest string, problem *Reject) {
	tree, end, err := b.decode(src)
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok && !errors.Is(err, io.ErrUnexpectedEOF) {
		strict := strictJSON(src)
		if tree, end, err = b.decode(strict); err != nil {
			return nil, "", rejection(invalidJSON, "the syntax breaks at byte %d of the record", syntax.ByteOffset+1)
		}
		src = strict
	}
	switch {
	case errors.Is(err, errTooDeep):
		return nil, "", rejection("nested too deeply", "the limit is %d levels", maxDepth)
	case errors.Is(err, errTooMany):
		return nil, "", rejection(tooLarge, "the limit is %d values a record; write one message a row", maxRecordValues)
	case err != nil:
		return nil, "", rejection(invalidJSON, "the record is cut short")
	}
	return b.keep(tree), src[end:], nil
}

// parseStart reads as much of a value as src holds, as though it ended there.
func (b *builder) parseStart(src string) *node {
	tree, _, _ := b.decode(src)
	if len(tree) == 0 {
		return nil
	}
	for _, i := range b.open {
		tree[i].size = int32(len(tree)) - i
	}
	return b.keep(tree)
}

// unpack gives the value inside a string that holds a JSON list or object, as warehouses and
// spreadsheets store them. It gives any other node back as it is.
func (b *builder) unpack(n *node) (*node, *Reject) {
	if !n.isPacked() {
		return n, nil
	}
	if n != b.packed {
		value, rest, problem := b.parseJSON(n.text)
		if problem == nil && trimLeftSpace(rest) != "" {
			problem = rejection(invalidJSON, "text follows the value")
		}
		if problem != nil {
			return n, rejection(problem.Reason, "in the field %s: %s", n.name.shown(), problem.Detail)
		}
		value.name = n.name
		b.packed, b.unpacked = n, value
	}
	return b.unpacked, nil
}

func (n *node) isPacked() bool { return n.isString() && startsJSON(n.text) }

// startsJSON tells a list or object from text such as "[10:02] hello".
func startsJSON(s string) bool {
	s = trimLeftSpace(s)
	if s == "" || s[0] != '[' && s[0] != '{' {
		return false
	}
	s = trimLeftSpace(s[1:])
	return s != "" && strings.IndexByte(`{["']}`, s[0]) >= 0
}

// decode is the one pass over a record's JSON. Half a surrogate pair becomes U+FFFD.
// Repeated names are kept, so that a repeat matters only in a field that is read.
func (b *builder) decode(src string) (tree []node, end int, err error) {
	b.source = *bytes.NewBuffer(asBytes(src))
	b.decoder.Reset(&b.source, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	b.open, tree = b.open[:0], b.newTree()
	if len(src) > chunkBytes {
		tree = slices.Grow(tree, min(strings.Count(src, `":`)+strings.Count(src, "{")+1, maxRecordValues))
	}
	key, inObject := &unnamed, false
	for {
		start := end
		if _, err := b.decoder.ReadToken(); err != nil {
			return tree, end, err
		}
		end = int(b.decoder.InputOffset())
		for src[start] <= ' ' || src[start] == ',' || src[start] == ':' {
			start++
		}
		switch token := src[start:end]; {
		case token[0] == '}' || token[0] == ']':
			inObject = b.closeLast(tree, src[end:])
		case inObject && key == &unnamed:
			key = b.names.lookUp(b.unquote(token))
			continue
		case len(tree) == maxRecordValues:
			return tree, end, errTooMany
		case token[0] == '"':
			tree = append(tree, node{b.unquote(token), key, 1, kindString})
		case token[0] != '{' && token[0] != '[':
			tree = append(tree, literal(token, key))
		case len(b.open) == maxDepth:
			return tree, end, errTooDeep
		default:
			inObject = token[0] == '{'
			b.open = append(b.open, int32(len(tree)))
			tree = append(tree, node{src[start:], key, 1, containerKind(inObject)})
		}
		if key = &unnamed; len(b.open) == 0 {
			return tree, end, nil
		}
	}
}

// closeLast ends the innermost open container before rest, and reports whether its parent is an object.
func (b *builder) closeLast(tree []node, rest string) bool {
	last := len(b.open) - 1
	n := &tree[b.open[last]]
	n.size, n.text = int32(len(tree))-b.open[last], n.text[:len(n.text)-len(rest)]
	b.open = b.open[:last]
	return last > 0 && tree[b.open[last-1]].kind == kindObject
}

func containerKind(object bool) kind {
	if object {
		return kindObject
	}
	return kindArray
}

func literal(token string, key *name) node {
	switch token[0] {
	case 'n':
		return node{"", key, 1, kindNull}
	case 't', 'f':
		return node{token, key, 1, kindBool}
	}
	return node{token, key, 1, kindNumber}
}

// unquote gives the value of a string that the decoder has checked. It copies the runs between
// simple escapes whole, where the library would check every byte again (BenchmarkRead).
func (b *builder) unquote(token string) string {
	rest := token[1 : len(token)-1]
	i := strings.IndexByte(rest, '\\')
	if i < 0 {
		return rest
	}
	text := b.room(len(token))
	for ; i >= 0; i = strings.IndexByte(rest, '\\') {
		escape := strings.IndexByte(`n"\/trbf`, rest[i+1])
		if escape < 0 {
			text, _ = jsontext.AppendUnquote(text[:0], token) // The only error left is half a surrogate pair.
			return b.intern(text)
		}
		text, rest = append(append(text, rest[:i]...), "\n\"\\/\t\r\b\f"[escape]), rest[i+2:]
	}
	return b.intern(append(text, rest...))
}
