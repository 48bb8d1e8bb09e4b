package ticket

import (
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"dogear/export"
	"dogear/ingest"
	"dogear/internal/pack"
)

// notes are the internal notes of one ticket id in one scope. Those of the empty scope bear on all.
type notes struct {
	Rules
	key   export.Key
	scope string
	// oneOwner is set if no second customer has the ticket id, so that a message id is of one message.
	oneOwner     bool
	byID, byText map[string][]*ingest.Turn
	// public has the fingerprints of messages that a record shows both as a note and to the customer.
	public []uint64
	// found has the fingerprints of the notes, and of the turns that they took away.
	found []uint64
}

// fingerprint knows a message again without holding it: by its id and time, or else by all of it.
// A note that is nothing but an id stands for any message with that id.
func (n *notes) fingerprint(turn ingest.Turn) uint64 {
	var space [128]byte
	packed := append(pack.Number(pack.Text(space[:0], turn.ID), turn.Time/second), n.scope...)
	if turn.ID != "" && turn.Time != 0 || turn.Text == "" {
		return xxhash.Sum64(packed)
	}
	return xxhash.Sum64(pack.Text(packed, turn.Speaker)) ^ xxhash.Sum64String(turn.Text)
}

// lesser gives the fingerprints that a message has in exports that lack its id, its time or both.
func (n *notes) lesser(turn ingest.Turn) []uint64 {
	noID, noTime, neither := turn, turn, turn
	noID.ID, noTime.Time, neither.ID, neither.Time = "", 0, "", 0
	return []uint64{n.fingerprint(noID), n.fingerprint(noTime), n.fingerprint(neither)}
}

// remember stores the lesser fingerprints inverted, so that they match only a turn that says no more
// than they do. The same words at another time are another message.
func (n *notes) remember(turn ingest.Turn) {
	if n.found = append(n.found, n.fingerprint(turn)); turn.Text != "" {
		for _, lesser := range n.lesser(turn) {
			n.found = append(n.found, ^lesser)
		}
	}
}

// wasNote goes by the notes of earlier runs, whose exports may have said more of a message, or less.
func (n *notes) wasNote(turn ingest.Turn) bool {
	own := n.fingerprint(turn)
	forms := append(n.lesser(turn), own, ^own, n.fingerprint(ingest.Turn{ID: turn.ID}))
	return slices.ContainsFunc(forms, func(form uint64) bool { return n.Gone.isPrivate(n.key, form) })
}

// withoutNotes takes out of the records every message that is, or has been, an internal note. It
// returns what is left of each held ticket.
func (j *joiner) withoutNotes(held []export.Ticket, records []Record) (left [][]ingest.Turn) {
	scopes := j.notesByScope(held, records)
	for _, t := range held {
		kept, dropped := scopes.filter(j.scopeOfHeld(t), t.Turns)
		left, j.Erased = append(left, kept), append(j.Erased, dropped...)
	}
	for i := range records {
		kept, dropped := scopes.filter(j.scopeOfRecord(&records[i]), records[i].Turns)
		records[i].Turns, j.Skipped.Private = kept, j.Skipped.Private+min(len(dropped), 1)
	}
	for _, n := range scopes {
		if news := slices.DeleteFunc(n.found, func(note uint64) bool { return n.Gone.isPrivate(n.key, note) }); len(news) > 0 {
			j.Outcome.Gone.withdraw(n.key, news)
		}
	}
	return left
}

type scopedNotes map[string]*notes

// notesByScope gives nil for a ticket id that has never had a note.
func (j *joiner) notesByScope(held []export.Ticket, records []Record) scopedNotes {
	private := j.Rules.Gone.Private
	if !slices.ContainsFunc(records, func(r Record) bool { return len(r.Notes) > 0 }) && (len(private) == 0 || len(private[export.KeyOf(j.id)]) == 0) {
		return nil
	}
	scopes, owners := scopedNotes{}, map[string]*thread{}
	in := func(scope string) *notes {
		if scopes[scope] == nil {
			scopes[scope] = &notes{Rules: j.Rules, key: export.KeyOf(j.id), scope: scope}
		}
		return scopes[scope]
	}
	for _, t := range held {
		in(j.scopeOfHeld(t))
		owners[t.Home] = new(thread)
	}
	for i := range records {
		in(j.scopeOfRecord(&records[i])).add(&records[i])
	}
	unscoped := in("")
	unscoped.oneOwner = !j.Shared && (j.GroupFields == 0 || countOwners(owners, records) <= 1)
	for _, n := range scopes {
		n.oneOwner = unscoped.oneOwner
	}
	return scopes
}

func (s scopedNotes) filter(scope string, turns []ingest.Turn) (kept, dropped []ingest.Turn) {
	if s == nil {
		return turns, nil
	}
	return partition(turns, func(turn *ingest.Turn) bool {
		if scope != "" {
			return s[scope].takes(turn) || s[""].takes(turn)
		}
		takes := false
		for _, n := range s {
			takes = n.takes(turn) || takes
		}
		return takes
	})
}

func (n *notes) takes(turn *ingest.Turn) bool {
	switch {
	case slices.Contains(n.public, n.fingerprint(*turn)):
		return false
	case n.isNote(turn):
		n.remember(*turn)
		return true
	}
	return n.wasNote(*turn)
}

func (n *notes) add(r *Record) {
	for i := range r.Notes {
		note := &r.Notes[i]
		if note.Text == "" {
			note = &ingest.Turn{ID: note.ID}
		} else if twin := slices.IndexFunc(r.Turns, func(turn ingest.Turn) bool { return n.is(note, &turn) }); twin >= 0 {
			n.public = append(n.public, n.fingerprint(r.Turns[twin]))
			continue
		}
		if note.ID == "" && note.Text == "" {
			continue
		}
		if n.byID == nil {
			n.byID, n.byText = map[string][]*ingest.Turn{}, map[string][]*ingest.Turn{}
		}
		n.byID[note.ID], n.byText[note.Text] = append(n.byID[note.ID], note), append(n.byText[note.Text], note)
		n.remember(*note)
	}
}

// is reports whether a turn is the message that a note is. Its text may have been edited as it was made private.
func (n *notes) is(note, turn *ingest.Turn) bool {
	sameText := func() bool { return note.Text == turn.Text || n.Redact && unmasks(note.Text, turn.Text) }
	if note.ID != "" && turn.ID != "" {
		timed := note.Time != 0 && turn.Time != 0
		sure := timesAgree(note.Time, turn.Time) && (timed || n.oneOwner && note.Speaker == turn.Speaker)
		return note.ID == turn.ID && (note.Text == "" || sure || sameText())
	}
	return timesAgree(note.Time, turn.Time) && (note.Speaker == turn.Speaker || n.Redact && unmasks(note.Speaker, turn.Speaker)) && sameText()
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
