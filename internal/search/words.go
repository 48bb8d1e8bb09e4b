package search

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/parquet-go/parquet-go"

	"dogear/export"
	"dogear/internal/disk"
	"dogear/internal/table"
)

// words is all or some of a words file: postings whose units are the rows of the part's pages file.
type words struct {
	postings
	// lengths counts the words of each page.
	lengths []int32
}

// wordRow is the schema of a words file, which is sorted by word.
type wordRow struct {
	Word string  `parquet:"word"`
	Rows []int32 `parquet:"rows,list" parquet-element:",delta"`
}

const (
	// lengthsKey is where the file's metadata has words.lengths.
	lengthsKey = "page_words"
	// usesInRowGroup is the size at which a row group ends. A lookup decodes one.
	usesInRowGroup = 48 << 10
	// maxReserved bounds the uses for which room is made on a file's word alone.
	maxReserved = 16 << 20
	// attributeMark begins the words that stand for attributes. It sorts before every term.
	attributeMark = "#"
)

func attributeWord(field, value string) string { return attributeMark + field + "=" + value }

// attributePostings lists the pages that have each attribute.
func attributePostings(heads []export.Page) (p postings) {
	rows := map[string][]int32{}
	for row, head := range heads {
		for field, value := range head.Attributes {
			word := attributeWord(field, value)
			rows[word] = append(rows[word], int32(row))
		}
	}
	for _, word := range slices.Sorted(maps.Keys(rows)) {
		p.add(word, rows[word])
	}
	return p
}

func writeWords(path string, w words, heads []export.Page) error {
	lengths, err := json.Marshal(w.lengths)
	if err := cmp.Or(err, os.MkdirAll(filepath.Dir(path), 0o777)); err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(file, 256<<10)
	out := parquet.NewGenericWriter[wordRow](buffered, append(table.WriterOptions(), parquet.KeyValueMetadata(lengthsKey, string(lengths)))...)
	return cmp.Or(writeRows(out, attributePostings(heads)), writeRows(out, w.postings), out.Close(), buffered.Flush(), file.Close())
}

func writeRows(out *parquet.GenericWriter[wordRow], p postings) error {
	var rows []wordRow
	for i, first := 0, 0; i < len(p.terms); i++ {
		rows = append(rows, wordRow{p.terms[i], p.uses(i)})
		if p.starts[i+1]-p.starts[first] >= usesInRowGroup || i == len(p.terms)-1 {
			if _, err := out.Write(rows); err != nil {
				return err
			}
			if err := out.Flush(); err != nil {
				return err
			}
			rows, first = rows[:0], i+1
		}
	}
	return nil
}

// moved gives the words of a copy in which each row has a new number, or -1 if it has left.
func (w words) moved(newRows []int32) (left words) {
	left.terms, left.starts = make([]string, 0, len(w.terms)), make([]int32, 0, len(w.starts))
	left.units = w.units[:0] // each list is written at or before the place that it is read from
	var rows []int32
	for i, term := range w.terms {
		rows = rows[:0]
		for _, row := range w.uses(i) {
			if newRows[row] >= 0 {
				rows = append(rows, newRows[row])
			}
		}
		left.add(term, rows)
	}
	for row, length := range w.lengths {
		if newRows[row] >= 0 {
			left.lengths = append(left.lengths, length)
		}
	}
	return left
}

// A wordsFile looks words up. It is safe for concurrent use.
type wordsFile struct {
	io.Closer
	file    *parquet.File
	lengths []int32
}

func openWords(p *export.PartReader) (*wordsFile, error) {
	return export.Opened(p, p.WordsPath(), func(path string) (*wordsFile, error) {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		f := &wordsFile{Closer: file}
		info, err := file.Stat()
		if err == nil {
			err = f.open(file, info.Size(), p.Pages)
		}
		if err != nil {
			return nil, errors.Join(err, file.Close())
		}
		return f, nil
	})
}

