package container

import (
	"iter"
	"math"
	"math/bits"
	"net/url"
	"path"
	"strings"
	"unicode/utf8"

	"dogear/ingest/internal/value"
)

// PartBytes is about how much input is parsed at a time.
const PartBytes = 1 << 20

// The reasons for a problem with a whole file.
const (
	damagedFile = "damaged file"
	unreadable  = "unreadable file"
)

// OverLimit is the problem of a record that is too large to hold.
func OverLimit() *value.Problem {
	return value.Problemf(value.TooLarge, "the limit is %d MiB; write one message a row, with a conversation id", value.MaxBytes>>20)
}

// Share is the records of one file that a reader takes, by their position.
type Share struct {
	// From and To bound the offsets in the stored file.
	From, To int64
	// Offsets in a compressed file say nothing about its records, so the shards whose ranges
	// touch such a file take its records in turn. This one's is Turn, of Turns.
	Turn, Turns int64
	// Jump goes straight to From, for a sample. Line numbers are lost on the way, so a shard reads through instead.
	Jump bool
	// Unneeded, if set, is asked which columns of a large Parquet file to leave unread.
	Unneeded func() map[string]bool
}

// Everything is the share of a reader that takes all records.
func Everything() Share { return Share{To: math.MaxInt64} }

// Scale gives n*times/over, rounded down, without overflow. n is at most over.
func Scale(n, times, over int64) int64 {
	high, low := bits.Mul64(uint64(n), uint64(times))
	quotient, _ := bits.Div64(high, low, uint64(over))
	return int64(quotient)
}

// Part is a run of records from one file, not yet parsed, or the news that the file cannot be read.
type Part struct {
	// Problem follows the records. Skipped, if set, is why the file is passed over.
	Problem *value.Problem
	Skipped string
	// Size is the bytes held, and Reached is how far into the stored file reading has come.
	Size    int
	Reached int64

	// Unread lists the columns that the records lack because they are not needed.
	Unread []string

	origin
	pieces []piece
	rows   *parquetRows // in place of pieces
}

// origin is what a pass has found out about its file.
type origin struct {
	file *File
	// format is "JSONL", say, and wrappers are the compressions around it.
	format   string
	wrappers []string
	table    *table // the header of a CSV file
	// plain is set while offsets in the text are offsets in the stored file.
	plain bool
	// converted is set if the text came through a decoder, which writes U+FFFD for invalid bytes.
	converted bool
}

// Format gives what the file was found to be, such as "JSONL (gzip)".
func (p *Part) Format() string {
	if p.wrappers == nil {
		return p.format
	}
	return p.format + " (" + strings.Join(p.wrappers, ", ") + ")"
}

// Count gives about how many items the part holds.
func (p *Part) Count() int {
	if p.rows != nil {
		return len(p.rows.rows)
	}
	return len(p.pieces)
}

// piece is an Item that has only its text, and the key under which it stood.
type piece struct {
	Item
	text, key string
}

// Among is what the other values are, among which a value stood.
type Among uint8

// The places of a value in a file.
const (
	AmongRecords Among = iota
	AmongKeyed         // conversations under their ids
	AmongOthers        // anything: only chat counts
)

// Item is one value of a file, named if it is a member of a large object. A repeated header has neither a value nor a problem.
type Item struct {
	Value   *value.Node
	Problem *value.Problem
	Line    int64
	// List numbers the array, of those at the top of a JSON file, that the value is in.
	List  int32
	Among Among
}

// Items parses the part's records. Each value is valid until the next. A message of a text file
// is an object whose one member is "stamped_lines".
func (p *Part) Items(b *value.Builder) iter.Seq[Item] {
	return func(yield func(Item) bool) {
		if p.Count() == 0 {
			return
		}
		yield = withPartition(p.file.ID, b, yield)
		if p.rows != nil {
			p.rows.assemble(b, p.file.set.options.Clock, yield)
		}
		var columns []*value.Name
		if p.table != nil {
			columns = p.table.names(b)
		}
		for i := range p.pieces {
			if !p.parse(&p.pieces[i], columns, b, yield) {
				return
			}
		}
	}
}

