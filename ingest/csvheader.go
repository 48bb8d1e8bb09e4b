package ingest

import (
	"iter"
	"slices"
	"strings"
)

// table is the layout of a CSV or TSV file.
type table struct {
	dialect
	columns []*name
	// needed counts the columns up to the last one that is read. A row may stop short only after them.
	needed int
	// start is the offset of the first row.
	start int
}

// titleRows is how many rows may stand above the header.
const titleRows = 40

// findTable takes for the header the row that names the most kinds of field.
func findTable(start string, r *rules) (*table, *Reject) {
	var best *table
	bestScore := -1
	for t := range possibleTables(start) {
		if score := t.score(r); score > bestScore {
			best, bestScore = t, score
		}
		if bestScore >= certainScore {
			break
		}
	}
	switch {
	case bestScore >= readableScore:
		return best, nil
	case bestScore < 2:
		return nil, rejection(unknownShape, "the file is not JSON, Parquet, or a table with a header row; name a table's columns with --field text=COLUMN")
	}
	header := []node{{size: int32(len(best.columns)) + 1, kind: kindObject}}
	for _, column := range best.columns {
		header = append(header, node{name: column, size: 1})
	}
	return nil, rejection(unknownShape, "no column holds the text (%s); try --field text=COLUMN --field speaker=COLUMN --field id=COLUMN", listFields(&header[0]))
}

// possibleTables tries each of the first rows as the header, with each separator.
func possibleTables(start string) iter.Seq[*table] {
	separators, newline := ",;\t|", byte('\n')
	if strings.Count(start, "\r") > 2*strings.Count(start, "\n") {
		newline = '\r'
	}
	if line := strings.Trim(start[:min(len(start), 7)], "\"\r\n"); len(line) >= 5 && strings.EqualFold(line[:4], "sep=") {
		separators = line[4:5]
	}
	return func(yield func(*table) bool) {
		offsets := make([]int, len(separators))
		for turn := range titleRows * len(separators) {
			i := turn % len(separators)
			if offsets[i] == len(start) {
				continue
			}
			t := dialect{separator: separators[i], newline: newline}.tableAt(start, offsets[i])
			if offsets[i] = t.start; !yield(t) {
				return
			}
		}
	}
}

// tableAt takes the row at offset for the header.
func (d dialect) tableAt(text string, offset int) *table {
	t := &table{dialect: d}
	rest, spaced := text[offset:], 0
	d.padded = true
	for end := endCell; end == endCell; {
		var cell string
		if len(t.columns) > 0 && strings.HasPrefix(rest, " ") {
			spaced++
		}
		cell, _, rest, end = d.cut(rest)
		t.columns = append(t.columns, newName(strings.Clone(strings.TrimSpace(cell))))
	}
	t.start, t.padded = len(text)-len(rest), spaced > 0 && spaced == len(t.columns)-1
	return t
}

const (
	// readableScore is the least score of a header that has a column for text.
	readableScore = 100
	// certainScore is one that no title row reaches.
	certainScore = readableScore + 3
)

// score counts the kinds of field that the header names, and sets t.needed.
func (t *table) score(r *rules) int {
	var kinds []field
	for i, column := range t.columns {
		if f := r.fieldOfColumn(column); f != fieldNone {
			if t.needed = i + 1; !slices.Contains(kinds, f) {
				kinds = append(kinds, f)
			}
		}
	}
	hasText := slices.ContainsFunc(kinds, func(f field) bool { return f == fieldText || f == fieldMessages || f == fieldResponse })
	if hasText && (len(kinds) > 1 || len(t.columns) == 1 || r.mapped || kinds[0] == fieldMessages) {
		return readableScore + len(kinds)
	}
	if len(t.columns) > 1 && !slices.ContainsFunc(t.columns, func(n *name) bool { return n.isData() || n.text == "" }) {
		return 2 + len(kinds)
	}
	return min(len(kinds)*2, 2)
}

// fieldOfColumn gives what a column stands for, by the user's paths first.
func (r *rules) fieldOfColumn(column *name) field {
	starts := func(path fieldPath) bool {
		return path != nil && (path[0].text == column.text || column.folded != "" && (path[0].folded == column.folded || path[0].rest == column.folded))
	}
	if i := slices.IndexFunc(r.paths[:], starts); i >= 0 {
		return mappedFields[i]
	}
	if column.field == fieldNone && slices.ContainsFunc(r.selected, func(s selector) bool { return starts(s.path) }) {
		return fieldPartOfOwn
	}
	return column.field
}
