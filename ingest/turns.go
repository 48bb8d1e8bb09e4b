package ingest

import (
	"encoding/binary"
	"iter"
	"slices"
)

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

// Append adds turns of a ticket, whose id is empty where tickets are not joined.
func (c *Conversation) Append(ticket string, turns []Turn) {
	last := ""
	if n := len(c.Tickets); n > 0 {
		last = c.Tickets[n-1].ID
	}
	if len(turns) > 0 && ticket != last {
		if len(c.Tickets) == 0 && len(c.Turns) > 0 {
			c.Tickets = []Ticket{{}}
		}
		c.Tickets = append(c.Tickets, Ticket{ID: ticket, FirstTurn: len(c.Turns)})
	}
	c.Turns = extend(c.Turns, turns)
}

// extend appends more to turns, sharing rather than copying when there were none.
func extend(turns, more []Turn) []Turn {
	if len(turns) == 0 {
		return slices.Clip(more)
	}
	return append(turns, more...)
}

// AppendTurns packs turns into bytes that Packed.Turns reads back. An archive's checksums are taken
// over this form, so it is part of the archive format.
func AppendTurns(dst []byte, turns []Turn) []byte {
	dst = binary.AppendUvarint(dst, uint64(len(turns)))
	for i := range turns {
		turn := &turns[i]
		dst = binary.AppendUvarint(append(dst, byte(turn.Role)), uint64(turn.Time))
		dst = AppendString(AppendString(AppendString(dst, turn.Speaker), turn.Text), turn.ID)
	}
	return dst
}

// AppendString packs a string after its length.
func AppendString(dst []byte, s string) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(s))), s...)
}

// Packed is bytes that this process packed. Its methods take values off the front without copying.
type Packed string

// Number takes what binary.AppendUvarint packed.
func (p *Packed) Number() (n uint64) {
	for i := 0; ; i++ {
		b := (*p)[i]
		n |= uint64(b&0x7f) << (7 * i)
		if b < 0x80 {
			*p = (*p)[i+1:]
			return n
		}
	}
}

// Text takes what AppendString packed.
func (p *Packed) Text() string {
	n := p.Number()
	s := (*p)[:n]
	*p = (*p)[n:]
	return string(s)
}

// Turns takes what AppendTurns packed, and appends it to dst.
func (p *Packed) Turns(dst []Turn) []Turn {
	for range p.Number() {
		dst = append(dst, Turn{Role: Role(p.Number()), Time: Time(p.Number()), Speaker: p.Text(), Text: p.Text(), ID: p.Text()})
	}
	return dst
}
