package update

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"dogear/export"
	"dogear/ingest"
	"dogear/internal/parallel"
	"dogear/internal/ticket"
)

// revisionsAtOnce is how many conversations a worker gathers before it hands them on.
const revisionsAtOnce = 64

// A Joiner joins records to what is stored, in bounded memory. It groups them by ticket id and has
// package ticket settle each group. Under --group-by it then groups the tickets that changed by their
// histories, since only then is it known whose they are.
type Joiner struct {
	Reviser
	// Keeps, if set, says whether a ticket that the archive lacks is to be stored in the given conversation.
	Keeps func(conversation string) bool
	// Joined, if set, is told what came of each group, from several goroutines.
	Joined func(records []ticket.Record, held []export.Stored, outcome *ticket.Outcome)
	// Progress, if set, is told of bytes of Size that are done.
	Progress func(bytes int64)

	byTicket *grouper
	mu       sync.Mutex // guards byHome
	byHome   *grouper
	added    int64
	moved    atomic.Bool
}

// NewJoiner prepares for about inputBytes of records. It asks for a scratch folder only if it spills.
func NewJoiner(r Reviser, inputBytes int64, scratch func() (string, error)) *Joiner {
	return &Joiner{Reviser: r, byTicket: newGrouper(inputBytes, scratch), byHome: newGrouper(inputBytes, scratch)}
}

// Near names the stored conversations that a ticket should be read with.
func (s *State) Near(id string) string {
	if !s.IsEmpty() {
		if held := s.Catalog.Tickets(export.KeyOf(id)); len(held) > 0 {
			return batchName(held[0])
		}
	}
	return id
}

// Add keeps a copy of the next record. near is State.Near of its id. It is for one goroutine at a time.
func (j *Joiner) Add(near string, r *ticket.Record) error {
	j.added++
	r.Order = j.added
	return j.byTicket.add(near, r.ID, r)
}

// Touch has the stored tickets with an id looked at again, for what is gone.
func (j *Joiner) Touch(state *State, id string) error {
	return j.Add(state.Near(id), &ticket.Record{Record: ingest.Record{ID: id}})
}

// TouchFor touches the stored tickets that something newly gone may bear on.
func (j *Joiner) TouchFor(state *State, news ticket.Gone) error {
	rules := j.Rules
	rules.Gone = news
	for _, p := range state.Parts {
		err := Touched(rules, state.Catalog, p, func(_ export.Stored, id string) error { return j.Touch(state, id) })
		if err != nil {
			return err
		}
	}
	return nil
}

// Touched visits the tickets of a part that the rules may take something from, with their conversations.
func Touched(rules ticket.Rules, catalog *export.Catalog, p *export.PartReader, visit func(s export.Stored, id string) error) error {
	list, err := p.List()
	for i := 0; i < len(list) && err == nil && !rules.Gone.IsEmpty(); i++ {
		var line export.Line
		line, err = list[i].Line()
		for n := 0; n < len(line.Pages) && err == nil; n++ {
			id := cmp.Or(line.Pages[n].SourceID, line.ConversationID)
			if n > 0 && line.Pages[n].SourceID == line.Pages[n-1].SourceID {
				continue
			}
			var ended ingest.Time
			if own := catalog.Tickets(export.KeyOf(id)); len(own) == 1 {
				ended = own[0].Ended()
			} else {
				ended = 1 // any of them may have expired
			}
			if rules.MayTouch(id, line.ConversationID, ended) {
				err = visit(list[i], id)
			}
		}
	}
	return err
}

// Revisit has a stored conversation revised even if no ticket of it changes.
func (j *Joiner) Revisit(s export.Stored) error {
	line, err := s.Line()
	return cmp.Or(err, j.byHome.add(batchName(s), line.ConversationID, new(ticket.Record)))
}

// Size is the bytes of the records that wait.
func (j *Joiner) Size() int64 { return j.byTicket.size() }

