package ticket

import (
	"cmp"
	"iter"
	"slices"

	"dogear/ingest"
)

// A row is one turn of a Row record.
type row struct {
	*ingest.Turn
	record          *Record
	known, rejected bool
}

// rows lists the turns of the thread's Row records, in input order. Of the shards' copies of a ticket,
// the longest goes first, since the others may lack its start.
func (t *thread) rows() (rows []row) {
	records := t.records
	if len(records) > 1 && !slices.ContainsFunc(records, func(r *Record) bool { return !r.State.Rows }) {
		records = slices.SortedStableFunc(slices.Values(records), func(a, b *Record) int { return len(b.Turns) - len(a.Turns) })
	}
	for _, record := range records {
		for i := 0; i < len(record.Turns) && record.Row; i++ {
			if rows == nil {
				rows = make([]row, 0, len(t.records))
			}
			rows = append(rows, row{Turn: &record.Turns[i], record: record})
		}
	}
	return rows
}

// inTimeOrder orders rows by time and then by input order. A row without a time stays behind the one before it.
func inTimeOrder(rows []row) []row {
	type key struct {
		at    ingest.Time
		index int
	}
	keys, last := make([]key, len(rows)), ingest.Time(0)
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
	rows := t.rows()
	if len(rows) == 0 {
		return
	}
	j.markByID(t, rows)
	markByContent(t.Turns, rows, func(r row) bool { return r.ID == "" && r.Time != 0 })
	// An export may have begun to give ids only after some of its rows were stored.
	if i := slices.IndexFunc(t.Turns, func(turn ingest.Turn) bool { return turn.ID == "" }); i >= 0 {
		markByContent(t.Turns[i:], rows, func(r row) bool { return r.ID != "" && r.Time != 0 && !r.known })
	}
	t.markByPosition(rows)
	rows = inTimeOrder(rows)
	t.Turns = slices.Grow(slices.Clip(t.Turns), len(rows)) // a copy, which markByText may change
	t.markByText(rows)
	for _, r := range rows {
		switch record := r.record; {
		case r.rejected:
			record.Home, record.Title, record.Attributes = "", "", nil
		case !r.known:
			t.Turns, t.Rows = append(t.Turns, *r.Turn), true
			t.origin, t.place = cmp.Or(t.origin, record.Place), cmp.Or(t.place, record.Place)
			if r.Turn == &record.Turns[len(record.Turns)-1] {
				record.turns = len(t.Turns)
				t.takePieces(record)
			}
		case r.Turn == &record.Turns[0]:
			j.Skipped.Known++
		}
	}
}

// takePieces remembers the rows that another archive has taken.
func (t *thread) takePieces(r *Record) {
	for _, piece := range r.State.Pieces {
		if !slices.Contains(t.Pieces, piece) {
			t.Pieces = append(slices.Clip(t.Pieces), piece)
		}
	}
}

// markByID knows a row by its message id. The same id with other text is a conflict.
func (j *joiner) markByID(t *thread, rows []row) {
	if !slices.ContainsFunc(rows, func(r row) bool { return r.ID != "" }) {
		return
	}
	if slices.ContainsFunc(rows, func(r row) bool { return r.record.Replace }) {
		t.Turns = slices.Clone(t.Turns)
	}
	type key struct{ id, speaker string }
	seen, held, earlierRun := make(map[key]*row, len(t.Turns)+len(rows)), make([]row, len(t.Turns)), new(Record)
	for i := range held {
		held[i] = row{Turn: &t.Turns[i], record: earlierRun}
		seen[key{held[i].ID, held[i].Speaker}] = &held[i]
	}
	for i := range rows {
		r := &rows[i]
		if r.ID == "" {
			continue
		}
		earlier, known := seen[key{r.ID, r.Speaker}]
		switch {
		case !known:
			seen[key{r.ID, r.Speaker}] = r
		case earlier.Text == r.Text:
			// A trace repeats the turns before it under its own time, and the newest may come first.
			if earlier.record != earlierRun && r.Time != 0 && r.Time < earlier.Time {
				seen[key{r.ID, r.Speaker}], earlier.known, known = r, true, false
			}
		case r.record.Replace:
			earlier.Text = r.Text
		default:
			j.Conflicts = append(j.Conflicts, Conflict{r.record.Place, earlier.record.Place, OtherText})
			r.rejected = true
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

func follows(place, earlier ingest.Place) bool {
	return place.File == earlier.File && place.Line >= earlier.Line
}

// markByContent knows the rows that pass the test by their second, speaker and text, and by how many
// times those have occurred in their file. A row with an id can only be a turn without one.
func markByContent(held []ingest.Turn, rows []row, test func(row) bool) {
	type count struct{ held, inFile, file int32 }
	var counts map[content]count
	var number int32
	for file := range files(rows, test) {
		withID := rows[file[0]].ID != ""
		if number++; counts == nil {
			if len(held) == 0 && len(file) == len(rows) {
				return // one file, and nothing for it to repeat
			}
			counts = make(map[content]count, len(held)+len(file))
			for _, turn := range held {
				if k := contentOf(&turn); !withID || turn.ID == "" {
					counts[k] = count{held: counts[k].held + 1}
				}
			}
		}
		for _, i := range file {
			k := contentOf(rows[i].Turn)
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
