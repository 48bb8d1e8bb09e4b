package forget

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"dogear/export"
	"dogear/ingest"
	"dogear/internal/llm/replies"
	"dogear/internal/parallel"
	"dogear/internal/ticket"
	"dogear/internal/update"
)

// A plan is what one Run is to do. Making it changes nothing.
type plan struct {
	Options
	state   *update.State
	grouped bool
	now     ingest.Time
	report  Report
	// gone is what the archive is to keep out from now on, and tickets are the stored ones that this bears on.
	gone    ticket.Gone
	tickets map[string]bool
	// planned has the conversation and the ticket of each removal so far.
	planned map[[2]string]bool
	// names are the ids that must leave the archive, and unstored those of them that have no pages.
	names, unstored []string
	// emptied has, by key, the ids of the conversations that go whole.
	emptied sync.Map
}

func newPlan(state *update.State, o Options) *plan {
	return &plan{
		Options: o, state: state, grouped: state.Manifest.Options.GroupBy != "", now: cmp.Or(o.Now, ingest.TimeOf(time.Now())),
		report: Report{DryRun: o.DryRun}, tickets: map[string]bool{}, planned: map[[2]string]bool{},
	}
}

func (p *plan) make(ctx context.Context) error {
	ids := slices.Compact(slices.Sorted(slices.Values(p.IDs)))
	holders, err := parallel.Map(ctx, 0, ids, func(_ context.Context, id string) (holding, error) { return p.find(id) })
	for i := 0; i < len(ids) && err == nil; i++ {
		err = p.addID(holders[i])
	}
	if err != nil {
		return err
	}
	if missing := p.report.Missing; len(missing) > 0 && !p.IgnoreMissing {
		return fmt.Errorf("%w; %s; nothing was removed (unknown ids: %d; --ignore-missing keeps them out from now on)",
			&export.UnknownConversationError{Archive: p.state.Dir, ID: missing[0]}, p.state.Hint(missing[0]), len(missing))
	}
	if p.Before == 0 {
		return nil
	}
	return p.addExpired(ctx)
}

// holding is what the archive has under an id.
type holding struct {
	id string
	// whole is the conversation with the id, and holders are those with a ticket that has it.
	whole   *export.Conversation
	holders []*export.Conversation
}

// find takes an id without the white space around it, unless the archive has it just so.
func (p *plan) find(id string) (holding, error) {
	h, key := holding{id: id}, export.KeyOf(id)
	stored := slices.Clone(p.state.Catalog.Tickets(key))
	if s, found := p.state.Catalog.Conversation(key); found && p.grouped {
		stored = append(stored, s)
	}
	for _, s := range stored {
		c, err := new(export.Loader).Load(s.Conversation())
		switch {
		case err != nil:
			return h, err
		case c.ID == id && (p.Only != OnlyTickets || !p.grouped || export.IsOwnerless(id)):
			h.whole = c
		case p.Only != OnlyConversations || c.ID == export.OwnerlessID(id):
			if slices.ContainsFunc(c.Tickets(), func(t export.Ticket) bool { return t.ID == id }) {
				h.holders = append(h.holders, c)
			}
		}
	}
	if trimmed := strings.TrimSpace(id); len(stored) == 0 && trimmed != id && !p.state.Gone.Knows(id) {
		return p.find(trimmed)
	}
	// Where a customer and a guest's ticket have one id, the conversation with that id is the customer's.
	if h.whole != nil && p.Only == OnlyConversations {
		h.holders = nil
	}
	return h, nil
}

func (p *plan) addID(h holding) error {
	p.names = append(p.names, h.id)
	switch {
	case h.whole != nil && len(h.holders) > 0:
		return fmt.Errorf("%q is both a conversation and a ticket of %q; nothing was removed; choose with --only %s or --only %s",
			h.id, h.holders[0].ID, OnlyConversations, OnlyTickets)
	case h.whole != nil && p.grouped:
		p.gone.ForgetHistory(h.id, p.add(h.whole, "", false))
	case h.whole != nil:
		p.gone.ForgetTicket(h.id, p.add(h.whole, "", false))
	case len(h.holders) == 0:
		return p.addUnstored(h.id)
	}
	for _, c := range h.holders {
		if upTo := p.add(c, h.id, false); p.Only == OnlyConversations {
			p.gone.ForgetHistory(c.ID, upTo)
		} else {
			p.gone.ForgetTicket(h.id, upTo)
		}
	}
	return nil
}