// Moved reports whether a ticket has gone to another history. Then the revisions must be committed
// together. That is known before the first of them is handed on.
func (j *Joiner) Moved() bool { return j.moved.Load() }

// Close deletes what was spilled.
func (j *Joiner) Close() error { return errors.Join(j.byTicket.close(), j.byHome.close()) }

// Join applies the records to a state, and hands each conversation that changes to put, from several goroutines.
func (j *Joiner) Join(ctx context.Context, state *State, workers int, put func(context.Context, []*Revision) error) error {
	err := j.eachGroup(ctx, j.byTicket, workers, put, func(r *reader, id string, records []ticket.Record) (*Revision, error) {
		changes, err := j.settle(state, r, id, records)
		switch {
		case err != nil || len(changes) == 0:
			return nil, err
		case j.GroupFields == 0:
			return j.revise(state, r, id, changes)
		}
		return nil, j.sendHome(state, changes)
	})
	if err := cmp.Or(err, j.byTicket.close()); err != nil {
		return err
	}
	return j.eachGroup(ctx, j.byHome, workers, put, func(r *reader, home string, records []ticket.Record) (*Revision, error) {
		return j.revise(state, r, home, changesIn(records))
	})
}

func (j *Joiner) eachGroup(ctx context.Context, g *grouper, workers int, put func(context.Context, []*Revision) error,
	join func(*reader, string, []ticket.Record) (*Revision, error)) error {
	shares, err := g.shares()
	if err != nil {
		return err
	}
	return parallel.Each(ctx, workers, shares, func(ctx context.Context, share share) error {
		var r reader
		var revisions []*Revision
		err := share.each(func(id string, records []ticket.Record) error {
			revision, err := join(&r, id, records)
			if revision != nil {
				revisions = append(revisions, revision)
			}
			if err == nil && len(revisions) == revisionsAtOnce {
				revisions, err = nil, put(ctx, revisions)
			}
			return cmp.Or(err, ctx.Err())
		})
		if j.Progress != nil && g == j.byTicket {
			j.Progress(share.bytes)
		}
		if err != nil {
			return err
		}
		return put(ctx, revisions)
	})
}

// settle joins the records of one ticket id, and gives the changes to make.
func (j *Joiner) settle(state *State, r *reader, id string, records []ticket.Record) ([]ticket.Change, error) {
	records = slices.DeleteFunc(records, func(r ticket.Record) bool { return len(r.Turns)+len(r.Notes) == 0 })
	stored := state.Catalog.Tickets(export.KeyOf(id))
	outcome, repeats := j.repeats(id, stored, records)
	if !repeats {
		rules := j.Rules
		rules.Shared = len(stored) > ticket.MaxOwners
		held, err := r.tickets(id, concerned(stored, records))
		if err != nil {
			return nil, err
		}
		outcome = rules.Join(id, held, records)
		if twice, err := state.repeatsMigrated(outcome.Changes, held); err != nil {
			return nil, err
		} else if twice {
			outcome = refuse(rules, id, held, records)
		}
	}
	if j.Keeps != nil && !outcome.Moved {
		outcome.Changes = slices.DeleteFunc(outcome.Changes, func(c ticket.Change) bool { return !j.Keeps(c.Home) && !holds(stored, c.Home) })
	}
	if outcome.Moved {
		j.moved.Store(true)
	}
	if j.Joined != nil {
		j.Joined(records, stored, &outcome)
	}
	return outcome.Changes, nil
}

// repeats reports whether records amount to just the stored ticket, which then need not be read.
func (j *Joiner) repeats(id string, stored []export.Stored, records []ticket.Record) (ticket.Outcome, bool) {
	if len(stored) != 1 || len(records) == 0 || j.Redact {
		return ticket.Outcome{}, false
	}
	alone := j.Rules.Join(id, nil, slices.Clone(records))
	if len(alone.Conflicts) > 0 || len(alone.Changes) != 1 || alone.Changes[0].Digest() != stored[0].Digest() {
		return ticket.Outcome{}, false
	}
	alone.Unchanged, alone.Changes, alone.Skipped.Known = []string{alone.Changes[0].Home}, nil, 0
	for i := range records {
		alone.Skipped.Known += min(len(records[i].Turns), 1)
	}
	alone.Skipped.Known = max(alone.Skipped.Known-alone.Skipped.Forgotten-alone.Skipped.Private, 0)
	return alone, true
}

