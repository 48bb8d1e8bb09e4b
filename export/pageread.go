package export

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"
	"github.com/parquet-go/parquet-go"

	"dogear/ingest"
)

// A pageFile reads rows of a pages file by position. It is safe for concurrent use.
type pageFile struct {
	groups []parquet.RowGroup
	// ends[i] is the number of rows up to the end of groups[i].
	ends     []int
	decoders *sync.Pool
}

func openPageFile(r io.ReaderAt, size int64, decoders *sync.Pool) (*pageFile, error) {
	f := &pageFile{decoders: decoders}
	return f, guarded(func() error {
		file, err := parquet.OpenFile(r, size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
		if err != nil {
			return err
		}
		f.groups = file.RowGroups()
		for _, group := range f.groups {
			f.ends = append(f.ends, f.rows()+int(group.NumRows()))
		}
		return nil
	})
}

func (f *pageFile) rows() int { return f.start(len(f.ends)) }

func (f *pageFile) start(group int) int {
	if group == 0 {
		return 0
	}
	return f.ends[group-1]
}

func (f *pageFile) groupOf(row int) int { return sort.SearchInts(f.ends, row+1) }

// read returns rows first to end-1, each checked against its checksum.
func (f *pageFile) read(first, end int) ([]Page, error) {
	if end > f.rows() || first > end {
		return nil, fmt.Errorf("it has %d rows, not %d", f.rows(), end)
	}
	d, pooled := f.decoders.Get().(*decoder)
	if !pooled {
		d = new(decoder)
	}
	defer f.decoders.Put(d)

	pages := make([]Page, end-first)
	return pages, guarded(func() error {
		for row := first; row < end; {
			group := f.groupOf(row)
			stop := min(end, f.ends[group])
			if err := d.decode(f.groups[group], row-f.start(group), pages[row-first:stop-first]); err != nil {
				return err
			}
			row = stop
		}
		return nil
	})
}

// A decoder turns columns into rows.
type decoder struct {
	values []parquet.Value
	packed []byte
}

// decode fills pages with the rows of a group from the given one on.
func (d *decoder) decode(group parquet.RowGroup, skip int, pages []Page) error {
	for column, chunk := range group.ColumnChunks() {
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

func (d *decoder) decodeRows(column int, data parquet.Page, pages []Page) error {
	defer parquet.Release(data)
	d.values = slices.Grow(d.values[:0], int(data.NumValues()))[:data.NumValues()]
	if n, err := data.Values().ReadValues(d.values); n != len(d.values) {
		return errors.Join(io.ErrUnexpectedEOF, err)
	}
	return d.fill(column, d.values, pages)
}

func (d *decoder) fill(column int, values []parquet.Value, pages []Page) error {
	next := copyStrings(values)
	var turns []ingest.Turn // of all these pages
	if column == speakerColumn {
		turns = make([]ingest.Turn, len(values))
	}
	row, first := -1, 0
	for i, value := range values {
		if value.RepetitionLevel() == 0 {
			row, first = row+1, i
		}
		switch page := &pages[row]; column {
		case idColumn:
			page.ConversationID = next(value)
		case pageColumn:
			page.Number = int(value.Int32())
		case firstTurnColumn:
			page.FirstTurn = int(value.Int32())
		case sourceColumn:
			page.SourceID = next(value)
		case keywordsColumn:
			if !value.IsNull() {
				page.Keywords = append(page.Keywords, next(value))
			}
		case speakerColumn:
			turns[i].Speaker, page.Turns = next(value), turns[first:i+1:i+1]
		case roleColumn:
			page.Turns[i-first].Role = ingest.RoleNamed(next(value))
		case textColumn:
			page.Turns[i-first].Text = next(value)
		case timeColumn:
			page.Turns[i-first].Time = ingest.Time(value.Int64())
		case turnIDColumn:
			page.Turns[i-first].ID = next(value)
		case checksumColumn:
			if d.packed = appendPage(d.packed[:0], page); xxhash.Sum64(d.packed) != uint64(value.Int64()) {
				return errChecksum
			}
		}
	}
	return nil
}

// copyStrings copies a column's strings in one allocation, and hands them out in order.
func copyStrings(values []parquet.Value) (next func(parquet.Value) string) {
	var all strings.Builder
	if slices.ContainsFunc(values, func(v parquet.Value) bool { return v.Kind() == parquet.ByteArray }) {
		size := 0
		for _, value := range values {
			size += len(value.ByteArray())
		}
		all.Grow(size)
		for _, value := range values {
			all.Write(value.ByteArray())
		}
	}
	rest := all.String()
	return func(value parquet.Value) (s string) {
		n := len(value.ByteArray())
		s, rest = rest[:n], rest[n:]
		return s
	}
}

// A cursor reads rows in rising order, decoding each row group once.
type cursor struct {
	first int
	ahead []Page
}

func (c *cursor) read(f *pageFile, first, end int) ([]Page, error) {
	if first < c.first || first > c.first+len(c.ahead) {
		c.first, c.ahead = first, nil
	}
	c.first, c.ahead = first, c.ahead[first-c.first:]
	if have := first + len(c.ahead); have < end {
		stop := end
		if group := f.groupOf(end - 1); group < len(f.ends) {
			stop = f.ends[group]
		}
		more, err := f.read(have, stop)
		if err != nil {
			return nil, err
		}
		c.ahead = slices.Concat(c.ahead, more)
	}
	return c.ahead[: end-first : end-first], nil
}
