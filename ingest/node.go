package ingest

import (
	"iter"
	"strconv"
	"strings"
	"unsafe"

	"github.com/go-json-experiment/json/jsontext"
)

// node is one value of a record, from any container. A record is a flat list of nodes in
// document order, so reading one allocates nothing: a node's descendants follow it directly.
// The methods take nil for a value that is absent.
type node struct {
	// text is a scalar's value, or the source of an object or array that came from JSON.
	text string
	name *name
	// size counts this node and its descendants.
	size int32
	kind kind
}

type kind uint8

const (
	kindNull kind = iota
	kindBool
	kindNumber
	// kindInstant is a Parquet time, as decimal microseconds since 1970.
	kindInstant
	kindString
	// kindCell is a CSV cell, which may stand for a string, a number or a boolean.
	kindCell
	kindObject
	kindArray
)

func (n *node) is(k kind) bool { return n != nil && n.kind == k }

func (n *node) isString() bool { return n != nil && (n.kind == kindString || n.kind == kindCell) }

func (n *node) isContainer() bool { return n != nil && n.kind >= kindObject }

// blank reports a value that is absent, null or empty.
func (n *node) blank() bool {
	return n == nil || n.kind == kindNull || n.size == 1 && (n.kind >= kindObject || n.text == "")
}

// tree gives n and its descendants.
func (n *node) tree() []node { return unsafe.Slice(n, n.size) }

// children yields an object's members or an array's elements.
func (n *node) children() iter.Seq[*node] {
	return func(yield func(*node) bool) {
		if n == nil {
			return
		}
		tree := n.tree()
		for i := 1; i < len(tree); i += int(tree[i].size) {
			if !yield(&tree[i]) {
				return
			}
		}
	}
}

func (n *node) count() int {
	count := 0
	for range n.children() {
		count++
	}
	return count
}

// at gives the child at index.
func (n *node) at(index int) *node {
	for child := range n.children() {
		if index == 0 {
			return child
		}
		index--
	}
	return nil
}

// member gives the first member that is not blank and has one of the folded names.
func (n *node) member(folded ...string) *node {
	for _, want := range folded {
		for child := range n.children() {
			if child.name.folded == want && !child.blank() {
				return child
			}
		}
	}
	return nil
}

// scalar looks through the wrappers of MongoDB's exports, such as {"$oid": "..."}.
func (n *node) scalar() *node {
	for n.is(kindObject) && n.size > 1 && strings.HasPrefix(n.at(0).name.text, "$") {
		n = n.at(0)
	}
	return n
}

// str gives a scalar's text, and "" for anything else.
func (n *node) str() string {
	if n == nil || n.kind >= kindObject {
		return ""
	}
	return n.text
}

// appendJSON writes n compactly. Null members are left out, because Parquet gives every
// object the members of all the others, and encoded binary data is left out too.
func (n *node) appendJSON(dst []byte) []byte {
	switch n.kind {
	case kindNull:
		return append(dst, "null"...)
	case kindString, kindCell:
		if isEncodedData(n.text) || n.name.folded == "encryptedcontent" {
			return append(dst, `"[data]"`...)
		}
		dst, _ = jsontext.AppendQuote(dst, n.text) // Records are checked for UTF-8 before this.
		return dst
	case kindArray:
		return append(n.appendChildren(append(dst, '[')), ']')
	case kindObject:
		return append(n.appendChildren(append(dst, '{')), '}')
	}
	return append(dst, n.text...)
}

func (n *node) appendChildren(dst []byte) []byte {
	start := len(dst)
	for child := range n.children() {
		if n.kind == kindObject && child.kind == kindNull && n.text == "" {
			continue
		}
		if len(dst) > start {
			dst = append(dst, ',')
		}
		if n.kind == kindObject {
			dst, _ = jsontext.AppendQuote(dst, child.name.text)
			dst = append(dst, ':')
		}
		dst = child.appendJSON(dst)
	}
	return dst
}

// isEncodedData reports a long run of base64, bare or in a data URL.
func isEncodedData(s string) bool {
	const least = 4096
	if len(s) < least {
		return false
	}
	if strings.HasPrefix(s, "data:") {
		_, s, _ = strings.Cut(s, ";base64,")
	}
	return s != "" && !strings.ContainsFunc(s, func(r rune) bool {
		return r > 'z' || !isDigit(byte(r)) && !isLetter(byte(r)) && r != '+' && r != '/' && r != '='
	})
}

// fieldPath is a dotted path from the command line.
type fieldPath []pathStep

type pathStep struct {
	text, folded string
	// rest is this step and all later ones, folded: a table may have a column "author.name".
	rest  string
	index int // -1 unless the step is a number
}

func parsePath(dotted string) fieldPath {
	steps := strings.FieldsFunc(strings.TrimPrefix(dotted, "$."), func(r rune) bool { return r == '.' || r == '[' || r == ']' })
	var path fieldPath
	for i, step := range steps {
		index, err := strconv.Atoi(step)
		if err != nil {
			index = -1
		}
		path = append(path, pathStep{step, fold(step), fold(strings.Join(steps[i:], "")), index})
	}
	return path
}

// follow gives the value at path below n, looking inside strings that hold JSON.
// A path that meets null ends there.
func (b *builder) follow(n *node, path fieldPath) *node {
	for i, step := range path {
		if i > 0 && n.blank() {
			break
		}
		n, _ = b.unpack(n)
		if flat := n.named("", step.rest); flat != nil && i < len(path)-1 {
			return flat
		}
		if n.is(kindArray) {
			n = n.at(step.index)
		} else {
			n = n.named(step.text, step.folded)
		}
	}
	return n
}

// named gives the member called exactly text, or else the first one spelled like it.
func (n *node) named(text, folded string) *node {
	var alike *node
	for child := range n.children() {
		if text != "" && child.name.text == text {
			return child
		}
		if alike == nil && folded != "" && child.name.folded == folded {
			alike = child
		}
	}
	return alike
}

// asString views bytes that will never change again as a string.
func asString(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// asBytes views a string as bytes, for a callee that only reads them.
func asBytes(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

// offsetIn gives where part begins in whole, and false unless it is a slice of whole.
func offsetIn(whole, part string) (int, bool) {
	offset := uintptr(unsafe.Pointer(unsafe.StringData(part))) - uintptr(unsafe.Pointer(unsafe.StringData(whole)))
	return int(offset), offset < uintptr(len(whole))
}

func isDigit(c byte) bool { return c-'0' < 10 }

func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\r' || c == '\t' }

func trimLeftSpace(s string) string {
	for s != "" && isSpace(s[0]) {
		s = s[1:]
	}
	return s
}
