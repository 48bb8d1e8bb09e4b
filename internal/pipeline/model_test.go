package pipeline

import (
	"maps"
	"slices"
)

// A comment is one message of a made-up helpdesk. Its number is also its time, and its text is unique.
type comment struct {
	number  int
	private bool
}

// An entry is what a log says of a ticket: a row with one comment, or the whole ticket.
type entry struct {
	ticket, owner, subject string
	comments               []comment
}

// model is the rules of an archive, as plainly as they can be put.
type model struct {
	tickets map[string]*modelTicket
	private map[int]bool
	// Comments up to these times are forgotten, and tickets that ended before the horizon have expired.
	ticketGone, customerGone map[string]int
	horizon                  int
}

type modelTicket struct {
	comments []int
	owner    string
	ownedAt  int
}

func newModel() *model {
	return &model{tickets: map[string]*modelTicket{}, private: map[int]bool{}, ticketGone: map[string]int{}, customerGone: map[string]int{}}
}

func (m *model) index(log []entry) {
	byTicket := map[string][]entry{}
	for _, e := range log {
		byTicket[e.ticket] = append(byTicket[e.ticket], e)
		for _, c := range e.comments {
			m.private[c.number] = m.private[c.number] || c.private
		}
	}
	for id, entries := range byTicket {
		if m.tickets[id] == nil {
			m.tickets[id] = new(modelTicket)
			m.keepOutForOwners(id, entries)
		}
		for _, e := range entries {
			m.take(m.tickets[id], e)
		}
		m.settle(id)
	}
}

// keepOutForOwners lets no ticket of a forgotten customer in, whoever else it is given to.
func (m *model) keepOutForOwners(id string, entries []entry) {
	upTo := 0
	for _, e := range entries {
		upTo = max(upTo, m.customerGone[e.owner])
	}
	for _, e := range entries {
		if slices.ContainsFunc(e.comments, func(c comment) bool { return c.number <= upTo && !m.private[c.number] }) {
			m.ticketGone[id] = max(m.ticketGone[id], upTo)
		}
	}
}

func (m *model) take(t *modelTicket, e entry) {
	latest := 0
	for _, c := range e.comments {
		if c.number <= m.ticketGone[e.ticket] || m.private[c.number] && !c.private {
			continue
		}
		if latest = c.number; !c.private && !slices.Contains(t.comments, c.number) {
			t.comments = append(t.comments, c.number)
		}
	}
	if e.owner != "" && latest > 0 && latest >= t.ownedAt {
		t.owner, t.ownedAt = e.owner, latest
	}
}

// settle takes from a ticket what is gone.
func (m *model) settle(id string) {
	t := m.tickets[id]
	t.comments = slices.DeleteFunc(t.comments, func(n int) bool { return m.private[n] })
	if upTo := m.customerGone[t.owner]; len(t.comments) > 0 && t.comments[0] <= upTo {
		if m.ticketGone[id] = max(m.ticketGone[id], upTo); t.ownedAt <= upTo {
			t.owner, t.ownedAt = "", 0
		}
	}
	t.comments = slices.DeleteFunc(t.comments, func(n int) bool { return n <= m.ticketGone[id] })
	if len(t.comments) > 0 && slices.Max(t.comments) < m.horizon {
		m.ticketGone[id], t.comments = slices.Max(t.comments), nil
	}
	if len(t.comments) == 0 {
		delete(m.tickets, id)
	}
}

func (m *model) settleAll() {
	for _, id := range slices.Sorted(maps.Keys(m.tickets)) {
		m.settle(id)
	}
}

// homes gives the comments of each ticket in each conversation.
func (m *model) homes() map[string]map[string][]int {
	homes := map[string]map[string][]int{}
	for id, t := range m.tickets {
		home := t.owner
		if home == "" {
			home = "ticket:" + id
		}
		if homes[home] == nil {
			homes[home] = map[string][]int{}
		}
		homes[home][id] = t.comments
	}
	return homes
}
