package update

import (
	"maps"
	"slices"
	"sync"

	"github.com/cespare/xxhash/v2"

	"dogear/export"
	"dogear/ingest"
	"dogear/internal/ticket"
)

// Some exports gave other ids under format 1 than they do now. So that their conversations are not
// stored a second time, a migration notes a fingerprint of each turn: of its longest phrase, tied to
// its time or, without one, to the file that it came from.

// stock is set in a fingerprint that several conversations have, as with a macro or mail that was sent to many.
const stock = 1

func fingerprint(phrase string, tie uint64) uint64 {
	return (xxhash.Sum64String(phrase) + tie) &^ stock
}

func secondOf(turn *ingest.Turn) uint64 { return uint64(turn.Time.UTC().Unix()) }

type fingerprints struct {
	mu     sync.Mutex
	all    []uint64
	latest ingest.Time
}

func (f *fingerprints) add(c *export.Conversation) {
	sums, latest := map[uint64]bool{}, ingest.Time(0)
	for _, page := range c.Pages {
		for _, turn := range page.Turns {
			phrases, tie := slices.Collect(ticket.Phrases(turn.Text)), secondOf(&turn)
			if turn.Speaker == "" && turn.ID != "" {
				tie = xxhash.Sum64String(turn.ID) // a whole ticket may have been taken for a message
			} else if turn.Time == 0 {
				tie = c.Origin.FileKey()
			}
			if latest = max(latest, turn.Time); len(phrases) > 0 {
				sums[fingerprint(slices.MaxFunc(phrases, func(a, b string) int { return len(a) - len(b) }), tie)] = true
			}
		}
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.all, f.latest = slices.AppendSeq(f.all, maps.Keys(sums)), max(f.latest, latest)
}

// sorted gives each fingerprint once.
func (f *fingerprints) sorted() (once []uint64) {
	slices.Sort(f.all)
	for i, sum := range f.all {
		if i > 0 && f.all[i-1] == sum {
			once[len(once)-1] |= stock
		} else {
			once = append(once, sum)
		}
	}
	return once
}

// MayPredate reports whether some turns may be among those that the archive stored in format 1. That
// may have read no time for them, or only the one at which their chat opened.
func (s *State) MayPredate(turns []ingest.Turn) bool {
	const hour = 3600e6
	m := s.Manifest
	return m.Notes[export.MigratedNote] != "" && len(turns) > 0 && (m.MigratedUpTo == 0 || turns[0].Time <= m.MigratedUpTo+hour)
}

// repeatsMigrated reports whether changes add to the held tickets what format 1 stored in others.
func (s *State) repeatsMigrated(changes []ticket.Change, held []export.Ticket) (bool, error) {
	for _, c := range changes {
		if !s.MayPredate(c.Turns) {
			continue
		}
		known, err := s.migrated()
		if err != nil || s.isAmong(known, &c, held) {
			return err == nil, err
		}
	}
	return false, nil
}

// refuse rejects records as stored under another id. What they make private still goes.
func refuse(rules ticket.Rules, id string, held []export.Ticket, records []ticket.Record) ticket.Outcome {
	var conflicts []ticket.Conflict
	for i := range records {
		if r := &records[i]; len(r.Turns) > 0 {
			conflicts, r.Turns = append(conflicts, ticket.Conflict{Place: r.Place, Kind: ticket.OtherID}), nil
		}
	}
	outcome := rules.Join(id, held, records)
	outcome.Conflicts = conflicts
	return outcome
}

// isAmong goes by most of the turns that format 1 could have stored, since two chats may share a stock
// sentence. One is proof only where the ticket was taken for a message.
func (s *State) isAmong(known []uint64, c *ticket.Change, held []export.Ticket) bool {
	own := map[string]bool{}
	for _, t := range held {
		for _, turn := range t.Turns {
			for phrase := range ticket.Phrases(turn.Text) {
				own[phrase] = true
			}
		}
	}
	votes, file := 0, export.OriginOf(c.Origin).FileKey()
	for _, turn := range c.Turns {
		phrases := slices.Collect(ticket.Phrases(turn.Text))
		has := func(mark uint64, ties ...uint64) bool {
			return slices.ContainsFunc(phrases, func(phrase string) bool {
				return !own[phrase] && slices.ContainsFunc(ties, func(tie uint64) bool {
					_, found := slices.BinarySearch(known, fingerprint(phrase, tie)|mark)
					return found
				})
			})
		}
		switch ties := []uint64{secondOf(&turn), xxhash.Sum64String(turn.ID), file}; {
		case c.ID != turn.ID && has(0, xxhash.Sum64String(c.ID)):
			return true
		case has(0, ties...):
			votes++
		case has(stock, ties...): // says nothing either way
		case len(phrases) > 0 && turn.Role != ingest.Tool && s.MayPredate([]ingest.Turn{turn}):
			votes--
		}
	}
	return votes > 0
}
