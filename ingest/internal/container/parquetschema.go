package container

import (
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

// column is one element of a Parquet schema.
type column struct {
	*parquet.Column
	name     string
	children []*column
	layout   layout
	repeated bool
	// from and to bound the leaves below this column, among those that are read.
	from, to int
	// annotation is the logical type, or nil. The library has translated the older annotations.
	annotation format.LogicalTypeValue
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

// addColumn gives a column's tree, and adds to r.leaves those that are read.
func (r *parquetReader) addColumn(of *parquet.Column, parent *column) *column {
	c := &column{Column: of, name: strings.ToValidUTF8(of.Name(), "?"), repeated: of.Repeated(), from: len(r.leaves)}
	if logical := of.Type().LogicalType(); logical != nil {
		c.annotation = logical.Value
	}
	for _, child := range of.Columns() {
		c.children = append(c.children, r.addColumn(child, c))
	}
	if of.Leaf() {
		// Lists of fractions are embeddings and scores, which are large and never chat.
		isElement := c.repeated || parent.repeated && len(parent.Columns()) == 1
		if kind := of.Type().Kind(); !isElement || kind != parquet.Float && kind != parquet.Double {
			r.leaves = append(r.leaves, c)
		}
	} else {
		c.chooseLayout()
	}
	c.to = len(r.leaves)
	return c
}

// chooseLayout follows the rules of the Parquet format for lists and maps, old writers' included.
func (c *column) chooseLayout() {
	c.layout = layoutObject
	if len(c.children) != 1 || !c.children[0].repeated {
		return
	}
	inner := c.children[0]
	_, isList := c.annotation.(*format.ListType)
	_, isMap := c.annotation.(*format.MapType)
	switch {
	case isList:
		c.layout = layoutInner
		if len(inner.children) == 1 && !inner.children[0].repeated && inner.name != "array" && inner.name != c.name+"_tuple" {
			inner.layout = layoutInner
		}
	case isMap, inner.name == "map": // The library does not know the oldest annotation of a map.
		if c.layout = layoutInner; len(inner.children) == 2 && inner.children[0].layout == layoutLeaf {
			inner.layout = layoutEntry
		}
	}
}
