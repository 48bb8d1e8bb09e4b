package ingest

import (
	"errors"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"
)

// column is one element of a Parquet schema.
type column struct {
	name     *name
	element  *format.SchemaElement
	children []*column
	layout   layout
	repeated bool
	// defined is the least definition level at which the column has a value, and depth its repetition level.
	defined, depth int
	// index numbers a leaf among all the file's leaves.
	index int
	// from and to bound the leaves below this column, among those that are read.
	from, to int
	convert  converter
	// mayHoldText is set for a leaf that could be a message's text, or hold it as JSON.
	mayHoldText bool
}

// layout is how a column's value is made from its children's.
type layout uint8

const (
	layoutLeaf layout = iota
	layoutObject
	// layoutInner is the value of the only child: the groups that wrap a list and its elements.
	layoutInner
	// layoutEntry is the value of the second child, named by the first: one entry of a map.
	layoutEntry
)

type schemaReader struct {
	rules    *rules
	elements []format.SchemaElement
	seen     int
	leaves   []*column
}

// readSchema gives the schema as a tree, and the leaves that any shape could need.
func readSchema(elements []format.SchemaElement, r *rules) (*column, []*column, error) {
	s := &schemaReader{rules: r, elements: elements}
	root, err := s.read(&column{}, 0)
	if err != nil {
		return nil, nil, err
	}
	root.layout, root.repeated = layoutObject, false
	s.choose(root, fieldNone, false)
	return root, s.leaves, nil
}

func (s *schemaReader) read(parent *column, level int) (*column, error) {
	if len(s.elements) == 0 || level > maxDepth {
		return nil, errors.New("its schema is cut short or nested too deeply")
	}
	e := &s.elements[0]
	s.elements = s.elements[1:]
	c := &column{name: newName(strings.ToValidUTF8(e.Name, "?")), element: e, defined: parent.defined, depth: parent.depth, index: s.seen}
	if repetition := e.RepetitionType.V; level > 0 && repetition != format.Required {
		if c.defined++; repetition == format.Repeated {
			c.repeated, c.depth = true, c.depth+1
		}
	}
	for range e.NumChildren.V {
		child, err := s.read(c, level+1)
		if err != nil {
			return nil, err
		}
		c.children = append(c.children, child)
	}
	if len(c.children) == 0 && e.Type.Valid {
		s.seen++
		c.convert = converterOf(e, s.rules.clock)
	} else {
		c.chooseLayout()
	}
	return c, nil
}

// chooseLayout follows the rules of the Parquet format for lists and maps, old writers' included.
func (c *column) chooseLayout() {
	c.layout = layoutObject
	if len(c.children) != 1 || !c.children[0].repeated {
		return
	}
	inner := c.children[0]
	switch {
	case isAnnotated[*format.ListType](c.element, deprecated.List):
		c.layout = layoutInner
		if len(inner.children) == 1 && !inner.children[0].repeated && inner.name.text != "array" && inner.name.text != c.name.text+"_tuple" {
			inner.layout = layoutInner
		}
	case isAnnotated[*format.MapType](c.element, deprecated.Map, deprecated.MapKeyValue):
		if c.layout = layoutInner; len(inner.children) == 2 && inner.children[0].layout == layoutLeaf {
			inner.layout = layoutEntry
		}
	}
}

// isAnnotated reports whether e has the logical type T, or one of the older annotations for it.
func isAnnotated[T format.LogicalTypeValue](e *format.SchemaElement, older ...deprecated.ConvertedType) bool {
	_, is := e.LogicalType.Value.(T)
	return is || e.ConvertedType.Valid && slices.Contains(older, e.ConvertedType.V)
}

// choose picks the leaves below c that are read. f is what c's name stands for, and whole says
// that everything below c is read.
func (s *schemaReader) choose(c *column, f field, whole bool) {
	c.from = len(s.leaves)
	if c.convert != nil && (f != fieldNone || whole) {
		s.leaves = append(s.leaves, c)
		c.mayHoldText = whole && f != fieldTime || f == fieldMessages || f == fieldEnvelope || f == fieldSystem
	}
	for _, child := range c.children {
		switch c.layout {
		case layoutInner:
			s.choose(child, f, whole)
		case layoutEntry:
			s.choose(child, fieldText, true)
		default:
			inner := s.fieldOf(child)
			s.choose(child, inner, whole || isReadWhole(inner))
		}
	}
	c.to = len(s.leaves)
}

// outline gives a record with the schema's names and no values, for a reject.
func (c *column) outline() *node { return &c.appendOutline(nil, c.name)[0] }

func (c *column) appendOutline(tree []node, key *name) []node {
	if c.layout == layoutInner {
		return c.children[0].appendOutline(tree, key)
	}
	start := len(tree)
	tree = append(tree, node{name: key, kind: kindObject})
	for _, child := range c.children {
		tree = child.appendOutline(tree, child.name)
	}
	tree[start].size = int32(len(tree) - start)
	return tree
}

func (s *schemaReader) fieldOf(c *column) field {
	n := c.name
	paths := s.rules.paths[:]
	for _, selected := range s.rules.selected {
		paths = append(paths, selected.path)
	}
	for _, path := range paths {
		if slices.ContainsFunc(path, func(step pathStep) bool { return step.folded == n.folded || step.rest == n.folded }) {
			return fieldText
		}
	}
	switch {
	case n.field != fieldNone:
		return n.field
	case c.holdsTuples():
		return fieldMessages
	case n.looksLikeID():
		return fieldOwnID
	}
	return fieldNone
}

// isReadWhole reports a field whose value may become text, whatever the names inside it.
func isReadWhole(f field) bool {
	return f == fieldText || f == fieldCalls || f == fieldAttachments || f == fieldSpeaker || f == fieldPrompt ||
		f == fieldResponse || f == fieldTree || f == fieldPartOfOwn || f == fieldTime
}

// holdsTuples reports a list of lists of strings.
func (c *column) holdsTuples() bool {
	depth := c.depth
	for c.layout == layoutInner {
		c = c.children[0]
	}
	return c.depth == depth+2 && c.element.Type.V == format.ByteArray
}
