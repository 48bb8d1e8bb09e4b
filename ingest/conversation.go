// Package ingest turns files into conversations. It never changes its input, and it accounts for
// every record it reads: each is kept, skipped with a reason, or rejected with a place and a reason.
package ingest

import (
	"fmt"
	"time"

	"github.com/go-json-experiment/json/jsontext"
)

// Conversation is the kept turns of one chat, or of one customer's tickets, in order.
type Conversation struct {
	ID    string
	Turns []Turn
	// Tickets says where each ticket's turns begin. It is empty unless tickets were joined.
	Tickets []Ticket
	// Ungrouped marks a ticket that had no value to be joined by, so that a history whose id
	// happens to be the same is never added to it.
	Ungrouped bool
	// Pieces lets Join know again the rows that have neither id nor time.
	Pieces []Piece
}

// Piece is the fingerprint of one file's rows without id or time.
type Piece struct {
	Rows int    `json:"rows"`
	Sum  uint64 `json:"sum,string"`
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

// MarshalJSONTo writes RFC 3339, or null for an unknown time.
func (t Time) MarshalJSONTo(enc *jsontext.Encoder) error {
	if t == 0 {
		return enc.WriteToken(jsontext.Null)
	}
	return enc.WriteToken(jsontext.String(t.UTC().Format(time.RFC3339Nano)))
}

// UnmarshalJSONFrom reads what MarshalJSONTo writes.
func (t *Time) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	token, err := dec.ReadToken()
	if err != nil || token.Kind() == 'n' {
		*t = 0
		return err
	}
	parsed, err := time.Parse(time.RFC3339Nano, token.String())
	if err != nil {
		return fmt.Errorf("reading a time: %w", err)
	}
	*t = TimeOf(parsed)
	return nil
}
