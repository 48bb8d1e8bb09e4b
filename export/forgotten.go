package export

import (
	"cmp"
	"slices"

	"dogear/ingest"
)

// Forgotten has the key of each forgotten conversation and ticket, and when it was forgotten.
type Forgotten map[Key]ingest.Time

// Forgotten returns what the archive has been told to forget.
func (v *View) Forgotten() (Forgotten, error) {
	forgotten, err := readNote[Forgotten](v, ForgottenNote)
	if forgotten == nil {
		forgotten = Forgotten{}
	}
	return forgotten, err
}

// Add takes in another list.
func (f Forgotten) Add(other Forgotten) {
	for key, at := range other {
		f[key] = max(f[key], at)
	}
}

// historyKey keeps customers apart from tickets, which may count from the same number.
func historyKey(id string) Key { return KeyOf("history\x00" + id) }

// formerKey stands for a ticket of a forgotten history. It keeps out logs that do not say whose the
// ticket is, and not another customer's ticket with the same number.
func formerKey(id string) Key { return KeyOf("former\x00" + id) }

// isHistory reports whether a conversation's id is a value of --group-by.
func isHistory(c ingest.Conversation) bool { return len(c.Tickets) > 0 && !c.Ungrouped }

// since gives the turns of a conversation's ticket that came after either was forgotten. A turn
// without a time counts as new only behind one that is.
func (f Forgotten) since(c ingest.Conversation, ticket string, turns []ingest.Turn) []ingest.Turn {
	at := f[KeyOf(cmp.Or(ticket, c.ID))]
	if isHistory(c) {
		at = max(at, f[historyKey(c.ID)])
	} else {
		at = max(at, f[formerKey(c.ID)])
	}
	if at == 0 {
		return turns
	}
	var last ingest.Time
	return slices.DeleteFunc(slices.Clone(turns), func(turn ingest.Turn) bool {
		if turn.Time != 0 {
			last = turn.Time
		}
		return last <= at
	})
}

// Remainder is what may be kept of a conversation.
func (f Forgotten) Remainder(c ingest.Conversation) ingest.Conversation {
	rest := ingest.Conversation{ID: c.ID, Ungrouped: c.Ungrouped}
	for ticket, turns := range c.Runs() {
		rest.Append(ticket.ID, f.since(c, ticket.ID, turns))
	}
	return rest
}

// note records that some turns, and all until now, are forgotten under a key.
func (f Forgotten) note(key Key, now ingest.Time, turns []ingest.Turn) {
	at := max(now, f[key])
	for _, turn := range turns {
		at = max(at, turn.Time) // a source's clock may run ahead
	}
	f[key] = at
}
