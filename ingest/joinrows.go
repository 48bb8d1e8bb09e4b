package ingest

import (
	"cmp"
	"encoding/binary"
	"iter"
	"slices"

	"github.com/cespare/xxhash/v2"
)

// A row is one turn of a Row record.
type row struct {
	*Turn
	record *Record
	known  bool
}

// bare reports that only its position can tell a turn from a repeat of it.
func (t *Turn) bare() bool { return t.ID == "" && t.Time == 0 }

// ByTime orders Row records by time and then by input order. A record without a time stays behind
// the one before it.
func ByTime(records []Record) []*Record {
	var rows []row
	for i := range records {
		if r := &records[i]; r.Row {
			rows = append(rows, row{Turn: &r.Turns[0], record: r})
		}
	}
	ordered := make([]*Record, len(rows))
	for i, r := range inTimeOrder(rows) {
		ordered[i] = r.record
	}
	return ordered
}

func inTimeOrder(rows []row) []row {
	type key struct {
		at    Time
		index int
	}
	keys, last := make([]key, len(rows)), Time(0)
	for i := range rows {
		last = cmp.Or(rows[i].Time, last)
		keys[i] = key{last, i}
	}
	slices.SortFunc(keys, func(a, b key) int { return cmp.Or(cmp.Compare(a.at, b.at), a.index-b.index) })
	ordered := make([]row, len(rows))
	for i, k := range keys {
		ordered[i] = rows[k.index]
	}
	return ordered
}

// addRows appends to a thread those of its rows that it does not hold yet, in time order.
func (j *joiner) addRows(t *thread) {
	if len(t.rows) == 0 {
		return
	}
	rows := make([]row, 0, len(t.rows))
	for _, record := range t.rows {
		for i := range record.Turns {
			rows = append(rows, row{Turn: &record.Turns[i], record: record})
		}
	}
	j.markByID(t, rows)
	markByContent(t.turns, rows, func(r row) bool { return r.ID == "" && r.Time != 0 })
	// An export may have begun to give ids only after some of its rows were stored.
	if i := slices.IndexFunc(t.turns, func(turn Turn) bool { return turn.ID == "" }); i >= 0 {
		markByContent(t.turns[i:], rows, func(r row) bool { return r.ID != "" && r.Time != 0 && !r.known })
	}
	j.markByPosition(t.turns, rows)

	added := slices.Grow(slices.Clip(t.turns), len(rows))
	for _, r := range inTimeOrder(rows) {
		if !r.known {
			added = append(added, *r.Turn)
			j.Origin, t.place = cmp.Or(j.Origin, r.record.Place), cmp.Or(t.place, r.record.Place)
		} else if r.record != nil && r.Turn == &r.record.Turns[0] {
			j.Known++
		}
	}
	t.turns = added
}

// markByID knows a row by its message id. The same id with other text is a conflict.
func (j *joiner) markByID(t *thread, rows []row) {
	if !slices.ContainsFunc(rows, func(r row) bool { return r.ID != "" }) {
		return
	}
	if j.replace {
		t.turns = slices.Clone(t.turns)
	}
	type key struct{ id, speaker string }
	seen, earlierRun := make(map[key]row, len(t.turns)+len(rows)), new(Record)
	for i := range t.turns {
		seen[key{t.turns[i].ID, t.turns[i].Speaker}] = row{Turn: &t.turns[i], record: earlierRun}
	}
	for i := range rows {
		r := &rows[i]
		if r.ID == "" {
			continue
		}
		earlier, known := seen[key{r.ID, r.Speaker}]
		switch {
		case !known:
			seen[key{r.ID, r.Speaker}] = *r
		case earlier.Text == r.Text:
		case j.replace:
			earlier.Text, t.replaced = r.Text, true
		default:
			j.Conflicts = append(j.Conflicts, Conflict{r.record.Place, earlier.record.Place, OtherText})
			r.record = nil
		}
		r.known = known
	}
}

// files yields the positions of the rows that pass the test, one file at a time.
func files(rows []row, test func(row) bool) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		var file []int
		for i, r := range rows {
			if !test(r) {
				continue
			}
			if n := len(file); n > 0 && !follows(r.record.Place, rows[file[n-1]].record.Place) {
				if !yield(file) {
					return
				}
				file = file[:0]
			}
			file = append(file, i)
		}
		if len(file) > 0 {
			yield(file)
		}
	}
}

func follows(place, earlier Place) bool {
	return place.File == earlier.File && place.Line >= earlier.Line
}

// markByContent knows the rows that pass the test by their second, speaker and text, and by how many
// times those have occurred in their file. A row with an id can only be a turn without one.
func markByContent(held []Turn, rows []row, test func(row) bool) {
	type key struct {
		time          Time
		speaker, text string
	}
	type count struct{ held, inFile, file int32 }
	var counts map[key]count
	var number int32
	for file := range files(rows, test) {
		withID := rows[file[0]].ID != ""
		if number++; counts == nil {
			if len(held) == 0 && len(file) == len(rows) {
				return // one file, and nothing for it to repeat
			}
			counts = make(map[key]count, len(held)+len(file))
			for _, turn := range held {
				if k := (key{turn.Time / second, turn.Speaker, turn.Text}); !withID || turn.ID == "" {
					counts[k] = count{held: counts[k].held + 1}
				}
			}
		}
		for _, i := range file {
			k := key{rows[i].Time / second, rows[i].Speaker, rows[i].Text}
			c := counts[k]
			if c.file != number {
				c.inFile, c.file = 0, number
			}
			c.inFile++
			rows[i].known = c.inFile <= c.held
			if !withID {
				c.held = max(c.held, c.inFile)
			}
			counts[k] = c
		}
	}
}

// markByPosition knows bare rows when they repeat the conversation from its start, or are the very
// lines of the very file that an earlier run took.
func (j *joiner) markByPosition(held []Turn, rows []row) {
	var bare []*Turn
	for i := range held {
		if held[i].bare() {
			bare = append(bare, &held[i])
		}
	}
	for file := range files(rows, row.bare) {
		known := min(len(bare), len(file))
		if !slices.EqualFunc(bare[:known], file[:known], func(t *Turn, i int) bool {
			return t.Text == rows[i].Text && t.Speaker == rows[i].Speaker
		}) {
			known = j.knownPiece(rows, file)
		}
		for n, i := range file {
			if rows[i].known = n < known; n >= known {
				bare = append(bare, rows[i].Turn)
			}
		}
	}
}

// knownPiece gives how many of a file's leading rows an earlier run took, and records them all.
func (j *joiner) knownPiece(rows []row, file []int) (known int) {
	var packed []byte
	var piece Piece
	sum := xxhash.New()
	for n, i := range file {
		place := rows[i].record.Place
		packed = binary.AppendVarint(AppendString(packed[:0], place.File), place.Line)
		_, _ = sum.Write(AppendTurns(packed, []Turn{*rows[i].Turn})) // a hash never fails
		if piece = (Piece{n + 1, sum.Sum64()}); slices.Contains(j.Pieces, piece) {
			known = n + 1
		}
	}
	if known < len(file) {
		j.Pieces = append(j.Pieces, piece)
	}
	return known
}
