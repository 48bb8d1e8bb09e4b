package value

import (
	"encoding/hex"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// The limits on one record. They are far above real use, and keep memory bounded on any input.
const (
	MaxBytes  = 256 << 20
	MaxValues = 16 << 20
	MaxDepth  = 200
)

// dataMark stands for bytes that are not text.
const dataMark = "[data]"

// Builder makes the nodes of one record at a time, and reuses their memory for the next.
// It and its nodes are for one goroutine. The strings in the nodes stay valid for good.
type Builder struct {
	blocks []*[256]Node
	made   int
	recent [256]*Name
	names  map[string]*Name
	// arena holds strings that are not in the input as they stand.
	arena   strings.Builder
	decoder jsontext.Decoder
	stream  strings.Reader
	open    []level
	scratch []byte
}

// Reset lets go of every node made so far.
func (b *Builder) Reset() { b.made = 0 }

// New makes a node, which Tail.Add may then put into a container.
func (b *Builder) New(kind Kind, name *Name, text string) *Node {
	if b.made>>8 == len(b.blocks) {
		b.blocks = append(b.blocks, new([256]Node))
	}
	n := &b.blocks[b.made>>8][uint8(b.made)]
	b.made++
	n.Text, n.Name, n.first, n.next = text, name, nil, nil // Copying a whole Node is slower (BenchmarkRead).
	n.Line, n.Kind, n.Used, n.spelled, n.broken = 0, kind, false, false, false
	return n
}

// Bytes makes a string of a copy of text, or a Binary if that is not UTF-8.
func (b *Builder) Bytes(name *Name, text []byte) *Node {
	switch {
	case utf8.Valid(text):
		return b.New(String, name, b.keep(text))
	case len(text) <= 64:
		return b.New(Binary, name, hex.EncodeToString(text))
	}
	return b.New(Binary, name, dataMark)
}

// Undouble gives the text of a quoted cell, in which each quote stands twice. With strings.ReplaceAll,
// a table of lists would take 45% longer to parse.
func (b *Builder) Undouble(cell string) string {
	i := strings.IndexByte(cell, '"')
	if i < 0 {
		return cell
	}
	text := b.scratch[:0]
	for ; i >= 0 && i+1 < len(cell); i = strings.IndexByte(cell, '"') {
		text, cell = append(text, cell[:i+1]...), cell[i+2:]
	}
	b.scratch = append(text, cell...)
	return b.keep(b.scratch)
}

// keep copies text into the arena.
func (b *Builder) keep(text []byte) string {
	if b.arena.Cap()-b.arena.Len() < len(text) {
		size := max(len(text), min(2*b.arena.Cap()+256, 32<<10))
		b.arena.Reset()
		b.arena.Grow(size)
	}
	b.arena.Write(text)
	return b.arena.String()[b.arena.Len()-len(text):]
}

// Name gives the Name spelled text. The name of an array's elements, and of a record, is empty.
func (b *Builder) Name(text string) *Name {
	slot := &b.recent[0]
	if text != "" {
		slot = &b.recent[uint8(len(text))*37+text[0]*11+text[len(text)/2]*5+text[len(text)-1]]
	}
	if n := *slot; n != nil && n.Text == text {
		return n
	}
	if *slot = b.names[text]; *slot == nil {
		// Objects keyed by id would otherwise fill the map without end.
		if b.names == nil || len(b.names) > 4096 {
			b.names = map[string]*Name{}
		}
		text = strings.Clone(text)
		*slot = &Name{Text: text, Folded: Fold(text), builder: b}
		b.names[text] = *slot
	}
	return *slot
}

// Tail is the end of a container's children.
type Tail struct{ link **Node }

// Tail gives the place after n's last child.
func (n *Node) Tail() Tail {
	link := &n.first
	for *link != nil {
		link = &(*link).next
	}
	return Tail{link}
}

// Add appends a node that is in no container yet, and gives it back.
func (t *Tail) Add(child *Node) *Node {
	*t.link, t.link = child, &child.next
	return child
}

// ByRow gives a table that is stored by column as a list of objects. The columns must be equally long.
func (n *Node) ByRow() *Node {
	b := n.Name.builder
	list := b.New(Array, n.Name, "")
	rows, tails := list.Tail(), []Tail{}
	for range n.first.Children() {
		tails = append(tails, rows.Add(b.New(Object, b.Name(""), "")).Tail())
	}
	for column := range n.Children() {
		for i, cell := 0, column.first; cell != nil; i, cell = i+1, cell.next {
			copied := b.New(Null, nil, "")
			*copied = *cell
			copied.Name, copied.next = column.Name, nil
			tails[i].Add(copied)
		}
	}
	return list
}

// JSON writes a container compactly, and gives a scalar's text. Encoded binary data is left out,
// and so are Parquet's null members, because it gives every object the members of all the others.
func (n *Node) JSON() string {
	if !n.IsContainer() {
		return n.Str()
	}
	return string(n.appendJSON(nil))
}

func (n *Node) appendJSON(dst []byte) []byte {
	switch {
	case n.Kind == Null:
		return append(dst, "null"...)
	case n.Kind < Binary:
		return append(dst, n.Text...)
	case n.Kind == Binary || isEncodedData(n.Text) || n.IsString() && n.Name.Folded == "encryptedcontent":
		return append(dst, `"`+dataMark+`"`...)
	case n.IsString():
		dst, _ = jsontext.AppendQuote(dst, n.Text) // Records are checked for UTF-8 before this.
		return dst
	}
	dst = append(dst, "{["[n.Kind-Object])
	start := len(dst)
	for child := range n.Children() {
		if n.Kind == Object && child.Kind == Null && !n.spelled {
			continue
		}
		if len(dst) > start {
			dst = append(dst, ',')
		}
		if n.Kind == Object {
			dst, _ = jsontext.AppendQuote(dst, child.Name.Text)
			dst = append(dst, ':')
		}
		dst = child.appendJSON(dst)
	}
	return append(dst, "}]"[n.Kind-Object])
}

// isEncodedData reports a long run of base64, bare or in a data URL.
func isEncodedData(s string) bool {
	if len(s) < 4096 {
		return false
	}
	if strings.HasPrefix(s, "data:") {
		_, s, _ = strings.Cut(s, ";base64,")
	}
	return s != "" && strings.TrimLeft(s, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=") == ""
}
