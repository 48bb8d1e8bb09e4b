// Package ingest turns files into conversations. It never changes its input, and it accounts for
// every record it reads: each is kept, skipped with a reason, or rejected with a place and a reason.
package ingest

import (
	"fmt"
	"iter"
	"time"
)

// Conversation is the kept turns of one chat, or of one customer's tickets, in order.
type Conversation struct {
	ID    string
	Turns []Turn
	// Tickets says where each ticket's turns begin. A chat that stands alone has none or, for its
	// title, one with an empty ID.
	Tickets []Ticket
}

// Runs yields each run of one ticket's turns. A conversation without tickets is one run.
func (c Conversation) Runs() iter.Seq2[Ticket, []Turn] {
	return func(yield func(Ticket, []Turn) bool) {
		if len(c.Tickets) == 0 && len(c.Turns) > 0 {
			yield(Ticket{}, c.Turns)
		}
		for i, ticket := range c.Tickets {
			end := len(c.Turns)
			if i+1 < len(c.Tickets) {
				end = c.Tickets[i+1].FirstTurn
			}
			if !yield(ticket, c.Turns[ticket.FirstTurn:end:end]) {
				return
			}
		}
	}
}

// Ticket marks a run of turns from one source record. A reopened ticket has several runs.
type Ticket struct {
	ID        string
	FirstTurn int
	// Title is the ticket's subject, and Attributes its kept fields. Every run of a ticket has them.
	Title      string
	Attributes map[string]string
}

// Turn is one message. Every string in it is valid UTF-8.
type Turn struct {
	Speaker string `json:"speaker"`
	Role    Role   `json:"role"`
	Text    string `json:"text"`
	Time    Time   `json:"time"`
	ID      string `json:"id"`
}

// Role is the side that a speaker is on.
type Role uint8

// The roles that an archive stores.
const (
	Unknown Role = iota
	User
	Assistant
	Tool
)

// String gives the name that the archive stores, which is empty for Unknown.
func (r Role) String() string {
	return [...]string{"", "user", "assistant", "tool"}[r]
}

// RoleNamed is the inverse of Role.String.
func RoleNamed(name string) Role {
	for r := User; r <= Tool; r++ {
		if r.String() == name {
			return r
		}
	}
	return Unknown
}

// MarshalText writes the role's name.
func (r Role) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText reads the role's name.
func (r *Role) UnmarshalText(name []byte) error {
	*r = RoleNamed(string(name))
	return nil
}

// Time is an instant in microseconds since 1970. Zero means unknown.
type Time int64

// TimeOf converts t, dropping what is finer than a microsecond.
func TimeOf(t time.Time) Time { return Time(t.UnixMicro()) }

// UTC converts a known time.
func (t Time) UTC() time.Time { return time.UnixMicro(int64(t)).UTC() }

// MarshalJSON writes RFC 3339, or null for an unknown time.
func (t Time) MarshalJSON() ([]byte, error) {
	if t == 0 {
		return []byte("null"), nil
	}
	quoted := append(make([]byte, 0, len(time.RFC3339Nano)), '"')
	return append(t.UTC().AppendFormat(quoted, time.RFC3339Nano), '"'), nil
}

// UnmarshalJSON reads what MarshalJSON writes.
func (t *Time) UnmarshalJSON(value []byte) error {
	var parsed time.Time
	if err := parsed.UnmarshalJSON(value); err != nil {
		return fmt.Errorf("reading a time: %w", err)
	}
	*t = 0
	if !parsed.IsZero() {
		*t = TimeOf(parsed)
	}
	return nil
}
