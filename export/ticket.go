package export

import (
	"cmp"
	"math/bits"
	"strings"

	"github.com/cespare/xxhash/v2"

	"dogear/ingest"
	"dogear/internal/pack"
)

// Ticket is all that an archive holds of one ticket. Without --group-by, a conversation is its own one ticket.
type Ticket struct {
	ID string
	// Home is the id of the conversation that holds it.
	Home       string
	Title      string
	Attributes map[string]string
	Turns      []ingest.Turn
	TicketState
	// Migrated is set if format 1 stored some of its turns.
	Migrated bool
}

// TicketState is what an update needs to know of a ticket besides its pages.
type TicketState struct {
	// Owned is where the owner was last given. The zero value means with the last turn.
	Owned Moment `json:"owned,omitzero"`
	// Scope is the leading values of --group-by, such as the brand, of a ticket without an owner.
	Scope string `json:"scope,omitzero"`
	// Rows is set if its latest turns came as rows, so that another shard may hold others.
	Rows bool `json:"rows,omitzero"`
	// Pieces lets an update know again the rows that have neither id nor time.
	Pieces []Piece `json:"pieces,omitempty"`
}

// IsZero reports whether there is nothing to store.
func (s TicketState) IsZero() bool {
	return s.Owned == Moment{} && s.Scope == "" && !s.Rows && len(s.Pieces) == 0
}

// Moment is a point in a ticket's life: a time, if known, and how many turns it had by then.
type Moment struct {
	Time  ingest.Time `json:"time"`
	Turns int         `json:"turns"`
}

// Piece is the fingerprint of one file's rows without id or time.
type Piece struct {
	Rows int    `json:"rows"`
	Sum  uint64 `json:"sum,string"`
}

const ownerlessPrefix = "ticket:"

// OwnerlessID gives the conversation id of a ticket that has no owner under --group-by.
func OwnerlessID(ticket string) string { return ownerlessPrefix + ticket }

// IsOwnerless reports whether a conversation id of an archive made with --group-by is an OwnerlessID.
func IsOwnerless(id string) bool { return strings.HasPrefix(id, ownerlessPrefix) }

var escapeValue = strings.NewReplacer("%", "%25", "/", "%2F")

// HistoryID gives the conversation id for the values of --group-by. Different values never give
// one id, and none gives an OwnerlessID.
func HistoryID(values []string) string {
	id := values[0]
	if len(values) > 1 {
		escaped := make([]string, len(values))
		for i, value := range values {
			escaped[i] = escapeValue.Replace(value)
		}
		id = strings.Join(escaped, "/")
	} else if rest, found := strings.CutPrefix(id, "ticket%"); found {
		return "ticket%25" + rest
	}
	if rest, found := strings.CutPrefix(id, ownerlessPrefix); found {
		return "ticket%3A" + rest
	}
	return id
}

// Tickets gives the conversation's tickets, in the order of their first pages.
func (c *Conversation) Tickets() []Ticket {
	var tickets []Ticket
	c.eachTicket(func(ticket Ticket) { tickets = append(tickets, ticket) }, func(i int, turns []ingest.Turn) {
		if tickets[i].Turns == nil {
			tickets[i].Turns = turns[:len(turns):len(turns)]
		} else {
			tickets[i].Turns = append(tickets[i].Turns, turns...)
		}
	})
	return tickets
}

// eachTicket calls begin for each ticket, without its turns, and add with the ticket's index for each of its pages.
func (c *Conversation) eachTicket(begin func(Ticket), add func(ticket int, turns []ingest.Turn)) {
	indexes := map[string]int{}
	for _, page := range c.Pages {
		i, begun := indexes[page.SourceID]
		if !begun {
			i, indexes[page.SourceID] = len(indexes), len(indexes)
			begin(Ticket{
				ID: cmp.Or(page.SourceID, c.ID), Home: c.ID, Title: page.Title, Attributes: page.Attributes,
				TicketState: c.States[page.SourceID], Migrated: page.Number <= c.Migrated,
			})
		}
		add(i, page.Turns)
	}
}

// Digest is equal for tickets that have the same home, title, attributes and turns.
func (t *Ticket) Digest() uint64 { return t.summary().digest }

// Ended is the time of the ticket's latest turn, or 0 if its last turn has no time.
func (t *Ticket) Ended() ingest.Time { return t.summary().ended }

// A ticketSummary is what a catalog says of a ticket. It is made a few turns at a time.
type ticketSummary struct {
	id            string
	digest        uint64
	latest, ended ingest.Time
}

func (t *Ticket) summary() ticketSummary {
	var space [256]byte
	head := pack.Text(pack.Text(pack.Text(space[:0], t.ID), t.Home), t.Title)
	head = pack.Number(pack.Number(pack.Map(head, t.Attributes), t.Owned.Time), t.Owned.Turns)
	s := ticketSummary{id: t.ID, digest: xxhash.Sum64(head)}
	s.add(t.Turns)
	return s
}

func (s *ticketSummary) add(turns []ingest.Turn) {
	for i := range turns {
		turn := &turns[i]
		s.mix(xxhash.Sum64String(turn.Text))
		s.mix(xxhash.Sum64String(turn.Speaker) + uint64(turn.Role))
		s.mix(uint64(turn.Time))
		if turn.ID != "" {
			s.mix(xxhash.Sum64String(turn.ID))
		}
		s.latest, s.ended = max(s.latest, turn.Time), 0
		if turn.Time != 0 {
			s.ended = s.latest
		}
	}
}

// mix is a round of XXH64.
func (s *ticketSummary) mix(value uint64) {
	s.digest = bits.RotateLeft64(s.digest+value*0xC2B2AE3D27D4EB4F, 31) * 0x9E3779B185EBCA87
}
