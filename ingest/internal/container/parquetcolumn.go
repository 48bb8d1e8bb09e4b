package container

import (
	"errors"
	"io"

	"github.com/parquet-go/parquet-go"

	"dogear/ingest/internal/value"
)

// columnCursor reads one column of a row group. Its pages are never released to the library's
// pool, because parts point into them.
type columnCursor struct {
	pages     parquet.Pages
	values    parquet.ValueReader
	buffer    [256]parquet.Value
	unread    []parquet.Value
	lastTaken int
}

// refill reads more values, or gives io.EOF.
func (c *columnCursor) refill() error {
	for len(c.unread) == 0 {
		if c.values == nil {
			page, err := c.pages.ReadPage()
			if err != nil {
				return err
			}
			c.values = page.Values()
		}
		n, err := c.values.ReadValues(c.buffer[:])
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if c.unread = c.buffer[:n]; err != nil || n == 0 {
			c.values = nil
		}
	}
	return nil
}

// takeRow appends the values of the next row, which may span pages, and gives their size.
func (c *columnCursor) takeRow(dst *[]parquet.Value) (size int, err error) {
	const valueCost = 8
	for taken := 0; size <= value.MaxBytes && taken <= value.MaxValues; {
		if err := c.refill(); err != nil {
			if taken > 0 && errors.Is(err, io.EOF) {
				return size, nil
			}
			return 0, err
		}
		n := 0
		for ; n < len(c.unread) && (taken+n == 0 || c.unread[n].RepetitionLevel() > 0); n++ {
			if size += valueCost; c.unread[n].Kind() == parquet.ByteArray {
				size += len(c.unread[n].ByteArray())
			}
		}
		*dst, c.unread, taken = append(*dst, c.unread[:n]...), c.unread[n:], taken+n
		if len(c.unread) > 0 && size <= value.MaxBytes {
			return size, nil
		}
	}
	return 0, errors.New(OverLimit().Detail)
}

// skip passes over the first rows of the column.
func (c *columnCursor) skip(rows int64) error {
	if rows == 0 {
		return nil
	}
	page, err := c.pages.ReadPage()
	for ; err == nil && page.NumRows() < rows; page, err = c.pages.ReadPage() {
		rows -= page.NumRows()
		parquet.Release(page)
	}
	if err != nil {
		return err
	}
	c.values = page.Values()
	// A page may begin with the end of a row that is already counted.
	if levels := page.RepetitionLevels(); len(levels) > 0 && levels[0] > 0 {
		rows++
	}
	var dropped []parquet.Value
	for ; rows > 0 && err == nil; rows-- {
		dropped = dropped[:0]
		_, err = c.takeRow(&dropped)
	}
	return err
}
