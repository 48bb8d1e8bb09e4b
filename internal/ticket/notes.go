package ticket

import (
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"dogear/export"
	"dogear/ingest"
	"dogear/internal/pack"
)

// fingerprint knows a message again without holding it: by its id and time, or else by all of it.
// A note that is nothing but an id stands for any message with that id.
func fingerprint(turn *ingest.Turn) uint64 {
	var space [128]byte
	packed := pack.Number(pack.Text(space[:0], turn.ID), turn.Time/second)
	if turn.ID != "" && turn.Time != 0 || turn.Text == "" {
		return xxhash.Sum64(packed)
	}
	return xxhash.Sum64(pack.Text(packed, turn.Speaker)) ^ xxhash.Sum64String(turn.Text)
}

// notes are the internal notes of one ticket id.
type notes struct {
	Rules
	key          export.Key
	byID, byText map[string][]*ingest.Turn
	// public has the fingerprints of messages that a record shows both as a note and to the customer.
	public []uint64
	// found has the fingerprints of the notes, and of the turns that they took away.
	found []uint64
}

// withoutNotes takes out of the records every message that is, or has been, an internal note. It
// returns what is left of each held ticket.
func (j *joiner) withoutNotes(held []export.Ticket, records []Record) (left [][]ingest.Turn) {
	n := notes{Rules: j.Rules}
	for i := range records {
		n.add(&records[i])
	}
	if len(n.found) > 0 || len(j.Rules.Gone.Private) > 0 {
		n.key = export.KeyOf(j.id)
	}
	for i := range held {
		kept, dropped := n.filter(held[i].Turns)
		left, j.Erased = append(left, kept), append(j.Erased, dropped...)
	}
	for i := range records {
		kept, dropped := n.filter(records[i].Turns)
		records[i].Turns, j.Skipped.Private = kept, j.Skipped.Private+min(len(dropped), 1)
	}
	if news := slices.DeleteFunc(n.found, func(note uint64) bool { return n.Gone.isPrivate(n.key, note) }); len(news) > 0 {
		j.Outcome.Gone.withdraw(n.key, news)
	}
	return left
}

func (n *notes) add(r *Record) {
	for i := range r.Notes {
		note := &r.Notes[i]
		if note.Text == "" {
			note = &ingest.Turn{ID: note.ID}
		} else if twin := slices.IndexFunc(r.Turns, func(turn ingest.Turn) bool { return n.is(note, &turn) }); twin >= 0 {
			n.public = append(n.public, fingerprint(&r.Turns[twin]))
			continue
		}
		if n.byID == nil {
			n.byID, n.byText = map[string][]*ingest.Turn{}, map[string][]*ingest.Turn{}
		}
		n.byID[note.ID], n.byText[note.Text] = append(n.byID[note.ID], note), append(n.byText[note.Text], note)
		n.found = append(n.found, fingerprint(note))
	}
}

// is reports whether a turn is the message that a note is.
func (n *notes) is(note, turn *ingest.Turn) bool {
	sameText := func() bool { return note.Text == turn.Text || n.Redact && unmasks(note.Text, turn.Text) }
	if note.ID != "" && turn.ID != "" {
		return note.ID == turn.ID && (note.Text == "" || note.Time != 0 && turn.Time != 0 && timesAgree(note.Time, turn.Time) || sameText())
	}
	return timesAgree(note.Time, turn.Time) && (note.Speaker == turn.Speaker || n.Redact && unmasks(note.Speaker, turn.Speaker)) && sameText()
}

func (n *notes) filter(turns []ingest.Turn) (kept, dropped []ingest.Turn) {
	if len(n.found) == 0 && len(n.Gone.Private[n.key]) == 0 {
		return turns, nil
	}
	return partition(turns, func(turn *ingest.Turn) bool {
		own := fingerprint(turn)
		if slices.Contains(n.public, own) || !n.wasNote(turn, own) && !n.isNote(turn) {
			return false
		}
		n.found = append(n.found, own)
		return true
	})
}

// wasNote goes by the notes of earlier runs. The turn's export may have begun to give ids since.
func (n *notes) wasNote(turn *ingest.Turn, own uint64) bool {
	if n.Gone.isPrivate(n.key, own) {
		return true
	}
	withoutID := *turn
	withoutID.ID = ""
	return turn.ID != "" && (n.Gone.isPrivate(n.key, fingerprint(&ingest.Turn{ID: turn.ID})) || n.Gone.isPrivate(n.key, fingerprint(&withoutID)))
}

func (n *notes) isNote(turn *ingest.Turn) bool {
	is := func(note *ingest.Turn) bool { return n.is(note, turn) }
	if turn.ID != "" && slices.ContainsFunc(n.byID[turn.ID], is) || slices.ContainsFunc(n.byText[turn.Text], is) {
		return true
	}
	if n.Redact && strings.Contains(turn.Text, "[") {
		for _, some := range n.byText {
			if slices.ContainsFunc(some, is) {
				return true
			}
		}
	}
	return false
}
