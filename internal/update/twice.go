package update

import (
	"fmt"
	"slices"
	"sync"

	"github.com/cespare/xxhash/v2"

	"dogear/export"
	"dogear/ingest"
	"dogear/internal/ticket"
)

// Some exports gave other ids under format 1 than they do now. So that their conversations are not
// stored a second time, a migration notes a fingerprint of each page: of its longest turn with the
// turn's time or, without one, with the place in the input that the conversation came from.

// minFingerprinted is the bytes below which a turn is too ordinary to be known again.
const minFingerprinted = 12

func fingerprint(turn *ingest.Turn, origin export.Origin) uint64 {
	when := uint64(turn.Time.UTC().Unix())
	if turn.Time == 0 {
		when = xxhash.Sum64String(fmt.Sprint(origin))
	}
	return xxhash.Sum64String(turn.Text) + when
}

type fingerprints struct {
	all    []uint64
	latest ingest.Time
}

func (f *fingerprints) add(c *export.Conversation) {
	for _, page := range c.Pages {
		longest := slices.MaxFunc(page.Turns, func(a, b ingest.Turn) int { return len(a.Text) - len(b.Text) })
		if len(longest.Text) >= minFingerprinted {
			f.all, f.latest = append(f.all, fingerprint(&longest, c.Origin)), max(f.latest, longest.Time)
		}
	}
}

// unique gives, in order, those that only one page has. The others are of mail that was sent to many.
func (f *fingerprints) unique() (sorted []uint64) {
	slices.Sort(f.all)
	for i, sum := range f.all {
		if (i == 0 || f.all[i-1] != sum) && (i == len(f.all)-1 || f.all[i+1] != sum) {
			sorted = append(sorted, sum)
		}
	}
	return sorted
}

// storedTwice knows the pages that an archive had in format 1.
type storedTwice struct {
	state *State
	read  func() ([]uint64, error)
}

func migratedPages(state *State) storedTwice {
	return storedTwice{state, sync.OnceValues(func() ([]uint64, error) { return export.ReadNote[[]uint64](state.View, export.MigratedNote) })}
}

// MayPredate reports whether some turns may be among those that the archive stored in format 1.
func (s *State) MayPredate(turns []ingest.Turn) bool {
	return s.Manifest.Notes[export.MigratedNote] != "" && len(turns) > 0 && turns[0].Time <= s.Manifest.MigratedUpTo
}

// refuse turns a new ticket into a conflict if format 1 stored one of its turns.
func (t storedTwice) refuse(outcome *ticket.Outcome) (err error) {
	outcome.Changes = slices.DeleteFunc(outcome.Changes, func(c ticket.Change) bool {
		if !t.state.MayPredate(c.Turns) {
			return false
		}
		var known []uint64
		known, err = t.read()
		origin := export.OriginOf(c.Origin)
		stored := slices.ContainsFunc(c.Turns, func(turn ingest.Turn) bool {
			_, found := slices.BinarySearch(known, fingerprint(&turn, origin))
			return found
		})
		if stored {
			outcome.Conflicts = append(outcome.Conflicts, ticket.Conflict{Place: c.Origin, Kind: ticket.OtherID})
		}
		return stored
	})
	return err
}
