// Package ticket is the one place that decides whose a ticket is, which of its turns may be stored,
// and on which pages. Indexing, merging, recutting, migrating and forgetting all go through it.
//
// It guarantees that a ticket is in one history, that of the owner given with its latest turn; that
// nothing forgotten, expired or made private is stored again; and that a page number never comes to
// mean other text. It reads and writes no file.
package ticket

import (
	"cmp"
	"maps"
	"slices"

	"dogear/export"
	"dogear/ingest"
)

// Rules are the settings of one archive.
type Rules struct {
	// GroupFields counts the fields of --group-by.
	GroupFields int
	Redact      bool
	// Gone is only read.
	Gone Gone
	// Shared says that more than MaxOwners have a ticket with the id at hand, though not all are passed to Join.
	Shared bool
}

// Outcome is what some records do to the tickets that have one id.
type Outcome struct {
	Changes []Change
	// Unchanged lists the homes of the stored tickets that the records name and leave as they are.
	Unchanged []string
	// Moved is set if a ticket went to another history.
	Moved bool
	// Reassigned is set if the records of a new ticket name several owners.
	Reassigned bool
	// Skipped counts records by why they, or some of their turns, were left out.
	Skipped   Skipped
	Conflicts []Conflict
	// Gone is what must stay out from now on, and Erased are the stored words that it takes away.
	Gone   Gone
	Erased []ingest.Turn
}

// Skipped counts records that added nothing, or that lost turns.
type Skipped struct{ Known, Forgotten, Expired, Private int }

// Change is a ticket as it is now. With no turns, it leaves its home.
type Change struct {
	export.Ticket
	// Origin is the first record that gave it turns, and Order the Order of its first record.
	Origin ingest.Place
	Order  int64
}

// Conflict is a record that was left out because it contradicts another.
type Conflict struct {
	Place ingest.Place
	// Against is the other record. It is zero when that came in an earlier run.
	Against ingest.Place
	Kind    ConflictKind
}

// ConflictKind says what two records disagree on.
type ConflictKind uint8

// The ways in which records contradict each other.
const (
	OtherTurns ConflictKind = iota // one ticket id, different turns
	OtherText                      // one message id, different text
	OtherOwner                     // several customers have the ticket id, and the record names none
	OtherID                        // format 1 stored its turns under another id
)

// A thread is one ticket while records are applied to it.
type thread struct {
	// held is the ticket as it is stored, if it is.
	held *export.Ticket
	// owners are all that it has or is given, and scope is their leading values.
	owners  []string
	scope   string
	records []*Record

	export.Ticket
	// place is the record that last gave turns, and origin the first.
	place, origin ingest.Place
	// reached is the moment of its last turn before the records, and removed counts the stored turns that went.
	reached export.Moment
	removed int
}

type joiner struct {
	Rules
	Outcome
	id string
	// shared is set if several customers have a ticket with the id, and many if more than MaxOwners have.
	shared, many bool
}

// Join applies records of one ticket id, in input order, to the stored tickets with that id. It may
// change the records. It only appends, but where a turn must go or a record is marked Replace.
// A whole record counts where it extends its ticket; a row counts where it is new. With no records,
// it applies what is gone.
func (r Rules) Join(id string, held []export.Ticket, records []Record) Outcome {
	j := joiner{Rules: r, id: id}
	left := j.withoutNotes(held, records)
	threads := j.threads(held, left, records)
	for _, t := range threads {
		j.settle(t)
	}
	return j.Outcome
}

func (j *joiner) settle(t *thread) {
	erased := j.admit(t)
	if j.Redact {
		t.redact()
	}
	if t.Migrated {
		t.keepReading()
	}
	t.records = slices.DeleteFunc(t.records, func(r *Record) bool { return !r.Row && !j.addWhole(t, r) })
	j.addRows(t)
	j.describe(t, erased)
	j.assign(t)
	j.Reassigned = j.Reassigned || t.held == nil && len(t.owners) > 1
	j.admitToHome(t)
	j.report(t)
}

// addWhole reports whether the record agrees with the ticket.
func (j *joiner) addWhole(t *thread, r *Record) bool {
	switch {
	case Extends(t.Turns, r.Turns):
		j.Skipped.Known += min(len(r.Turns), 1)
		return true
	case len(t.Turns) == 0:
		t.Turns = slices.Clip(r.Turns)
	case Extends(r.Turns, t.Turns):
		t.Turns = append(slices.Clip(t.Turns), r.Turns[len(t.Turns):]...)
	case r.State.Rows && messageOf(&r.Turns[0]) != messageOf(&t.Turns[0]):
		r.Row = true // a shard that was built again from later logs
		return true
	case r.Replace:
		t.Turns, r.overrules = slices.Clip(r.Turns), true
	case t.Rows && complements(r.Turns, t.Turns):
		r.Row = true
		return true
	default:
		j.Conflicts = append(j.Conflicts, Conflict{r.Place, t.place, OtherTurns})
		return false
	}
	t.Rows, t.place, t.origin = false, r.Place, cmp.Or(t.origin, r.Place)
	t.takePieces(r)
	return true
}

// complements reports whether a whole record has turns that are missing among some that came as rows,
// because the logs of those began later. It must be known to be of the same ticket, or end before they begin.
func complements(whole, rows []ingest.Turn) bool {
	for _, turn := range whole {
		mayBe := func(row ingest.Turn) bool { return mayBeOne(row, turn) }
		is := func(row ingest.Turn) bool { return mayBe(row) && row.Text == turn.Text && !onlyTextTells(&row, &turn) }
		if bare(&turn) || slices.ContainsFunc(rows, mayBe) && !slices.ContainsFunc(rows, is) {
			return false
		}
	}
	end := lastMoment(whole, nil).Time
	return Overlap(whole, rows) || end != 0 && end < rows[0].Time
}

const second ingest.Time = 1e6

// Extends reports whether turns begins with all of start. Exports differ in the ids and the
// precision of the times they give, so ids are ignored and times need only agree to a second.
func Extends(turns, start []ingest.Turn) bool {
	return len(turns) >= len(start) && slices.EqualFunc(turns[:len(start)], start, sameTurn)
}

func sameTurn(a, b ingest.Turn) bool {
	return a.Text == b.Text && a.Speaker == b.Speaker && timesAgree(a.Time, b.Time)
}

// mayBeOne reports whether nothing but their texts tells two turns apart. Either may lack an id or a time.
func mayBeOne(a, b ingest.Turn) bool {
	return a.Speaker == b.Speaker && timesAgree(a.Time, b.Time) && (a.ID == b.ID || a.ID == "" || b.ID == "")
}

func timesAgree(a, b ingest.Time) bool { return a == 0 || b == 0 || max(a-b, b-a) < second }

// report adds to the outcome what has become of a ticket.
func (j *joiner) report(t *thread) {
	change := Change{Ticket: t.Ticket, Origin: t.origin}
	if len(t.records) > 0 {
		change.Order = t.records[0].Order
	}
	switch held := t.held; {
	case held != nil && (len(t.Turns) == 0 || held.Home != t.Home):
		j.Changes = append(j.Changes, Change{Ticket: export.Ticket{ID: j.id, Home: held.Home}})
		j.Moved = j.Moved || len(t.Turns) > 0
	case held != nil && slices.Equal(held.Turns, t.Turns) && held.Title == t.Title && maps.Equal(held.Attributes, t.Attributes) && held.Owned == t.Owned:
		if len(t.records) > 0 {
			j.Unchanged = append(j.Unchanged, t.Home)
		}
		return
	}
	if len(t.Turns) > 0 {
		j.Changes = append(j.Changes, change)
	}
}
