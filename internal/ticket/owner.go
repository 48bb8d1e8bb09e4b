package ticket

import (
	"cmp"
	"maps"
	"slices"

	"dogear/export"
	"dogear/ingest"
)

// compareMoments goes by time or, where that does not tell, by the order of the turns.
func compareMoments(a, b export.Moment) int {
	if !timesAgree(a.Time, b.Time) {
		return cmp.Compare(a.Time, b.Time)
	}
	return a.Turns - b.Turns
}

// lastMoment is that of the latest of some turns and notes.
func lastMoment(turns, notes []ingest.Turn) export.Moment {
	m := export.Moment{Turns: len(turns)}
	if len(turns) > 0 && turns[len(turns)-1].Time == 0 {
		return m
	}
	for _, list := range [][]ingest.Turn{turns, notes} {
		for i := range list {
			m.Time = max(m.Time, list[i].Time)
		}
	}
	return m
}

// A timeline places records in the life of their ticket, once their turns have been joined.
type timeline struct {
	turns     []ingest.Turn
	positions map[content]int
}

// momentOf says when the record's owner, title and attributes were given.
func (l *timeline) momentOf(r *Record) export.Moment {
	m := cmp.Or(r.State.Owned, lastMoment(r.Turns, r.Notes))
	switch {
	case !r.Row || m.Turns == 0:
	case r.turns > 0 && m.Turns == len(r.Turns):
		m.Turns = r.turns
	default:
		m.Turns = l.position(&r.Turns[min(m.Turns, len(r.Turns))-1])
	}
	return m
}

func (l *timeline) position(turn *ingest.Turn) int {
	if l.positions == nil {
		l.positions = make(map[content]int, len(l.turns))
		for i := range slices.Backward(l.turns) {
			l.positions[contentOf(&l.turns[i])] = i + 1
		}
	}
	return l.positions[contentOf(turn)]
}

// assign gives a ticket to the owner who was given with its latest turn, and on a tie to the later in the input.
func (j *joiner) assign(t *thread) {
	owner, latest := "", export.Moment{}
	if t.held != nil {
		owner, latest = j.ownerOf(*t.held), cmp.Or(t.held.Owned, lastMoment(t.held.Turns, nil))
		latest.Turns = max(latest.Turns-t.removed, 0)
	}
	timeline := timeline{turns: t.Turns}
	for _, r := range t.records {
		if r.Home == "" || len(r.Turns)+len(r.Notes) == 0 {
			continue
		}
		if m := timeline.momentOf(r); owner == "" || r.overrules || compareMoments(m, latest) >= 0 {
			if r.Home != owner || compareMoments(m, latest) > 0 {
				latest = m
			}
			owner = r.Home
		}
	}
	t.Home, t.Owned, t.Scope = j.home(j.id, owner), export.Moment{}, ""
	if latest.Turns = min(latest.Turns, len(t.Turns)); owner == "" {
		t.Scope = t.scope
	} else if compareMoments(latest, lastMoment(t.Turns, nil)) != 0 {
		t.Owned = latest
	}
}

// describe takes the title and the attributes from the latest export, which is the file that has the
// ticket's latest turn. An older one only fills them in where there are none. The title of a ticket
// that has lost its beginning is left out, since it is made of the same words.
func (j *joiner) describe(t *thread, erased bool) {
	if !slices.ContainsFunc(t.records, (*Record).describes) {
		return
	}
	type source struct {
		*Record
		own export.Moment
	}
	var sources []source
	timeline, reach := timeline{turns: t.Turns}, map[string]export.Moment{}
	for _, r := range t.records {
		m := timeline.momentOf(r)
		if last, seen := reach[r.Place.File]; !seen || compareMoments(m, last) > 0 {
			reach[r.Place.File] = m
		}
		if r.describes() {
			sources = append(sources, source{r, m})
		}
	}
	slices.SortStableFunc(sources, func(a, b source) int {
		return cmp.Or(compareMoments(reach[a.Place.File], reach[b.Place.File]), compareRows(a.Record, b.Record, a.own, b.own))
	})
	untitled, plain := t.Title == "", len(t.Attributes) == 0
	for _, s := range sources {
		current := compareMoments(reach[s.Place.File], t.reached) >= 0
		if s.Title != "" && (current || untitled) && (!erased || s.complete) {
			t.Title = s.Title
		}
		if len(s.Attributes) > 0 && (current || plain) {
			t.takeAttributes(s.Record)
		}
	}
}

// compareRows orders two records of one file. Those of two files stay in input order.
func compareRows(a, b *Record, aMoment, bMoment export.Moment) int {
	if a.Place.File != b.Place.File {
		return 0
	}
	return compareMoments(aMoment, bMoment)
}

func (r *Record) describes() bool {
	return (r.Title != "" || len(r.Attributes) > 0) && len(r.Turns)+len(r.Notes) > 0
}

// takeAttributes lets a whole record replace them all, and a row those that it has.
func (t *thread) takeAttributes(r *Record) {
	if !r.Row || len(t.Attributes) == 0 {
		t.Attributes = r.Attributes
	} else if !maps.Equal(t.Attributes, r.Attributes) {
		t.Attributes = maps.Clone(t.Attributes)
		maps.Copy(t.Attributes, r.Attributes)
	}
}
