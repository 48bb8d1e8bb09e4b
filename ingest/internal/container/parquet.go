package container

import (
	"errors"
	"fmt"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"dogear/ingest/internal/value"
)

// parquetRows is a run of rows, as the values of each column that is read.
type parquetRows struct {
	root    *column
	columns [][]parquet.Value
	// first counts the rows of the file before these.
	first int64
	count int
}

// readParquet emits the pass's share of the rows. It reads page by page, so a row group may be any size.
func (ps *pass) readParquet() {
	var r *parquetReader
	err := catchPanic(func() (err error) {
		r, err = ps.openParquet()
		return err
	})
	switch {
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

func (ps *pass) openParquet() (*parquetReader, error) {
	source := ps.source
	if !ps.plain {
		f := ps.file
		f.unpackOnce.Do(func() { f.unpacked, f.unpackErr = f.set.spool(ps.window, 0) })
		if source = f.unpacked; f.unpackErr != nil {
			return nil, f.unpackErr
		}
	}
	opened, err := parquet.OpenFile(source, source.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, err
	}
	r := &parquetReader{pass: ps, file: opened}
	// Some writers leave the file's own count of rows at zero.
	for _, group := range opened.RowGroups() {
		if r.rows += group.NumRows(); group.NumRows() < 0 || r.rows < 0 {
			return nil, errors.New("it has a negative number of rows")
		}
	}
	r.addColumns()
	return r, nil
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
	var cursors []*columnCursor
	err := catchPanic(func() (err error) {
		cursors, err = r.openColumns(group, from-first)
		return err
	})
	for err == nil && from < to {
		rows, size := &parquetRows{root: r.root, first: from}, 0
		if err = catchPanic(func() (err error) {
			size, err = rows.fill(cursors, to-from, r.partBytes)
			return err
		}); err != nil {
			break
		}
		from += int64(rows.count)
		if !r.emit(Part{rows: rows, Unread: r.unread, Size: size, Reached: Scale(min(from, r.rows), r.pass.file.Size, r.rows)}) {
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

func (r *parquetReader) openColumns(group int, skip int64) ([]*columnCursor, error) {
	chunks := r.file.RowGroups()[group].ColumnChunks()
	var cursors []*columnCursor
	for _, leaf := range r.leaves {
		if r.file.Metadata().RowGroups[group].Columns[leaf.Index()].MetaData.Codec == format.Lz4 {
			return nil, errors.New("it uses Hadoop's old LZ4, which is not supported; write it again with zstd or snappy")
		}
		cursor := &columnCursor{pages: chunks[leaf.Index()].Pages()}
		if err := cursor.skip(skip); err != nil {
			return nil, err
		}
		cursors = append(cursors, cursor)
	}
	return cursors, nil
}

// fill takes up to most rows, stopping once they hold about partBytes, and gives their size.
func (rows *parquetRows) fill(cursors []*columnCursor, most int64, partBytes int) (size int, err error) {
	rows.columns = make([][]parquet.Value, len(cursors))
	for i, cursor := range cursors {
		rows.columns[i] = make([]parquet.Value, 0, cursor.lastTaken*9/8)
	}
	for ; int64(rows.count) < most && size < partBytes; rows.count++ {
		for i, cursor := range cursors {
			bytes, err := cursor.takeRow(&rows.columns[i])
			if err != nil {
				return 0, err
			}
			size += bytes
		}
		size++
	}
	for i, cursor := range cursors {
		cursor.lastTaken = len(rows.columns[i])
	}
	return size, nil
}
