package container

import (
	"strings"

	"dogear/ingest/internal/value"
)

// dialect is how cells are written. Cells are cut here, not by encoding/csv, because the splitter
// needs the ends of rows without their cells, and that package changes the line ends inside a cell.
type dialect struct {
	separator, newline byte
	// padded is set if a space follows each separator.
	padded bool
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
		if closing > 0 {
			if after, rest, end := d.cutBare(s[closing+1:]); value.TrimLeftSpace(after) == "" {
				return s[1:closing], true, rest, end
			}
		}
		// Spark and MySQL put a backslash before a quote, which shows once the usual reading has failed.
		if first := strings.IndexByte(s[1:], '"'); first > 0 && s[first] == '\\' {
			if closing = value.ClosingQuote(s, 0); closing > 0 {
				if after, rest, end := d.cutBare(s[closing+1:]); after == "" {
					return strings.NewReplacer(`\"`, `"`, `\\`, `\`).Replace(s[1:closing]), false, rest, end
				}
			}
		}
		if closing < 0 {
			return "", false, "", endInQuotes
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
	// A line is a whole row if it has no quote, or if its last closes a list in a cell.
	if end := strings.IndexByte(s, d.newline); end >= 0 {
		if quotes := strings.Count(s[:end], `"`); quotes == 0 || quotes%2 == 0 && strings.HasSuffix(strings.TrimSuffix(s[:end], "\r"), `}]"`) {
			return end + 1, endRow
		}
	}
	rest, end := s, endCell
	for end == endCell {
		_, _, rest, end = d.cut(rest)
	}
	return len(s) - len(rest), end
}

// isBlank reports a row with nothing in its cells.
func (d dialect) isBlank(row string) bool {
	return !strings.ContainsFunc(row, func(r rune) bool { return r != rune(d.separator) && !strings.ContainsRune(" \t\r\n\"\x1a", r) })
}

const (
	invalidRow    = "invalid row"
	unclosedQuote = "a quote is never closed"
)

func (t *table) names(b *value.Builder) []*value.Name {
	names := make([]*value.Name, len(t.columns))
	for i, column := range t.columns {
		names[i] = b.Name(column)
	}
	return names
}

// parse reads one row as an object. It gives two nils for a row that repeats the header.
func (t *table) parse(b *value.Builder, names []*value.Name, row string) (*value.Node, *value.Problem) {
	record := b.New(value.Object, b.Name(""), "")
	members, cells, spilled, header, end := record.Tail(), 0, false, true, endCell
	for ; end == endCell; cells++ {
		var cell string
		var quoted bool
		if cell, quoted, row, end = t.cut(row); quoted {
			cell = b.Undouble(cell)
		}
		if cells >= len(names) || cells >= t.needed && cells == len(names)-1 && t.columns[cells] == "" {
			spilled = spilled || value.TrimLeftSpace(cell) != ""
			continue
		}
		header = header && strings.TrimSpace(trimFiller(cell)) == t.columns[cells]
		members.Add(b.New(value.Cell, names[cells], cell))
	}
	switch {
	case end == endInQuotes:
		return nil, value.Problemf(invalidRow, unclosedQuote)
	case spilled || cells < t.needed:
		return nil, value.Problemf(invalidRow, "it has %d cells where the header has %d; a cell that holds %q or a line break needs quotes", cells, len(names), t.separator)
	case header:
		return nil, nil
	}
	return record, nil
}