// addUnstored keeps out an id whose logs may be yet to come.
func (p *plan) addUnstored(id string) error {
	answered, err := replies.Has(export.CacheDir(p.state.Dir), id)
	asHistory, asTicket := p.grouped && p.Only != OnlyTickets, !p.grouped || p.Only != OnlyConversations
	switch gone := p.state.Gone; {
	case gone.Knows(id):
		p.report.Already = append(p.report.Already, id)
		if p.grouped && p.Only == "" {
			// A ticket that has gone may have had the number of a customer whose logs are yet to come.
			asHistory, asTicket = p.IgnoreMissing || gone.KnowsHistory(id), !gone.KnowsHistory(id)
		}
	case answered: // a model has labelled it, in a run that stopped before storing it
		p.report.Removed = append(p.report.Removed, Removal{ConversationID: id})
	default:
		p.report.Missing = append(p.report.Missing, id)
	}
	if p.unstored = append(p.unstored, id); asHistory {
		p.gone.ForgetHistory(id, p.now)
	}
	if own, ownerless := strings.CutPrefix(id, export.OwnerlessID("")); p.grouped && ownerless {
		p.gone.ForgetTicket(own, p.now)
	} else if asTicket {
		p.gone.ForgetTicket(id, p.now)
	}
	return err
}

// add plans the removal of a ticket or, with none named, of the whole conversation. It returns the
// time up to which that is to be forgotten: now, or later if the source's clock runs ahead.
func (p *plan) add(c *export.Conversation, ticket string, expired bool) (upTo ingest.Time) {
	removal, ids := Removal{ConversationID: c.ID, Ticket: ticket, Expired: expired}, []string(nil)
	for _, page := range c.Pages {
		if ticket != "" && page.SourceID != ticket {
			continue
		}
		for _, turn := range page.Turns {
			upTo = max(upTo, turn.Time)
		}
		if id := cmp.Or(page.SourceID, c.ID); !p.planned[[2]string{c.ID, id}] {
			removal.Pages, removal.Turns, ids = removal.Pages+1, removal.Turns+len(page.Turns), append(ids, id)
		}
	}
	for _, id := range slices.Compact(ids) {
		p.planned[[2]string{c.ID, id}], p.tickets[id], p.names = true, true, append(p.names, id)
	}
	if removal.Pages > 0 {
		p.report.Removed = append(p.report.Removed, removal)
	}
	return max(upTo, p.now)
}

// addExpired plans the removal of the tickets that ended too early.
func (p *plan) addExpired(ctx context.Context) error {
	p.gone.Expire(min(p.Before, p.now))
	due, format1 := map[export.Stored]bool{}, p.state.Manifest.Version == 1
	for s := range p.state.Catalog.AllTickets() {
		if ended := s.Ended(); ended != 0 && ended < p.Before {
			due[s.Conversation()] = true
		} else if ended == 0 && !format1 {
			p.report.Timeless++
		}
	}
	var mu sync.Mutex
	first := len(p.report.Removed)
	err := parallel.Each(ctx, 0, p.state.Batches(), func(_ context.Context, batch []export.Stored) error {
		var loader export.Loader
		// The catalogs of format 1 do not say when a ticket ended.
		for _, s := range slices.DeleteFunc(slices.Clone(batch), func(s export.Stored) bool { return !due[s] && !format1 }) {
			c, err := loader.Load(s)
			if err != nil {
				return err
			}
			mu.Lock()
			p.addExpiredOf(c, format1)
			mu.Unlock()
		}
		return nil
	})
	slices.SortStableFunc(p.report.Removed[first:], func(a, b Removal) int { return strings.Compare(a.ConversationID, b.ConversationID) })
	return err
}

func (p *plan) addExpiredOf(c *export.Conversation, countTimeless bool) {
	for _, t := range c.Tickets() {
		switch ended := t.Ended(); {
		case ended == 0 && countTimeless:
			p.report.Timeless++
		case ended == 0 || ended >= p.Before:
		case p.grouped:
			p.add(c, t.ID, true)
		default:
			p.add(c, "", true)
		}
	}
}
