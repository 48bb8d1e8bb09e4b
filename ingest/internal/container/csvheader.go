package container

import (
	"strings"

	"dogear/ingest/internal/value"
)

// table is the layout of a CSV or TSV file.
type table struct {
	dialect
	columns []string
	// needed counts the columns up to the last one that is read. A row may stop short only after them.
	needed int
	// start is the offset of the first row.
	start int
}

// titleRows is how many rows may stand above the header.
const titleRows = 40

// findTable tries each of the first rows as the header, with each separator, and takes the one that names the most kinds of field.
func findTable(start string, guide Guide) (*table, *value.Problem) {
	separators, newline := ",;\t|", newlineOf(start)
	if line := strings.Trim(start[:min(len(start), 7)], "\"\r\n"); len(line) >= 5 && strings.EqualFold(line[:4], "sep=") {
		separators = line[4:5]
	}
	var best *table
	var b value.Builder
	bestScore, offsets := -1, make([]int, len(separators))
	for turn := 0; turn < titleRows*len(separators) && bestScore < certainScore; turn++ {
		i := turn % len(separators)
		t := dialect{separator: separators[i], newline: newline}.tableAt(start, offsets[i])
		if score := t.score(t.header(&b), guide); score > bestScore {
			best, bestScore = t, score
		}
		offsets[i] = t.start
	}
	switch {
	case bestScore >= readableScore:
		return best, nil
	case bestScore < 2:
		return nil, value.Problemf(value.UnknownShape, "the file is not JSON, Parquet, or a table with a header row; name a table's columns with --field text=COLUMN")
	}
	return nil, value.Problemf(value.UnknownShape, "no column holds the text (%s); try --field text=COLUMN --field speaker=COLUMN --field id=COLUMN", best.header(&b).Outline())
}

// header gives a record with the table's columns and no values.
func (t *table) header(b *value.Builder) *value.Node {
	b.Reset()
	header := b.New(value.Object, b.Name(""), "")
	members := header.Tail()
	for _, name := range t.names(b) {
		members.Add(b.New(value.Cell, name, ""))
	}
	return header
}

// newlineOf allows for the lone carriage returns of Mac programs, which keep line feeds inside quoted cells.
func newlineOf(start string) byte {
	returns, feeds := 0, 0
	for start != "" {
		unquoted, quoted, _ := strings.Cut(start, `"`)
		returns, feeds = returns+strings.Count(unquoted, "\r"), feeds+strings.Count(unquoted, "\n")
		_, start, _ = strings.Cut(quoted, `"`)
	}
	if returns > 2*feeds {
		return '\r'
	}
	return '\n'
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
		t.columns = append(t.columns, strings.Clone(strings.TrimSpace(cell)))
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
func (t *table) score(header *value.Node, guide Guide) int {
	kinds, needed, hasText := guide.Header(header)
	if t.needed = needed; hasText {
		return readableScore + kinds
	}
	for column := range header.Children() {
		if column.Name.IsData() || column.Name.Text == "" || len(t.columns) == 1 {
			return min(kinds*2, 2)
		}
	}
	return 2 + kinds
}
