package export

import (
	"io"

	"github.com/cespare/xxhash/v2"
	"github.com/parquet-go/parquet-go"

	"dogear/internal/pack"
	"dogear/internal/table"
)

// rowGroupBytes is the size at which a row group ends. Recall decodes one, and an update copies
// those it does not touch, so they are far smaller than is usual.
const rowGroupBytes = 256 << 10

// parquetRow is the schema of a pages file.
type parquetRow struct {
	ConversationID string            `parquet:"conversation_id"`
	Page           int32             `parquet:"page"`
	FirstTurn      int32             `parquet:"first_turn"`
	SourceID       string            `parquet:"source_id"`
	Keywords       []string          `parquet:"keywords,list"`
	Turns          []parquetTurn     `parquet:"turns,list"`
	Title          string            `parquet:"title"`
	Attributes     map[string]string `parquet:"attributes"`
	Checksum       int64             `parquet:"checksum"`
}

type parquetTurn struct {
	Speaker string `parquet:"speaker"`
	Role    string `parquet:"role"`
	Text    string `parquet:"text"`
	Time    int64  `parquet:"time,optional,timestamp(microsecond)"`
	ID      string `parquet:"id"`
}

// The leaf columns of parquetRow. Format 1 has its checksum in the place of the title, and ends there.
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
	titleColumn
	attributeKeyColumn
	attributeValueColumn
	checksumColumn
)

// A pageWriter writes rows to a pages file.
type pageWriter struct {
	file *parquet.GenericWriter[parquetRow]
	// rows is the row group being filled, and its lists lie in keywords and turns.
	rows     []parquetRow
	keywords []string
	turns    []parquetTurn
	bytes    int
	page     Page
	// heads are copies of the rows that write has added, without their turns. They keep no turn's memory alive.
	heads   []Page
	packing []byte
}

func newPageWriter(w io.Writer) *pageWriter {
	return &pageWriter{file: parquet.NewGenericWriter[parquetRow](w, table.WriterOptions()...)}
}

// write adds the rows that appendPage packed one after another.
func (w *pageWriter) write(packed pack.Reader) error {
	for len(packed) > 0 {
		before := packed
		unpackPage(&packed, &w.page)
		size := len(before) - len(packed)
		w.add(&w.page, xxhash.Sum64String(string(before[:size])))
		if w.bytes += size; w.bytes >= rowGroupBytes {
			if err := w.endRowGroup(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *pageWriter) add(p *Page, checksum uint64) {
	firstKeyword, firstTurn := len(w.keywords), len(w.turns)
	w.keywords = append(w.keywords, p.Keywords...)
	for i := range p.Turns {
		turn := &p.Turns[i]
		w.turns = append(w.turns, parquetTurn{turn.Speaker, turn.Role.String(), turn.Text, int64(turn.Time), turn.ID})
	}
	w.rows = append(w.rows, parquetRow{
		p.ConversationID, int32(p.Number), int32(p.FirstTurn), p.SourceID, w.keywords[firstKeyword:], w.turns[firstTurn:],
		p.Title, p.Attributes, int64(checksum),
	})
	head := *p
	head.Turns = nil
	w.packing = appendPage(w.packing[:0], &head)
	own := pack.Reader(w.packing)
	head.Keywords = make([]string, 0, len(p.Keywords))
	unpackPage(&own, &head)
	w.heads = append(w.heads, head)
}

func (w *pageWriter) endRowGroup() error {
	if _, err := w.file.Write(w.rows); err != nil {
		return err
	}
	w.rows, w.keywords, w.turns, w.bytes = w.rows[:0], w.keywords[:0], w.turns[:0], 0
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
