package ticket

import (
	"cmp"
	"slices"

	"dogear/export"
	"dogear/ingest"
)

// MaxOwners is the most owners that one ticket can have had. An id that is given with more is a number
// that each customer has, such as "session 1", and each of them keeps their own.
const MaxOwners = 5

// threads sorts the records of one id by the ticket that they are about. Nearly always that is one.
// left has the turns of each held ticket that are not notes.
func (j *joiner) threads(held []export.Ticket, left [][]ingest.Turn, records []Record) []*thread {
	s := sorter{joiner: j, records: records, byOwner: map[string]*thread{}}
	for i := range held {
		t := s.begin()
		t.held, t.Ticket = &held[i], held[i]
		t.Turns, t.removed = left[i], len(held[i].Turns)-len(left[i])
		s.give(t, j.ownerOf(held[i]), held[i].Scope)
	}
	s.many = j.Shared || countOwners(s.byOwner, records) > MaxOwners
	// Those with an owner go first, because they show how many tickets there are.
	for _, owned := range []bool{true, false} {
		for i := range records {
			if r := &records[i]; (r.Home != "") == owned {
				s.place(r)
			}
		}
	}
	for _, t := range s.threads {
		slices.SortStableFunc(t.records, func(a, b *Record) int { return cmp.Compare(a.Order, b.Order) })
	}
	j.shared = s.many || len(s.threads) > 1
	return s.threads
}

func countOwners(known map[string]*thread, records []Record) int {
	var others []string
	for i := 0; i < len(records) && len(others) <= MaxOwners; i++ {
		if owner := records[i].Home; owner != "" && known[owner] == nil && !slices.Contains(others, owner) {
			others = append(others, owner)
		}
	}
	return len(known) + len(others)
}

type sorter struct {
	*joiner
	records []Record
	threads []*thread
	byOwner map[string]*thread
}

func (s *sorter) begin() *thread {
	t := &thread{Ticket: export.Ticket{ID: s.id}}
	s.threads = append(s.threads, t)
	return t
}

func (s *sorter) give(t *thread, owner, scope string) {
	if owner != "" && s.byOwner[owner] == nil {
		s.byOwner[owner], t.owners, scope = t, append(t.owners, owner), s.scopeOf(owner)
	}
	t.scope = cmp.Or(t.scope, scope)
}

func (s *sorter) place(r *Record) {
	t, sure := s.find(r)
	if !sure {
		s.Conflicts = append(s.Conflicts, Conflict{Place: r.Place, Kind: OtherOwner})
		return
	}
	if t == nil {
		t = s.begin()
	}
	s.give(t, r.Home, r.State.Scope)
	t.records = append(t.records, r)
}

// find gives the ticket that a record is about, or nil if that is a new one.
func (s *sorter) find(r *Record) (t *thread, sure bool) {
	if t := s.byOwner[r.Home]; t != nil || len(s.threads) == 0 && !s.many {
		return t, true
	}
	if s.many {
		return nil, r.Home != ""
	}
	scope := s.scopeOfRecord(r)
	var near []*thread
	for _, t := range s.threads {
		if scope == "" || t.scope == "" || t.scope == scope {
			near = append(near, t)
		}
	}
	if len(near) == 1 && (r.Home == "" || len(near[0].owners) == 0 || r.Row && !near[0].clashes(r)) {
		return near[0], true
	}
	same := func(t *thread) bool {
		return t.overlaps(r.Turns, scope) || s.Redact && t.overlaps(masked(r.Turns), scope)
	}
	if i := slices.IndexFunc(s.threads, same); i >= 0 {
		return s.threads[i], true
	}
	if i := slices.IndexFunc(near, func(t *thread) bool { return s.edits(r, t) }); i >= 0 {
		return near[i], true
	}
	if r.Home != "" {
		return nil, true
	}
	// Only one ticket without an owner can have the id.
	if len(near) == 0 {
		return nil, !slices.ContainsFunc(s.threads, func(t *thread) bool { return len(t.owners) == 0 })
	}
	near = slices.DeleteFunc(near, func(t *thread) bool {
		return !slices.ContainsFunc(t.records, func(other *Record) bool { return other.Place.File == r.Place.File })
	})
	if len(near) != 1 {
		return nil, false
	}
	return near[0], true
}

// edits reports whether a whole record is a ticket under a new owner, although every turn has other text.
// A file that has both shows that they are two. Without times the signs are weak, and count only under
// Replace, for an id that no two customers have yet.
func (s *sorter) edits(r *Record, t *thread) bool {
	beside := func(other Record) bool { return other.Place.File == r.Place.File && s.byOwner[other.Home] == t }
	if r.Row || len(r.Turns) == 0 || t.held == nil && !r.Replace || slices.ContainsFunc(s.records, beside) {
		return false
	}
	const day, longestCounter = 86400 * second, 2
	return t.anyTurns(func(turns []ingest.Turn) bool {
		return slices.ContainsFunc(turns, func(old ingest.Turn) bool {
			return slices.ContainsFunc(r.Turns, func(now ingest.Turn) bool {
				timed := old.Time%day != 0 && now.Time != 0
				named := old.ID == now.ID && len(old.ID) > longestCounter || r.Title != "" && r.Title == t.Title
				return mayBeOne(old, now) && (timed || named && r.Replace && len(s.threads) == 1)
			})
		})
	})
}

// anyTurns reports whether test holds for the thread's stored turns, or for those of one of its records.
func (t *thread) anyTurns(test func([]ingest.Turn) bool) bool {
	return test(t.Turns) || slices.ContainsFunc(t.records, func(r *Record) bool { return test(r.Turns) })
}

// overlaps takes a ticket to have changed its scope only if the two have a turn with the same time.
// The tickets of two brands may well begin with the same greeting.
func (t *thread) overlaps(other []ingest.Turn, scope string) bool {
	return t.anyTurns(func(turns []ingest.Turn) bool {
		if scope == "" || t.scope == "" || t.scope == scope {
			return Overlap(turns, other)
		}
		return Overlap(timed(turns), timed(other))
	})
}

func timed(turns []ingest.Turn) []ingest.Turn {
	kept, _ := partition(turns, func(turn *ingest.Turn) bool { return turn.Time == 0 })
	return kept
}

// Overlap reports whether two lists of turns are surely of one ticket: one begins the other, or they
// share a turn that has an id or a time.
func Overlap(a, b []ingest.Turn) bool {
	if len(a) > 0 && len(b) > 0 && (Extends(a, b) || Extends(b, a)) {
		return true
	}
	return slices.ContainsFunc(a, func(x ingest.Turn) bool {
		return !bare(&x) && slices.ContainsFunc(b, func(y ingest.Turn) bool {
			return sameTurn(x, y) && (x.Time != 0 && y.Time != 0 || x.ID != "" && x.ID == y.ID)
		})
	})
}

// clashes reports whether a row has the message id of another turn of the thread, as happens where
// two tickets each count their messages from 1.
func (t *thread) clashes(r *Record) bool {
	return len(r.Turns) > 0 && r.Turns[0].ID != "" && t.anyTurns(func(turns []ingest.Turn) bool {
		return slices.ContainsFunc(turns, func(turn ingest.Turn) bool {
			row := r.Turns[0]
			return turn.ID == row.ID && (!timesAgree(turn.Time, row.Time) || turn.Time == 0 && turn.Text != row.Text && !unmasks(row.Text, turn.Text))
		})
	})
}
