package container

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"dogear/ingest/internal/value"
)

// parquetRows is a run of rows, with the values of the columns that are read.
type parquetRows struct {
	root   *column
	leaves []*column
	rows   []parquet.Row
	// first counts the rows of the file before these.
	first int64
}

// readParquet emits the pass's share of the rows. It reads page by page, so a row group may be any size.
func (ps *pass) readParquet() {
	r := &parquetReader{pass: ps}
	switch err := catchPanic(r.open); {
	case err != nil:
		ps.emitOnce(Part{Problem: value.Problemf(damagedFile, "not readable as Parquet: %v", err)})
	case r.rows == 0:
		ps.emitEmpty()
	default:
		r.readGroups()
	}
}

// catchPanic turns into an error the panics with which the library meets some damaged files.
func catchPanic(read func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	return read()
}

type parquetReader struct {
	*pass
	file   *parquet.File
	root   *column
	leaves []*column
	unread []string
	rows   int64
}

func (r *parquetReader) open() (err error) {
	source := r.source
	if f := r.pass.file; !r.plain {
		f.unpackOnce.Do(func() { f.unpacked, f.unpackErr = f.set.spool(r.window, 0) })
		if source = f.unpacked; f.unpackErr != nil {
			return f.unpackErr
		}
	}
	if r.file, err = parquet.OpenFile(source, source.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true)); err != nil {
		return err
	}
	// Some writers leave the file's own count of rows at zero.
	for _, group := range r.file.RowGroups() {
		if r.rows += group.NumRows(); group.NumRows() < 0 || r.rows < 0 {
			return errors.New("it has a negative number of rows")
		}
	}
	r.addColumns()
	return nil
}

// addColumns chooses the columns to read. A small file is not worth the look that finds the unneeded ones.
func (r *parquetReader) addColumns() {
	var unneeded map[string]bool
	if r.Unneeded != nil && r.file.Size() > PartBytes {
		unneeded = r.Unneeded()
	}
	r.root = &column{layout: layoutObject}
	for _, top := range r.file.Root().Columns() {
		if unneeded[top.Name()] {
			r.unread = append(r.unread, top.Name())
		} else {
			r.root.children = append(r.root.children, r.addColumn(top, r.root))
		}
	}
}

// rowAt gives the row that stands at an offset of the stored file, were all rows the same size.
func (r *parquetReader) rowAt(offset int64) int64 {
	size := r.pass.file.Weight()
	return Scale(min(max(offset, 0), size), r.rows, size)
}

func (r *parquetReader) readGroups() {
	from, to := r.rowAt(r.From), r.rowAt(r.To)
	var first int64
	for i, group := range r.file.RowGroups() {
		end := first + group.NumRows()
		if max(from, first) < min(to, end) && !r.readGroup(i, first, max(from, first), min(to, end)) {
			return
		}
		first = end
	}
}

// readGroup emits the rows from from to to of a row group that starts at row first. Damage costs the rest of the group.
func (r *parquetReader) readGroup(group int, first, from, to int64) bool {
	var rows parquet.Rows // It holds only memory, so it is not closed.
	err := catchPanic(func() error {
		if slices.ContainsFunc(r.leaves, func(leaf *column) bool { return leaf.Compression().CompressionCodec() == format.Lz4 }) {
			return errors.New("it uses Hadoop's old LZ4, which is not supported; write it again with zstd or snappy")
		}
		rows = parquet.NewRowGroupRowReader(someColumns{r.file.RowGroups()[group], r.leaves})
		return rows.SeekToRow(from - first)
	})
	for err == nil && from < to {
		part := Part{rows: &parquetRows{root: r.root, leaves: r.leaves, first: from}, Unread: r.unread}
		if err = catchPanic(func() error { return part.fill(rows, to-from, r.partBytes) }); err != nil {
			break
		}
		from += int64(part.Count())
		if part.Reached = Scale(min(from, r.rows), r.pass.file.Size, r.rows); !r.emit(part) {
			return false
		}
	}
	if err == nil {
		return true
	}
	problem := value.Problemf(damagedFile, "rows %d to %d cannot be read: %v", from+1, to, err)
	problem.Line = from + 1
	return r.emit(Part{Problem: problem})
}

// someColumns is a row group with only the columns that are read.
type someColumns struct {
	parquet.RowGroup
	leaves []*column
}

func (g someColumns) ColumnChunks() (chunks []parquet.ColumnChunk) {
	for _, leaf := range g.leaves {
		chunks = append(chunks, boundedChunk{g.RowGroup.ColumnChunks()[leaf.Index()]})
	}
	return chunks
}

// boundedChunk stops at a giant row before the library gathers it: a few bytes can stand for billions of values.
type boundedChunk struct{ parquet.ColumnChunk }

func (c boundedChunk) Pages() parquet.Pages { return &boundedPages{Pages: c.ColumnChunk.Pages()} }

type boundedPages struct {
	parquet.Pages
	// inRow counts the values that continue a row, since the last page on which one began.
	inRow int64
}

func (p *boundedPages) ReadPage() (parquet.Page, error) {
	page, err := p.Pages.ReadPage()
	if err != nil {
		return nil, err
	}
	if page.NumRows() > 0 {
		p.inRow = 0
	}
	if p.inRow += page.NumValues() - page.NumRows(); p.inRow > value.MaxValues {
		return nil, errors.New(OverLimit().Detail)
	}
	return page, nil
}

// fill takes up to most rows, stopping once they hold about partBytes.
func (p *Part) fill(from parquet.Rows, most int64, partBytes int) error {
	const valueCost = 8
	for next := make([]parquet.Row, 1); int64(p.Count()) < most && p.Size < partBytes; {
		if n, err := from.ReadRows(next); n == 0 {
			return cmp.Or(err, io.ErrUnexpectedEOF)
		}
		size := valueCost * len(next[0])
		for _, v := range next[0] {
			if v.Kind() == parquet.ByteArray {
				size += len(v.ByteArray())
			}
		}
		if size > value.MaxBytes || len(next[0]) > value.MaxValues {
			return errors.New(OverLimit().Detail)
		}
		p.rows.rows, p.Size = append(p.rows.rows, slices.Clone(next[0])), p.Size+size
	}
	return nil
}