func (p *Part) parse(from *piece, columns []*value.Name, b *value.Builder, yield func(Item) bool) bool {
	item := from.Item
	b.Reset()
	switch {
	case item.Problem != nil:
	case !p.isJSON() && !utf8.ValidString(from.text): // JSON is checked as it is parsed.
		item.Problem = p.invalidBytes(from.text)
	case p.converted && strings.Contains(from.text, string(utf8.RuneError)):
		item.Problem = value.Problemf(value.InvalidText, "some bytes are not valid in the file's encoding; check --encoding")
	case p.table != nil:
		item.Value, item.Problem = p.table.parse(b, columns, from.text)
	case !p.isJSON():
		item.Value = b.New(value.Object, b.Name(""), "")
		members := item.Value.Tail()
		members.Add(b.New(value.String, b.Name("stamped_lines"), from.text))
	default:
		return p.parseJSON(item, from.key, from.text, b, yield)
	}
	return yield(item)
}

func (p *Part) isJSON() bool { return p.format == "JSON" || p.format == "JSONL" }

// invalidBytes tells a record that ends inside a character from text in another encoding.
func (p *Part) invalidBytes(text string) *value.Problem {
	// A line of JSON ends in a bracket. A row might end in one byte of another encoding.
	isJSON, shortest := p.isJSON(), 2
	if isJSON {
		text, shortest = strings.TrimRight(text, "\r\n"), 1
	}
	for end := max(0, len(text)-3); end < len(text); end++ {
		otherwiseUTF8 := len(text)-end >= shortest || utf8.RuneCountInString(text[:end]) < end
		switch {
		case utf8.FullRuneInString(text[end:]) || !otherwiseUTF8 || !utf8.ValidString(text[:end]):
		case isJSON:
			return value.Problemf(value.InvalidJSON, "the record is cut short")
		default:
			return value.Problemf(invalidRow, "the row is cut short")
		}
	}
	return value.Problemf(value.InvalidText, "the text is not UTF-8; name its encoding, as with --encoding windows-1252")
}

// parseJSON yields several values if lines were joined without a newline.
func (p *Part) parseJSON(item Item, key, rest string, b *value.Builder, yield func(Item) bool) bool {
	for ; rest != ""; rest = trimFiller(strings.TrimPrefix(trimFiller(rest), ",")) {
		b.Reset()
		text := rest
		if item.Value, rest, item.Problem = b.Parse(text); item.Problem != nil && item.Problem.Reason == value.InvalidText {
			item.Problem = p.invalidBytes(text)
		} else if item.Problem == nil && !item.Value.IsContainer() && value.TrimLeftSpace(rest) != "" {
			item.Problem, rest = value.Problemf(value.InvalidJSON, "the line is not a JSON object"), ""
		}
		if item.Value != nil {
			item.Value.Name = b.Name(key)
		}
		if !yield(item) {
			return false
		}
	}
	return true
}

// withPartition gives records the columns that Spark, Hive and DuckDB move into the names of
// folders, as in ticket_id=7/part-0.parquet.
func withPartition(below string, b *value.Builder, yield func(Item) bool) func(Item) bool {
	var columns [][2]string
	for folder := range strings.SplitSeq(path.Dir(below), "/") {
		key, escaped, found := strings.Cut(folder, "=")
		if text, err := url.PathUnescape(escaped); found && err == nil && utf8.ValidString(text) {
			columns = append(columns, [2]string{key, strings.TrimPrefix(text, "__HIVE_DEFAULT_PARTITION__")})
		}
	}
	if columns == nil {
		return yield
	}
	return func(item Item) bool {
		for _, column := range columns {
			if v := item.Value; v.Is(value.Object) && !v.Blank() && v.Find(column[0]) == nil {
				members := v.Tail()
				members.Add(b.New(value.Cell, b.Name(column[0]), column[1]))
			}
		}
		return yield(item)
	}
}
