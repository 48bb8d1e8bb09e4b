package paging

import "dogear/ingest"

// Reach says how far the archive has followed a conversation or a ticket, so that a runtime can
// add the later messages and no others.
type Reach struct {
	// Turns counts the stored turns.
	Turns int `json:"turns"`
	// LastMessageID and LastTime are those of the latest turn. Each is empty if the logs had none.
	LastMessageID string      `json:"last_message_id"`
	LastTime      ingest.Time `json:"last_time"`
	// Tickets has the reach of each ticket that was asked about.
	Tickets map[string]Reach `json:"tickets,omitempty"`
}

// Reach covers the whole conversation, and each of the tickets by itself. A ticket that is not in
// this conversation has no turns.
func (m *Memory) Reach(tickets []string) Reach {
	whole := Reach{Tickets: map[string]Reach{}}
	for _, ticket := range tickets {
		whole.Tickets[ticket] = Reach{}
	}
	for _, page := range m.stored {
		whole.extend(page.Turns)
		if ticket, asked := whole.Tickets[page.SourceID]; asked {
			ticket.extend(page.Turns)
			whole.Tickets[page.SourceID] = ticket
		}
	}
	return whole
}

// extend goes by time where there is one, since updates append a message that arrives late after newer ones.
func (r *Reach) extend(turns []ingest.Turn) {
	r.Turns += len(turns)
	for _, turn := range turns {
		switch {
		case turn.Time == 0:
			r.LastMessageID = turn.ID
		case r.LastTime == 0 || turn.Time >= r.LastTime:
			r.LastMessageID, r.LastTime = turn.ID, turn.Time
		}
	}
}
