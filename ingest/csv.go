package ingest

import (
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

// dialect is how cells are written. Cells are cut here, not by encoding/csv, because the splitter
// needs the ends of rows without their cells, and that package changes the line ends inside a cell.
type dialect struct {
	separator, newline byte
	// padded is set if a space follows each separator.
	padded bool
}

// titleRows is how many rows may stand above the header.
const titleRows = 40

// findTable tries each separator on each of the first rows, and takes for the header the row
// that names the most kinds of field.
func findTable(start string, r *rules) (*table, *Reject) {
	separators, newline := ",;\t|", byte('\n')
	if strings.Count(start, "\r") > 2*strings.Count(start, "\n") {
		newline = '\r'
	}
	if line := strings.Trim(start[:min(len(start), 7)], "\"\r\n"); len(line) >= 5 && strings.EqualFold(line[:4], "sep=") {
		separators = line[4:5]
	}
	var best *table
	bestScore := -1
	for _, separator := range []byte(separators) {
		d := dialect{separator: separator, newline: newline}
		for row, offset := 0, 0; row < titleRows && offset < len(start); row++ {
			t := d.tableAt(start, offset)
			if score := t.score(r); score > bestScore {
				best, bestScore = t, score
			}
			offset = t.start
		}
	}
	if bestScore >= readableScore {
		return best, nil
	}
	header := []node{{size: int32(len(best.columns)) + 1, kind: kindObject}}
	for _, column := range best.columns {
		header = append(header, node{name: column, size: 1})
	}
	if bestScore < 2 {
		return nil, rejection(unknownShape, "the file is not JSON, Parquet, or a table with a header row; name a table's columns with --field text=COLUMN")
	}
	return nil, rejection(unknownShape, "no column holds the text (%s); try --field text=COLUMN --field speaker=COLUMN --field id=COLUMN", listFields(&header[0]))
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

// readableScore is the least score of a header that has a column for text.
const readableScore = 100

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
	if column.field == fieldNone && starts(r.groupBy) {
		return fieldPartOfOwn
	}
	return column.field
}

// ending is what follows a cell.
type ending uint8

const (
	endCell ending = iota
	endRow
	endText
	endInQuotes
)

// cut takes one cell from s. If quoted is set, the cell's own quotes are still doubled.
// A cell that only starts with a quote, as in `"Blue" is sold out`, is taken as it stands.
func (d dialect) cut(s string) (cell string, quoted bool, rest string, end ending) {
	if d.padded {
		s = strings.TrimPrefix(s, " ")
	}
	if strings.HasPrefix(s, `"`) {
		closing := closingCellQuote(s)
		if closing < 0 {
			return "", false, "", endInQuotes
		}
		if after, rest, end := d.cutBare(s[closing+1:]); trimLeftSpace(after) == "" {
			return s[1:closing], true, rest, end
		}
	}
	cell, rest, end = d.cutBare(s)
	return cell, false, rest, end
}

func closingCellQuote(s string) int {
	for i := 1; ; i += 2 {
		next := strings.IndexByte(s[i:], '"')
		if next < 0 {
			return -1
		}
		if i += next; i+1 == len(s) || s[i+1] != '"' {
			return i
		}
	}
}

func (d dialect) cutBare(s string) (cell, rest string, end ending) {
	for i := range len(s) {
		switch s[i] {
		case d.separator:
			return s[:i], s[i+1:], endCell
		case d.newline:
			return strings.TrimRight(s[:i], "\r"), s[i+1:], endRow
		}
	}
	return strings.TrimRight(s, "\r"), "", endText
}

// rowLength gives the length of the row that s starts with.
func (d dialect) rowLength(s string) (int, ending) {
	if end := strings.IndexByte(s, d.newline); end >= 0 && strings.IndexByte(s[:end], '"') < 0 {
		return end + 1, endRow
	}
	rest, end := s, endCell
	for end == endCell {
		_, _, rest, end = d.cut(rest)
	}
	return len(s) - len(rest), end
}

// rowSplitter reads the rows below the header.
type rowSplitter struct {
	*window
	table *table
	// filler is the characters of a row with nothing in it.
	filler string
}

func newRowSplitter(w *window, t *table) *rowSplitter {
	w.newline = string(t.newline)
	w.advance(t.start)
	return &rowSplitter{w, t, " \t\r\n\"\x1a" + string(t.separator)}
}

func (s *rowSplitter) next() (piece, bool) {
	for {
		p := piece{line: s.line}
		length, end := s.table.rowLength(s.rest)
		switch {
		case end == endRow:
		case len(s.rest) <= maxRecordBytes && s.grow():
			continue
		case s.rest == "" || s.err != nil:
			return piece{}, false
		case end == endInQuotes:
			p.problem = rejection(invalidRow, "a quote is never closed")
		case len(s.rest) > maxRecordBytes:
			p.problem = overLimit()
		}
		if p.problem != nil {
			s.recover()
			return p, true
		}
		p.text = s.advance(length)
		if strings.ContainsFunc(p.text, func(r rune) bool { return !strings.ContainsRune(s.filler, r) }) {
			return p, true
		}
	}
}

func (s *rowSplitter) recover() {
	if s.skipTo(s.newline) {
		s.advance(1)
	}
}

const invalidRow = "invalid row"

// readCells reads one row of a table as a record.
func (p *parser) readCells(t *table, row string) {
	tree := append(p.newTree(), node{name: &unnamed, kind: kindObject})
	cells, spilled, header := 0, false, true
	for end := endCell; end == endCell; cells++ {
		var cell string
		var quoted bool
		if cell, quoted, row, end = t.cut(row); quoted {
			cell = strings.ReplaceAll(cell, `""`, `"`)
		}
		if cells >= len(t.columns) || cells >= t.needed && cells == len(t.columns)-1 && t.columns[cells].text == "" {
			spilled = spilled || trimLeftSpace(cell) != ""
			continue
		}
		header = header && strings.TrimSpace(trimFiller(cell)) == t.columns[cells].text
		tree = append(tree, node{cell, t.columns[cells], 1, kindCell})
	}
	tree[0].size = int32(len(tree))
	switch record := p.keep(tree); {
	case spilled || cells < t.needed:
		p.reject(rejection(invalidRow, "it has %d cells where the header has %d; a cell that holds %q or a line break needs quotes", cells, len(t.columns), t.separator))
	case header:
		p.beginRecord(record)
		p.skipRecord(skipHeader)
	default:
		p.readValue(record, scope{})
	}
}
