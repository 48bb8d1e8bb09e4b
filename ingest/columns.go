package ingest

import (
	"net/url"
	"path"
	"strings"
)

// partitionOf gives the columns that Spark, Hive and DuckDB move into folder names, as in ticket_id=7/part-0.parquet.
func partitionOf(below string) (columns []node) {
	for folder := range strings.SplitSeq(path.Dir(below), "/") {
		key, value, found := strings.Cut(folder, "=")
		if value, err := url.PathUnescape(value); found && err == nil {
			columns = append(columns, node{strings.TrimPrefix(value, "__HIVE_DEFAULT_PARTITION__"), newName(key), 1, kindCell})
		}
	}
	return columns
}

// readRecord reads a line or row of the file, with the columns of its partition that it lacks.
func (p *parser) readRecord(v *node) {
	if len(p.file.partition) > 0 && v.is(kindObject) && !v.blank() {
		tree := append(p.newTree(), v.tree()...)
		for _, column := range p.file.partition {
			if v.named("", column.name.folded) == nil {
				tree = append(tree, column)
			}
		}
		tree[0].size = int32(len(tree))
		v = p.keep(tree)
	}
	p.readValue(v, scope{})
}

// isColumnar reports a table stored by column: {"role": ["user"], "text": ["Hi"]} as Hugging Face
// keeps turns, or {"role": {"0": "user"}, "text": {"0": "Hi"}} as pandas writes a frame.
func isColumnar(v *node) bool {
	first := v.at(0)
	if !v.is(kindObject) || !first.isContainer() || first.blank() || first.kind == kindObject && !allDigits(first.at(0).name.text) {
		return false
	}
	rows, speaker, text, other := first.count(), false, false, false
	for column := range v.children() {
		if column.kind != first.kind || column.count() != rows || column.at(0).name.text != first.at(0).name.text {
			return false
		}
		f := column.name.field
		speaker = speaker || f == fieldRole || f == fieldSpeaker
		text = text || f == fieldText && !column.at(0).isContainer()
		other = other || f == fieldMessages || f == fieldResponse
	}
	return speaker && text || first.kind == kindObject && v.at(1) != nil && (text || other)
}

// byRow gives a columnar table as a list of objects, and any other node back as it is.
func (b *builder) byRow(v *node) *node {
	if !isColumnar(v) {
		return v
	}
	var columns []*node
	var cells [][]node
	for column := range v.children() {
		columns, cells = append(columns, column), append(cells, column.tree()[1:])
	}
	tree := append(b.newTree(), node{name: v.name, kind: kindArray})
	for len(cells[0]) > 0 {
		row := len(tree)
		tree = append(tree, node{name: &unnamed, kind: kindObject})
		for i, column := range columns {
			at, size := len(tree), cells[i][0].size
			tree, cells[i] = append(tree, cells[i][:size]...), cells[i][size:]
			tree[at].name = column.name
		}
		tree[row].size = int32(len(tree) - row)
	}
	tree[0].size = int32(len(tree))
	return b.keep(tree)
}
