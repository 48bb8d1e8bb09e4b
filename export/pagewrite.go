package export

import (
	"io"
	"unsafe"

	"github.com/cespare/xxhash/v2"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress/zstd"

	"dogear/ingest"
)

// rowGroupBytes is the size at which a row group ends. Recall decodes one, and an update copies
// those it does not touch, so they are far smaller than is usual.
const rowGroupBytes = 256 << 10

// parquetRow declares the schema of a pages file. Values are written and read by column.
type parquetRow struct {
	ConversationID string   `parquet:"conversation_id"`
	Page           int32    `parquet:"page"`
	FirstTurn      int32    `parquet:"first_turn"`
	SourceID       string   `parquet:"source_id"`
	Keywords       []string `parquet:"keywords,list"`
	Turns          []struct {
		Speaker string `parquet:"speaker"`
		Role    string `parquet:"role"`
		Text    string `parquet:"text"`
		Time    int64  `parquet:"time,optional,timestamp(microsecond)"`
		ID      string `parquet:"id"`
	} `parquet:"turns,list"`
	Checksum int64 `parquet:"checksum"`
}

// The leaf columns of parquetRow.
const (
	idColumn = iota
	pageColumn
	firstTurnColumn
	sourceColumn
	keywordsColumn
	speakerColumn
	roleColumn
	textColumn
	timeColumn
	turnIDColumn
	checksumColumn
	columnCount
)

// A pageWriter writes rows to a pages file.
type pageWriter struct {
	file    *parquet.Writer
	columns [columnCount][]parquet.Value
	bytes   int
	row     Page
}

func newPageWriter(w io.Writer) *pageWriter {
	schema := parquet.SchemaOf(parquetRow{})
	options := []parquet.WriterOption{
		schema,
		parquet.Compression(&zstd.Codec{Level: zstd.SpeedFastest}),
		parquet.WriteBufferSize(0),
		parquet.DataPageStatistics(false),
	}
	for column, path := range schema.Columns() {
		if column >= sourceColumn && column != timeColumn {
			options = append(options, parquet.SkipPageBounds(path...))
		}
	}
	return &pageWriter{file: parquet.NewWriter(w, options...)}
}

// write adds the rows that appendPage packed one after another.
func (w *pageWriter) write(packed ingest.Packed) error {
	for len(packed) > 0 {
		before := packed
		unpackPage(&packed, &w.row)
		size := len(before) - len(packed)
		w.add(&w.row, xxhash.Sum64String(string(before[:size])))
		if w.bytes += size; w.bytes >= rowGroupBytes {
			if err := w.endRowGroup(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *pageWriter) add(p *Page, checksum uint64) {
	w.put(idColumn, stringValue(p.ConversationID), 0, 0)
	w.put(pageColumn, parquet.Int32Value(int32(p.Number)), 0, 0)
	w.put(firstTurnColumn, parquet.Int32Value(int32(p.FirstTurn)), 0, 0)
	w.put(sourceColumn, stringValue(p.SourceID), 0, 0)
	w.put(checksumColumn, parquet.Int64Value(int64(checksum)), 0, 0)
	if len(p.Keywords) == 0 {
		w.put(keywordsColumn, parquet.NullValue(), 0, 0)
	}
	for i, keyword := range p.Keywords {
		w.put(keywordsColumn, stringValue(keyword), min(i, 1), 1)
	}
	for i := range p.Turns {
		turn, repeats := &p.Turns[i], min(i, 1)
		w.put(speakerColumn, stringValue(turn.Speaker), repeats, 1)
		w.put(roleColumn, stringValue(turn.Role.String()), repeats, 1)
		w.put(textColumn, stringValue(turn.Text), repeats, 1)
		w.put(turnIDColumn, stringValue(turn.ID), repeats, 1)
		if turn.Time == 0 {
			w.put(timeColumn, parquet.NullValue(), repeats, 1)
		} else {
			w.put(timeColumn, parquet.Int64Value(int64(turn.Time)), repeats, 2)
		}
	}
}

func (w *pageWriter) put(column int, value parquet.Value, repetition, definition int) {
	w.columns[column] = append(w.columns[column], value.Level(repetition, definition, column))
}

// stringValue avoids a copy: the writer only reads the bytes.
func stringValue(s string) parquet.Value {
	return parquet.ByteArrayValue(unsafe.Slice(unsafe.StringData(s), len(s)))
}

func (w *pageWriter) endRowGroup() error {
	if w.bytes == 0 {
		return nil
	}
	for i, column := range w.file.ColumnWriters() {
		if _, err := column.WriteRowValues(w.columns[i]); err != nil {
			return err
		}
		w.columns[i] = w.columns[i][:0]
	}
	w.bytes = 0
	return w.file.Flush()
}

// copyRowGroup adds a row group of another pages file without decoding it.
func (w *pageWriter) copyRowGroup(group parquet.RowGroup) error {
	if err := w.endRowGroup(); err != nil {
		return err
	}
	_, err := w.file.WriteRowGroup(group)
	return err
}

func (w *pageWriter) close() error {
	if err := w.endRowGroup(); err != nil {
		return err
	}
	return w.file.Close()
}
