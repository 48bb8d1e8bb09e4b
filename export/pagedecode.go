package export

import (
	"github.com/cespare/xxhash/v2"
	"github.com/parquet-go/parquet-go"

	"dogear/ingest"
	"dogear/internal/table"
)

// A decoder turns columns into rows.
type decoder struct {
	format1 bool
	packed  []byte
	// keys are the attributes' keys, whose values are in the next column.
	keys []string
}

// decode fills pages with the rows of a group from the given one on.
func (d *decoder) decode(group parquet.RowGroup, skip int, pages []Page) error {
	last := checksumColumn
	if d.format1 {
		last = titleColumn
	}
	d.keys = d.keys[:0]
	for column, chunk := range group.ColumnChunks()[:last+1] {
		if column == last {
			column = checksumColumn
		}
		if err := d.decodeColumn(column, chunk.Pages(), skip, pages); err != nil {
			return err
		}
	}
	return nil
}

func (d *decoder) decodeColumn(column int, reader parquet.Pages, skip int, pages []Page) error {
	defer reader.Close()
	for len(pages) > 0 {
		data, err := reader.ReadPage()
		if err != nil {
			return err
		}
		rows := int(data.NumRows())
		if n := min(rows-skip, len(pages)); n > 0 {
			err = d.decodeRows(column, data.Slice(int64(skip), int64(skip+n)), pages[:n])
			pages = pages[n:]
		}
		skip = max(skip-rows, 0)
		if parquet.Release(data); err != nil {
			return err
		}
	}
	return nil
}

// decodeRows puts one column's values in pages. It reads the decoded buffers themselves, which takes
// a third of the time of parquet.Value.
func (d *decoder) decodeRows(column int, data parquet.Page, pages []Page) error {
	defer parquet.Release(data)
	values := data.Data()
	switch column {
	case pageColumn:
		for i, n := range values.Int32() {
			pages[i].Number = int(n)
		}
	case firstTurnColumn:
		for i, n := range values.Int32() {
			pages[i].FirstTurn = int(n)
		}
	case timeColumn:
		fillTimes(pages, values.Int64(), data.DefinitionLevels())
	case checksumColumn:
		for i, sums := 0, values.Int64(); i < len(pages); i++ {
			if d.checksum(&pages[i]) != uint64(sums[i]) {
				return errChecksum
			}
		}
	case attributeKeyColumn:
		for keys := stringsOf(values.ByteArray()); len(keys.offsets) > 1; {
			d.keys = append(d.keys, keys.next())
		}
	case attributeValueColumn:
		d.fillAttributes(pages, stringsOf(values.ByteArray()), data.RepetitionLevels(), data.DefinitionLevels())
	default:
		fillStrings(column, pages, stringsOf(values.ByteArray()), data.RepetitionLevels(), data.DefinitionLevels())
	}
	return nil
}

func (d *decoder) checksum(p *Page) uint64 {
	if d.format1 {
		d.packed = appendFormat1Page(d.packed[:0], p)
	} else {
		d.packed = appendPage(d.packed[:0], p)
	}
	return xxhash.Sum64(d.packed)
}

func (d *decoder) fillAttributes(pages []Page, values *stringColumn, repetition, definition []byte) {
	for i := 0; i < len(pages) && len(d.keys) > 0; i++ {
		n := table.ListLength(repetition)
		if definition[0] > 0 {
			pages[i].Attributes = make(map[string]string, n)
			for _, key := range d.keys[:n] {
				pages[i].Attributes[key] = values.next()
			}
			d.keys = d.keys[n:]
		}
		repetition, definition = repetition[n:], definition[n:]
	}
}

// stringColumn hands out the strings of a column in order, from one copy of them all.
type stringColumn struct {
	all     string
	offsets []uint32
}

func stringsOf(data []byte, offsets []uint32) *stringColumn {
	if len(offsets) == 0 {
		return new(stringColumn)
	}
	return &stringColumn{string(data[offsets[0]:offsets[len(offsets)-1]]), offsets}
}

func (c *stringColumn) next() (s string) {
	size := c.offsets[1] - c.offsets[0]
	s, c.all, c.offsets = c.all[:size], c.all[size:], c.offsets[1:]
	return s
}

func fillStrings(column int, pages []Page, values *stringColumn, repetition, definition []byte) {
	var turns []ingest.Turn // of all these pages
	if column == speakerColumn {
		turns = make([]ingest.Turn, len(repetition))
	}
	for i := range pages {
		switch page := &pages[i]; column {
		case idColumn:
			page.ConversationID = values.next()
		case sourceColumn:
			page.SourceID = values.next()
		case titleColumn:
			page.Title = values.next()
		case keywordsColumn:
			n := table.ListLength(repetition)
			page.Keywords = make([]string, n*int(definition[0]))
			for k := range page.Keywords {
				page.Keywords[k] = values.next()
			}
			repetition, definition = repetition[n:], definition[n:]
		case speakerColumn:
			n := table.ListLength(repetition)
			page.Turns, turns, repetition = turns[:n:n], turns[n:], repetition[n:]
			fallthrough
		default:
			fillTurns(column, page.Turns, values)
		}
	}
}

func fillTurns(column int, turns []ingest.Turn, values *stringColumn) {
	// Most sources have no message ids, and many no roles.
	for i := 0; i < len(turns) && values.all != ""; i++ {
		switch value := values.next(); column {
		case speakerColumn:
			turns[i].Speaker = value
		case roleColumn:
			turns[i].Role = ingest.RoleNamed(value)
		case textColumn:
			turns[i].Text = value
		case turnIDColumn:
			turns[i].ID = value
		}
	}
}

func fillTimes(pages []Page, times []int64, definition []byte) {
	const known = 2
	for i := 0; i < len(pages) && len(times) > 0; i++ {
		turns := pages[i].Turns
		for t := range turns {
			if definition[t] == known {
				turns[t].Time, times = ingest.Time(times[0]), times[1:]
			}
		}
		definition = definition[len(turns):]
	}
}
