package export

import (
	"fmt"
	"io"
	"slices"
	"sort"
	"sync"

	"github.com/parquet-go/parquet-go"

	"dogear/internal/disk"
)

// A pageFile reads rows of a pages file by position. It is safe for concurrent use.
type pageFile struct {
	groups []parquet.RowGroup
	// ends[i] is the number of rows up to the end of groups[i].
	ends    []int
	format1 bool
}

func openPageFile(r io.ReaderAt, size int64, format1 bool) (*pageFile, error) {
	f := &pageFile{format1: format1}
	return f, disk.Guarded(func() error {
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

var decoders = sync.Pool{New: func() any { return new(decoder) }}

// read returns rows first to end-1, each checked against its checksum.
func (f *pageFile) read(first, end int) ([]Page, error) {
	if end > f.rows() || first > end {
		return nil, fmt.Errorf("it has %d rows, not %d", f.rows(), end)
	}
	d := decoders.Get().(*decoder)
	defer decoders.Put(d)
	d.format1 = f.format1

	pages := make([]Page, end-first)
	return pages, disk.Guarded(func() error {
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
