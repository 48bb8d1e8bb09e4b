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
	"sort"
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
	// usesInRowGroup is the size at which a row group ends, since a lookup decodes one. A word costs as much as usesPerWord uses.
	usesInRowGroup, usesPerWord = 48 << 10, 8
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
		if int(p.starts[i+1]-p.starts[first])+usesPerWord*len(rows) >= usesInRowGroup || i == len(p.terms)-1 {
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
		if f.lengths = appendCounts(make([]int32, 0, pages), lengths); len(f.lengths) != pages {
			return errDisagrees
		}
		return nil
	})
}

// appendCounts reads a JSON list of whole numbers, and gives nil for anything else. Every search reads
// every page's length, and json.Unmarshal would take a tenth of its time.
func appendCounts(dst []int32, list string) []int32 {
	const mostDigits = 9
	list, opens := strings.CutPrefix(list, "[")
	list, closes := strings.CutSuffix(list, "]")
	count, digits := int32(0), 0
	for _, c := range []byte(list) {
		switch {
		case '0' <= c && c <= '9' && digits < mostDigits:
			count, digits = 10*count+int32(c-'0'), digits+1
		case c == ',' && digits > 0:
			dst, count, digits = append(dst, count), 0, 0
		default:
			return nil
		}
	}
	if !opens || !closes || digits == 0 {
		return nil
	}
	return append(dst, count)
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
		err = f.read(&w, [][2]string{{"", "\xff"}}, wanted)
	}
	return w, p.Damaged(p.WordsPath(), err)
}

// lookUp reads the words that match some terms.
func (f *wordsFile) lookUp(terms []wanted) (words, error) {
	var ranges [][2]string
	for _, term := range terms {
		ranges = append(ranges, term.ranges()...)
	}
	slices.SortFunc(ranges, func(a, b [2]string) int { return strings.Compare(a[0], b[0]) })
	var found words
	err := f.read(&found, ranges, func(word string) bool {
		return slices.ContainsFunc(terms, func(w wanted) bool { return w.matches(word) })
	})
	return found, err
}

// read takes the wanted words that lie in some ranges, which are in the order of their starts.
func (f *wordsFile) read(w *words, ranges [][2]string, wanted func(word string) bool) error {
	w.lengths = f.lengths
	err := disk.Guarded(func() error {
		for i, group := range f.file.RowGroups() {
			bounds := f.file.Metadata().RowGroups[i].Columns[0].MetaData.Statistics
			if slices.ContainsFunc(ranges, func(r [2]string) bool { return r[0] <= string(bounds.MaxValue) && string(bounds.MinValue) <= r[1] }) {
				if err := w.readRowGroup(group, ranges, wanted); err != nil {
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

func (w *words) readRowGroup(group parquet.RowGroup, ranges [][2]string, wanted func(word string) bool) error {
	found, err := findWords(group.ColumnChunks()[0], ranges, wanted)
	if err != nil || len(found) == 0 {
		return err
	}
	at := 0
	return eachPage(group.ColumnChunks()[1], func(page parquet.Page) {
		values := page.Data()
		for rows, levels := values.Int32(), page.RepetitionLevels(); len(rows) > 0 && len(found) > 0; at++ {
			n := table.ListLength(levels)
			if found[0].at == at {
				w.add(found[0].word, rows[:n])
				found = found[1:]
			}
			rows, levels = rows[n:], levels[n:]
		}
	})
}

// placedWord is a word and its place in a row group.
type placedWord struct {
	word string
	at   int
}

func findWords(column parquet.ColumnChunk, ranges [][2]string, wanted func(word string) bool) (found []placedWord, err error) {
	before := 0
	err = eachPage(column, func(page parquet.Page) {
		values := page.Data()
		data, offsets := values.ByteArray()
		count, i := len(offsets)-1, 0
		spelling := func(i int) []byte { return data[offsets[i]:offsets[i+1]] }
		for _, r := range ranges {
			i = max(i, sort.Search(count, func(i int) bool { return string(spelling(i)) >= r[0] }))
			for ; i < count && string(spelling(i)) <= r[1]; i++ {
				if word := string(spelling(i)); wanted(word) {
					found = append(found, placedWord{word, before + i})
				}
			}
		}
		before += count
	})
	return found, err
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
