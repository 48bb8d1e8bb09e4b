package ingest

import (
	"cmp"
	"slices"
)

// Joined is a conversation with a run's records applied to it.
type Joined struct {
	Conversation
	// Replaced is set when stored turns were changed. Otherwise the stored turns lead the new ones.
	Replaced bool
	// Known counts the records that added nothing.
	Known int
	// Conflicts are the records left out because they contradict what was there.
	Conflicts []Conflict
	// Origin is the first record that gave turns.
	Origin Place
}

// Conflict is a record that contradicts an earlier one.
type Conflict struct {
	Place Place
	// Against is the earlier record. It is zero when that came in an earlier run.
	Against Place
	Kind    ConflictKind
}

// ConflictKind says what two records disagree on.
type ConflictKind uint8

// The ways in which records contradict each other.
const (
	OtherTurns ConflictKind = iota // one conversation id, different turns
	OtherText                      // one message id, different text
	OtherOwner                     // a history's id is also the id of a ticket that belongs to none
)

// A thread is the turns of one ticket, or of a whole conversation that has no tickets.
type thread struct {
	ticket   string
	turns    []Turn
	stored   int // how many of turns are in the stored conversation
	replaced bool
	place    Place
	rows     []*Record
	start    Time // of the first turn to be appended, for ordering tickets
}

type joiner struct {
	Joined
	replace bool
	threads map[string]*thread
	order   []*thread // those that this run names, as first named
}

// Join applies records of one id, in input order, to the stored conversation, which may be empty.
// It only appends, unless replace lets a record overrule the stored turns that it contradicts.
// A whole record counts where it extends its conversation or ticket; a row counts where it is new.
func Join(stored Conversation, records []Record, replace bool) Joined {
	j := joiner{replace: replace, threads: map[string]*thread{}}
	j.ID, j.Ungrouped, j.Pieces = records[0].ID, stored.Ungrouped, slices.Clip(stored.Pieces)
	if len(stored.Turns) == 0 {
		j.Ungrouped = records[0].Ungrouped
		if len(records[0].Tickets) > 0 {
			stored, j.Origin, records = records[0].Conversation(), records[0].Place, records[1:]
		}
	}
	for ticket, turns := range stored.Runs() {
		t := j.thread(ticket.ID)
		t.turns = extend(t.turns, turns)
		t.stored = len(t.turns)
	}
	for i := range records {
		j.apply(&records[i])
	}
	for _, t := range j.order {
		j.addRows(t)
	}
	j.assemble(stored)
	return j.Joined
}

// Conversation is what a whole record amounts to on its own.
func (r *Record) Conversation() Conversation {
	c := Conversation{ID: r.ID, Turns: r.Turns, Tickets: r.Tickets, Ungrouped: r.Ungrouped}
	if r.Ticket != "" {
		c.Tickets = []Ticket{{ID: r.Ticket}}
	}
	return c
}

func (j *joiner) thread(ticket string) *thread {
	t := j.threads[ticket]
	if t == nil {
		t = &thread{ticket: ticket}
		j.threads[ticket] = t
		j.order = append(j.order, t)
	}
	return t
}

func (j *joiner) apply(r *Record) {
	switch {
	case r.Ungrouped != j.Ungrouped:
		j.Conflicts = append(j.Conflicts, Conflict{r.Place, j.order[0].place, OtherOwner})
	case r.Row:
		t := j.thread(r.Ticket)
		t.rows = append(t.rows, r)
	case len(r.Tickets) == 0:
		j.addWhole(j.thread(r.Ticket), r.Turns, r.Place)
	default:
		whole := map[string][]Turn{}
		for ticket, turns := range r.Conversation().Runs() {
			whole[ticket.ID] = extend(whole[ticket.ID], turns)
		}
		for _, ticket := range r.Tickets {
			if turns, first := whole[ticket.ID]; first {
				j.addWhole(j.thread(ticket.ID), turns, r.Place)
				delete(whole, ticket.ID)
			}
		}
	}
}

func (j *joiner) addWhole(t *thread, turns []Turn, place Place) {
	switch {
	case Extends(t.turns, turns):
		j.Known++
		return
	case Extends(turns, t.turns):
		t.turns = extend(t.turns, turns[len(t.turns):])
	case j.replace:
		t.turns, t.replaced = slices.Clip(turns), true
	default:
		j.Conflicts = append(j.Conflicts, Conflict{place, t.place, OtherTurns})
		return
	}
	t.place = place
	j.Origin = cmp.Or(j.Origin, place)
}

const second Time = 1e6

// Extends reports whether turns begins with all of start. Exports differ in the ids and the
// precision of the times they give, so ids are ignored and times need only agree to a second.
func Extends(turns, start []Turn) bool {
	return len(turns) >= len(start) && slices.EqualFunc(turns[:len(start)], start, func(a, b Turn) bool {
		return a.Text == b.Text && a.Speaker == b.Speaker &&
			(a.Time == 0 || b.Time == 0 || max(a.Time-b.Time, b.Time-a.Time) < second)
	})
}

// assemble lays out the stored runs, with each replaced ticket whole where it first stood, and then
// the new turns ticket by ticket in time order.
func (j *joiner) assemble(stored Conversation) {
	placed := map[*thread]bool{}
	for ticket, turns := range stored.Runs() {
		t := j.threads[ticket.ID]
		switch {
		case !t.replaced:
			j.Append(t.ticket, turns)
		case !placed[t]:
			j.Append(t.ticket, t.turns)
			placed[t], t.stored = true, len(t.turns)
		}
	}
	j.Replaced = !Extends(j.Turns, stored.Turns)

	grown := slices.DeleteFunc(j.order, func(t *thread) bool { return len(t.turns) <= t.stored })
	var last Time
	for _, t := range grown {
		if i := slices.IndexFunc(t.turns[t.stored:], func(turn Turn) bool { return turn.Time != 0 }); i >= 0 {
			last = t.turns[t.stored+i].Time
		}
		t.start = last
	}
	slices.SortStableFunc(grown, func(a, b *thread) int { return cmp.Compare(a.start, b.start) })
	for _, t := range grown {
		j.Append(t.ticket, t.turns[t.stored:])
	}
}