func (f *wordsFile) open(r io.ReaderAt, size int64, pages int) error {
	return disk.Guarded(func() (err error) {
		if f.file, err = parquet.OpenFile(r, size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true)); err != nil {
			return err
		}
		lengths, _ := f.file.Lookup(lengthsKey)
		f.lengths = make([]int32, 0, pages)
		// Every search reads every page's length, and json.Unmarshal would take a tenth of its time.
		for number := range strings.SplitSeq(strings.Trim(lengths, "[]"), ",") {
			length, err := strconv.Atoi(number)
			if err != nil {
				return err
			}
			f.lengths = append(f.lengths, int32(length))
		}
		if len(f.lengths) != pages {
			return errDisagrees
		}
		return nil
	})
}

var errDisagrees = errors.New("it does not agree with the pages")

// readAllWords reads every word but the attributes, from a file that it has checked against its hash.
func readAllWords(p *export.PartReader) (words, error) {
	return readChecked(p, func(word string) bool { return !strings.HasPrefix(word, attributeMark) })
}

func readChecked(p *export.PartReader, wanted func(string) bool) (w words, err error) {
	data, err := p.ReadFile(p.WordsPath())
	if err != nil {
		return w, err
	}
	var f wordsFile
	if err = f.open(bytes.NewReader(data), int64(len(data)), p.Pages); err == nil {
		uses := 0
		for _, length := range f.lengths {
			uses += int(length)
		}
		w.units = make([]int32, 0, min(max(uses, 0), maxReserved))
		err = f.read(&w, func(_, _ string) bool { return true }, wanted)
	}
	return w, p.Damaged(p.WordsPath(), err)
}

// lookUp reads the words that match some terms.
func (f *wordsFile) lookUp(terms []wanted) (words, error) {
	var ranges [][2]string
	for _, term := range terms {
		ranges = append(ranges, term.ranges()...)
	}
	var found words
	err := f.read(&found, func(first, last string) bool {
		return slices.ContainsFunc(ranges, func(r [2]string) bool { return r[0] <= last && first <= r[1] })
	}, func(word string) bool {
		return slices.ContainsFunc(terms, func(w wanted) bool { return w.matches(word) })
	})
	return found, err
}

// read takes the wanted words from those row groups whose first and last word may have them between.
func (f *wordsFile) read(w *words, between func(first, last string) bool, wanted func(word string) bool) error {
	w.lengths = f.lengths
	err := disk.Guarded(func() error {
		for i, group := range f.file.RowGroups() {
			if bounds := f.file.Metadata().RowGroups[i].Columns[0].MetaData.Statistics; between(string(bounds.MinValue), string(bounds.MaxValue)) {
				if err := w.readRowGroup(group, wanted); err != nil {
					return err
				}
			}
		}
		return nil
	})
	if err == nil && slices.ContainsFunc(w.units, func(row int32) bool { return row < 0 || int(row) >= len(w.lengths) }) {
		err = errDisagrees
	}
	return err
}

func (w *words) readRowGroup(group parquet.RowGroup, wanted func(word string) bool) error {
	var names []string // empty for a word that is not wanted
	found := false
	err := eachPage(group.ColumnChunks()[0], func(page parquet.Page) {
		values := page.Data()
		data, offsets := values.ByteArray()
		for all, i := string(data), 1; i < len(offsets); i++ {
			if word := all[offsets[i-1]:offsets[i]]; wanted(word) {
				names, found = append(names, word), true
			} else {
				names = append(names, "")
			}
		}
	})
	if err != nil || !found {
		return err
	}
	return eachPage(group.ColumnChunks()[1], func(page parquet.Page) {
		values := page.Data()
		for rows, levels := values.Int32(), page.RepetitionLevels(); len(rows) > 0; names = names[1:] {
			n := table.ListLength(levels)
			if names[0] != "" {
				w.add(names[0], rows[:n])
			}
			rows, levels = rows[n:], levels[n:]
		}
	})
}

func eachPage(column parquet.ColumnChunk, visit func(parquet.Page)) error {
	pages := column.Pages()
	defer pages.Close()
	for {
		page, err := pages.ReadPage()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		visit(page)
		parquet.Release(page)
	}
}
