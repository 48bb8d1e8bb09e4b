// Package update changes an archive. It joins records to the tickets that are stored, fills parts with
// the conversations that come of that, and commits those together with what must stay out from then on.
//
// index, merge, forget and the migration from format 1 are built on it, and it leaves every decision
// about a ticket to package ticket.
package update

import (
	"cmp"
	"strings"
	"sync"

	"dogear/export"
	"dogear/ingest"
	"dogear/internal/ticket"
)

// State is a committed state of an archive that an update builds on.
type State struct {
	// View has no parts where there is no archive yet.
	*export.View
	Catalog *export.Catalog
	Gone    ticket.Gone
	Removed export.Removed
	Origins export.Origins
	// migrated reads the fingerprints of what format 1 stored, which few runs need.
	migrated func() ([]uint64, error)
}

// EmptyState is the state of an archive that does not exist.
func EmptyState() *State {
	return &State{View: &export.View{Manifest: new(export.Manifest)}, Catalog: new(export.Catalog), Origins: export.Origins{}}
}

// OpenState reads the latest state of the archive in dir. The caller closes it.
func OpenState(dir string) (*State, error) {
	view, err := export.OpenView(dir)
	if err != nil {
		return nil, err
	}
	s := &State{View: view}
	s.migrated = sync.OnceValues(func() ([]uint64, error) { return export.ReadNote[[]uint64](view, export.MigratedNote) })
	var errs [5]error
	s.Catalog, errs[0] = view.Catalog()
	s.Gone.Forgotten, errs[1] = export.ReadNote[export.Forgotten](view, export.ForgottenNote)
	s.Gone.Private, errs[2] = export.ReadNote[export.Private](view, export.PrivateNote)
	s.Removed, errs[3] = export.ReadNote[export.Removed](view, export.RemovedNote)
	s.Origins, errs[4] = view.Origins()
	if err := cmp.Or(errs[:]...); err != nil {
		view.Close()
		return nil, err
	}
	return s, nil
}

// IsEmpty reports whether the archive holds no page.
func (s *State) IsEmpty() bool { return len(s.Parts) == 0 }

// RulesOf gives the rules of an archive with these options.
func RulesOf(o export.Options, gone ticket.Gone) ticket.Rules {
	rules := ticket.Rules{Redact: o.Redact, Gone: gone}
	if o.GroupBy != "" {
		rules.GroupFields = 1 + strings.Count(o.GroupBy, ",")
	}
	return rules
}

// batchRows is about the pages of a batch: stored conversations that are cheap to read together.
const batchRows = 1024

func batchName(s export.Stored) string { return s.Part.Name + string(rune(s.Row()/batchRows)) }

// Batches lists all conversations, a batch at a time.
func (s *State) Batches() (batches [][]export.Stored) {
	for _, p := range s.Parts {
		rest, _ := p.List() // OpenView has read it
		for len(rest) > 0 {
			n := 1
			for n < len(rest) && rest[n].Row()/batchRows == rest[0].Row()/batchRows {
				n++
			}
			batches, rest = append(batches, rest[:n]), rest[n:]
		}
	}
	return batches
}

// SampleBytes is how much of a corpus's text its common words are learnt from.
const SampleBytes = 8 << 20

// SampleTickets returns the tickets of the first conversations in order of id, up to about size
// bytes, but for the conversations that skip names.
func SampleTickets(v *export.View, size int, skip func(export.Stored) bool) (sample []export.Ticket, err error) {
	var loader export.Loader
	var loadErr error
	err = v.ByID("", func(s export.Stored, _ export.Line) bool {
		if skip != nil && skip(s) {
			return true
		}
		var c *export.Conversation
		if c, loadErr = loader.Load(s); loadErr == nil {
			sample, size = append(sample, c.Tickets()...), size-c.Counts().Bytes
		}
		return loadErr == nil && size > 0
	})
	return sample, cmp.Or(err, loadErr)
}

// Sample is SampleTickets of SampleBytes, ready to learn from.
func Sample(v *export.View, skip func(export.Stored) bool) (sample []ingest.Conversation, err error) {
	tickets, err := SampleTickets(v, SampleBytes, skip)
	for _, t := range tickets {
		sample = append(sample, Sampled(t))
	}
	return sample, err
}

// Sampled gives a ticket as a conversation of a sample, under the id of its home.
func Sampled(t export.Ticket) ingest.Conversation {
	return ingest.Conversation{ID: t.Home, Turns: t.Turns}
}
