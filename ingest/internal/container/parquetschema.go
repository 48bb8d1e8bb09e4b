package container

import (
	"errors"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"

	"dogear/ingest/internal/timeparse"
	"dogear/ingest/internal/value"
)

// column is one element of a Parquet schema.
type column struct {
	name     string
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
	clock    timeparse.Clock
	elements []format.SchemaElement
	unneeded map[string]bool
	seen     int
	leaves   []*column
}

// readSchema gives the schema as a tree, and the leaves that are read.
func readSchema(elements []format.SchemaElement, clock timeparse.Clock, unneeded map[string]bool) (*column, []*column, error) {
	s := &schemaReader{clock: clock, elements: elements, unneeded: unneeded}
	root, err := s.read(&column{}, 0)
	if err != nil {
		return nil, nil, err
	}
	root.layout, root.repeated = layoutObject, false
	return root, s.leaves, nil
}

func (s *schemaReader) read(parent *column, level int) (*column, error) {
	if len(s.elements) == 0 || level > value.MaxDepth {
		return nil, errors.New("its schema is cut short or nested too deeply")
	}
	e := &s.elements[0]
	s.elements = s.elements[1:]
	c := &column{name: strings.ToValidUTF8(e.Name, "?"), element: e, defined: parent.defined, depth: parent.depth, index: s.seen, from: len(s.leaves)}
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
		if level == 0 && s.unneeded[child.name] {
			s.leaves = s.leaves[:child.from]
		} else {
			c.children = append(c.children, child)
		}
	}
	if len(c.children) == 0 && e.Type.Valid {
		s.seen++
		c.convert = converterOf(e, s.clock)
		// Lists of fractions are embeddings and scores, which are large and never chat.
		if isElement := c.repeated || parent.repeated && parent.element.NumChildren.V == 1; !isElement || e.Type.V != format.Float && e.Type.V != format.Double {
			s.leaves = append(s.leaves, c)
		}
	} else {
		c.chooseLayout()
	}
	c.to = len(s.leaves)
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
		if len(inner.children) == 1 && !inner.children[0].repeated && inner.name != "array" && inner.name != c.name+"_tuple" {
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