// concerned picks, where very many customers have a ticket with one id, those that the records name.
func concerned(stored []export.Stored, records []ticket.Record) []export.Stored {
	if len(stored) <= ticket.MaxOwners || len(records) == 0 {
		return stored
	}
	named := map[export.Key]bool{}
	for i := range records {
		named[export.KeyOf(records[i].Home)] = true
	}
	return slices.DeleteFunc(slices.Clone(stored), func(s export.Stored) bool { return !named[s.Conversation().Key()] })
}

func holds(stored []export.Stored, home string) bool {
	key := export.KeyOf(home)
	return slices.ContainsFunc(stored, func(s export.Stored) bool { return s.Conversation().Key() == key })
}

// sendHome sets changes aside by their conversations. A record is as good a container as any.
func (j *Joiner) sendHome(state *State, changes []ticket.Change) error {
	for _, c := range changes {
		near := c.Home
		if s, found := state.Catalog.Conversation(export.KeyOf(c.Home)); found {
			near = batchName(s)
		}
		in := ingest.Record{ID: c.ID, Title: c.Title, Attributes: c.Attributes, Turns: c.Turns, Place: c.Origin}
		j.mu.Lock()
		err := j.byHome.add(near, c.Home, &ticket.Record{Record: in, Home: c.Home, State: c.TicketState, Order: c.Order})
		j.mu.Unlock()
		if err != nil {
			return err
		}
	}
	return nil
}

func changesIn(records []ticket.Record) (changes []ticket.Change) {
	for _, r := range records {
		if t := (export.Ticket{ID: r.ID, Home: r.Home, Title: r.Title, Attributes: r.Attributes, Turns: r.Turns, TicketState: r.State}); t.ID != "" {
			changes = append(changes, ticket.Change{Ticket: t, Origin: r.Place, Order: r.Order})
		}
	}
	// They were set aside in whatever order the workers took.
	slices.SortFunc(changes, func(a, b ticket.Change) int { return cmp.Compare(a.Order, b.Order) })
	return changes
}

func (j *Joiner) revise(state *State, r *reader, id string, changes []ticket.Change) (*Revision, error) {
	stored, found := state.Catalog.Conversation(export.KeyOf(id))
	if !found {
		return j.Revise(j.Begin(id), stored, changes), nil
	}
	old, err := r.load(stored)
	if err != nil {
		return nil, err
	}
	return j.Revise(old.Conversation, stored, changes), nil
}

// A reader loads stored conversations. It keeps those of the batch at hand, since many tickets may be in one.
type reader struct {
	loader export.Loader
	batch  string
	loaded map[export.Stored]*loaded
}

type loaded struct {
	*export.Conversation
	tickets map[string]export.Ticket
}

func (r *reader) load(s export.Stored) (*loaded, error) {
	if l := r.loaded[s]; l != nil {
		return l, nil
	}
	c, err := r.loader.Load(s)
	if err != nil {
		return nil, err
	}
	if batch := batchName(s); batch != r.batch {
		r.batch, r.loaded = batch, map[export.Stored]*loaded{}
	}
	r.loaded[s] = &loaded{Conversation: c}
	return r.loaded[s], nil
}

func (r *reader) tickets(id string, stored []export.Stored) (held []export.Ticket, err error) {
	for _, s := range stored {
		l, err := r.load(s.Conversation())
		if err != nil {
			return nil, err
		}
		if l.tickets == nil {
			l.tickets = map[string]export.Ticket{}
			for _, t := range l.Tickets() {
				l.tickets[t.ID] = t
			}
		}
		held = append(held, l.tickets[id])
	}
	return held, nil
}
