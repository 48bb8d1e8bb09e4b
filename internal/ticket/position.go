package ticket

import (
	"encoding/binary"
	"slices"

	"github.com/cespare/xxhash/v2"

	"dogear/export"
	"dogear/ingest"
	"dogear/internal/pack"
)

// markByText knows rows that were stored from an export without their ids or times, by a run of the
// same texts. The stored turns take those ids and times, so that each stands for one row only.
func (t *thread) markByText(rows []row) {
	var fresh []*row
	for i := 0; i < len(rows) && len(t.Turns) > 0; i++ {
		if r := &rows[i]; !r.known && !r.rejected && !bare(r.Turn) {
			fresh = append(fresh, r)
		}
	}
	for start := 0; start < len(t.Turns) && len(fresh) > 0; start++ {
		rest, n := t.Turns[start:], 0
		for n < min(len(rest), len(fresh)) && onlyTextTells(&rest[n], fresh[n].Turn) && sameTurn(rest[n], *fresh[n].Turn) {
			n++
		}
		if n == 0 || !isRepeat(t.Turns, start, n, fresh) {
			continue
		}
		for i, r := range fresh[:n] {
			rest[i].ID, rest[i].Time, r.known = max(rest[i].ID, r.ID), max(rest[i].Time, r.Time), true
		}
		t.Rows = true
		return
	}
}

func onlyTextTells(a, b *ingest.Turn) bool {
	return (a.ID == "" || b.ID == "") && (a.Time == 0 || b.Time == 0)
}

// isRepeat reports whether the first n rows, which have the texts of the turns from start on, are those turns.
func isRepeat(turns []ingest.Turn, start, n int, rows []*row) bool {
	if start+n == len(turns) {
		return true
	}
	next := &turns[start+n]
	if !onlyTextTells(next, rows[0].Turn) {
		return next.Time == 0 || rows[n-1].Time <= next.Time
	}
	// A lone "ok" from the middle may well have been said again.
	return n == len(rows) && (n > 1 || start == 0 || !onlyTextTells(&turns[start-1], rows[0].Turn) || len(rows[0].Text) >= minPhrase)
}

// markByPosition knows bare rows when they repeat the conversation from its start, or are the very
// lines of the very file that an earlier run took.
func (t *thread) markByPosition(rows []row) {
	var held []ingest.Turn
	for file := range files(rows, func(r row) bool { return bare(r.Turn) }) {
		if held == nil {
			held, _ = partition(slices.Clip(t.Turns), func(turn *ingest.Turn) bool { return !bare(turn) })
		}
		turns := make([]ingest.Turn, len(file))
		for n, i := range file {
			turns[n] = *rows[i].Turn
		}
		known := max(sharedStart(held, turns), sharedStart(t.Turns, turns))
		if known == 0 && len(held) > 0 {
			known = t.knownPiece(rows, file, held, turns)
		}
		for _, i := range file[:known] {
			rows[i].known = true
		}
		held = append(held, turns[known:]...)
	}
}

// sharedStart gives the length of the shorter list if it begins the other, and else 0.
func sharedStart(a, b []ingest.Turn) int {
	if n := min(len(a), len(b)); Extends(a, b[:n]) {
		return n
	}
	return 0
}

// knownPiece gives how many of a file's leading rows an earlier run took, and records them all.
func (t *thread) knownPiece(rows []row, file []int, held, turns []ingest.Turn) (known int) {
	// A shard's copy of a ticket may lack the ticket's start, and begin with the end of what is held.
	if rows[file[0]].record.State.Rows {
		known = min(len(held), len(turns))
		for !Extends(turns, held[len(held)-known:]) {
			known--
		}
		return known
	}
	var packed []byte
	var piece export.Piece
	sum := xxhash.New()
	for n, i := range file {
		place := rows[i].record.Place
		packed = binary.AppendVarint(pack.Text(packed[:0], place.File), place.Line)
		_, _ = sum.Write(pack.Turns(packed, turns[n:n+1])) // a hash never fails
		if piece = (export.Piece{Rows: n + 1, Sum: sum.Sum64()}); slices.Contains(t.Pieces, piece) {
			known = n + 1
		}
	}
	if known < len(file) {
		t.Pieces = append(slices.Clip(t.Pieces), piece)
	}
	return known
}
