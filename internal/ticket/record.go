package ticket

import (
	"cmp"
	"slices"
	"strings"

	"dogear/export"
	"dogear/ingest"
)

// Record is what a log, or another archive, says about a ticket.
type Record struct {
	// Record's Owner is not set; Home and Scope take its place.
	ingest.Record
	// Home is the id of the owner's history, or empty if no owner is given.
	Home string
	// State is that of a ticket from another archive. For a log it has only the Scope.
	State export.TicketState
	// Replace lets the record overrule the turns that it contradicts.
	Replace bool
	// Order is the record's position in the input.
	Order int64

	// turns is how many turns the ticket has up to the one that the owner was given with, if that is known yet.
	turns int
	// complete is set for a whole record that has lost no turn to what is forgotten.
	complete bool
	// overrules is set once it has replaced the ticket's turns.
	overrules bool
}

// FromLog prepares a record of the input.
func (r Rules) FromLog(in ingest.Record) Record {
	record, owner := Record{Record: in}, in.Owner
	switch record.Owner = nil; {
	case len(owner) == 0:
	case !slices.Contains(owner, ""):
		record.Home = export.HistoryID(owner)
	case !slices.Contains(owner[:len(owner)-1], ""):
		record.State.Scope = r.scopeOf(export.HistoryID(owner))
	}
	return record
}

// FromArchive prepares a ticket of another archive.
func (r Rules) FromArchive(t export.Ticket, archive string) Record {
	in := ingest.Record{ID: t.ID, Title: t.Title, Attributes: t.Attributes, Row: t.Rows, Turns: t.Turns, Place: ingest.Place{File: archive}}
	return Record{Record: in, Home: r.ownerOf(t), State: t.TicketState}
}

// HomeOf gives the conversation that a record would be in on its own.
func (r Rules) HomeOf(record *Record) string { return r.home(record.ID, record.Home) }

func (r Rules) home(id, owner string) string {
	switch {
	case r.GroupFields == 0:
		return id
	case owner == "":
		return export.OwnerlessID(id)
	}
	return owner
}

// ownerOf gives the id of the history that a ticket is in, or "" if it is in none.
func (r Rules) ownerOf(t export.Ticket) string {
	if r.GroupFields == 0 || export.IsOwnerless(t.Home) {
		return ""
	}
	return t.Home
}

// scopeOf gives all values of a history's id but the last. With --group-by brand,customer_id that is
// the brand, and each brand may number its tickets from 1.
func (r Rules) scopeOf(owner string) string {
	if r.GroupFields < 2 {
		return ""
	}
	return owner[:strings.LastIndexByte(owner, '/')+1]
}

func (r Rules) scopeOfRecord(record *Record) string {
	return cmp.Or(r.scopeOf(record.Home), record.State.Scope)
}

func (j *joiner) scopeOfHeld(t export.Ticket) string { return cmp.Or(j.scopeOf(j.ownerOf(t)), t.Scope) }

// Alone is Join for one record of a ticket that is not stored. It leaves the record as it is.
func (r Rules) Alone(record *Record) Outcome {
	if r.GroupFields > 0 || record.Row || r.Redact || len(record.Notes) > 0 || !r.Gone.IsEmpty() {
		own := *record
		if r.Redact {
			own.Turns = slices.Clone(own.Turns)
		}
		return r.Join(record.ID, nil, []Record{own})
	}
	// Nothing bears on the commonest record of all, which is spared the work.
	t := export.Ticket{ID: record.ID, Home: record.ID, Title: record.Title, Attributes: record.Attributes, Turns: record.Turns, TicketState: record.State}
	return Outcome{Changes: []Change{{Ticket: t, Origin: record.Place}}}
}

// Unite gives the changes that leave a ticket in one history, where format 1 has it in several. It
// gives none unless the copies, which come oldest first, are surely of one ticket.
func (r Rules) Unite(copies []export.Ticket) (changes []Change) {
	var records []Record
	for i, t := range copies[1:] {
		overlaps := slices.ContainsFunc(copies[:i+1], func(other export.Ticket) bool { return Overlap(other.Turns, t.Turns) })
		if !overlaps && (len(copies) > 2 || r.ownerOf(t) != "" && r.ownerOf(copies[0]) != "") {
			return nil
		}
		record := r.FromArchive(t, "")
		record.Order = int64(i)
		record.Row = !Extends(t.Turns, copies[0].Turns) && !Extends(copies[0].Turns, t.Turns)
		record.State.Rows = record.Row
		records, changes = append(records, record), append(changes, Change{Ticket: export.Ticket{ID: t.ID, Home: t.Home}})
	}
	outcome := r.Join(copies[0].ID, copies[:1], records)
	if len(outcome.Conflicts) > 0 {
		return nil
	}
	changes = slices.DeleteFunc(changes, func(leaves Change) bool {
		return slices.ContainsFunc(outcome.Changes, func(c Change) bool { return c.Home == leaves.Home })
	})
	return append(changes, outcome.Changes...)
}
