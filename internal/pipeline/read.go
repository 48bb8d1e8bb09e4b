package pipeline

import (
	"cmp"
	"context"
	"strings"

	"golang.org/x/sync/errgroup"

	"dogear/export"
	"dogear/ingest"
)

// An arrival is a record with what the archive knows of its conversation.
type arrival struct {
	ingest.Record
	key export.Key
	// home keeps records of neighbouring stored conversations together when they are set aside.
	home string
	// complete is set when no other record is needed to make the conversation.
	complete, stored, unchanged bool
}

// A turn lets workers do one step of their chunks in input order.
type turn struct{ before, done chan struct{} }

func (t turn) take(ctx context.Context, step func() error) error {
	select {
	case <-t.before:
		defer close(t.done)
		return step()
	case <-ctx.Done():
		return ctx.Err()
	}
}

// readInput is the first pass.
func (r *run) readInput(ctx context.Context) error {
	r.Progress.Begin("reading", r.source.size())
	type job struct {
		chunk
		turn
	}
	jobs := make(chan job, r.Workers)
	seen := map[export.Key]struct{}{}
	return r.store.working(ctx, func(ctx context.Context, workers *errgroup.Group) error {
		defer close(jobs)
		for range r.Workers {
			workers.Go(func() error {
				for job := range jobs {
					if err := r.readChunk(ctx, job.chunk, job.turn, seen); err != nil {
						return err
					}
				}
				return nil
			})
		}
		next := turn{done: make(chan struct{})}
		close(next.done)
		for chunk, err := range r.source.chunks(ctx) {
			if err != nil {
				return err
			}
			next = turn{next.done, make(chan struct{})}
			select {
			case jobs <- job{chunk, next}:
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		return ctx.Err()
	})
}

func (r *run) readChunk(ctx context.Context, parse chunk, turn turn, seen map[export.Key]struct{}) error {
	batch, err := parse()
	if err != nil {
		return err
	}
	if err := r.findOwners(batch.Records); err != nil {
		return err
	}
	arrivals, forgotten := r.look(batch.Records)
	var fresh []task
	err = turn.take(ctx, func() (err error) {
		if err := r.tally.addBatch(batch, forgotten); err != nil {
			return err
		}
		fresh, err = r.admit(arrivals, seen)
		return err
	})
	if err == nil {
		err = r.store.put(ctx, fresh)
	}
	r.Progress.Add(batch.Bytes)
	return err
}

// findOwners gives a record without a --group-by value to the stored history that has its ticket.
func (r *run) findOwners(records []ingest.Record) error {
	for i := 0; i < len(records) && !r.before.empty(); i++ {
		record := &records[i]
		if !record.Ungrouped || record.Ticket == "" {
			continue
		}
		if _, standsAlone := r.before.catalog.Find(export.KeyOf(record.ID)); !standsAlone {
			history, err := r.before.view.HistoryWith(record.Ticket)
			if err != nil {
				return err
			}
			record.ID, record.Ungrouped = cmp.Or(history, record.ID), history == ""
		}
	}
	return nil
}

// look does all for a chunk's records that does not depend on earlier chunks.
// It counts the records that lost turns because they were forgotten.
func (r *run) look(records []ingest.Record) (arrivals []arrival, forgotten int) {
	arrivals = make([]arrival, 0, len(records))
	for _, record := range records {
		if len(r.before.forgotten) > 0 && r.dropForgotten(&record) {
			if forgotten++; len(record.Turns) == 0 {
				continue
			}
		}
		if r.options.Redact && !record.Row {
			redact(record.Turns)
		}
		a := arrival{Record: record, home: record.ID, complete: !record.Row && record.Ticket == ""}
		if a.complete || !r.before.empty() {
			a.key = export.KeyOf(a.ID)
			var stored export.Stored
			if stored, a.stored = r.before.catalog.Find(a.key); a.stored {
				a.home = stored.Home()
				a.unchanged = a.complete && stored.Digest() == export.Digest(a.Conversation())
			}
		}
		arrivals = append(arrivals, a)
	}
	return arrivals, forgotten
}

func (r *run) dropForgotten(record *ingest.Record) (dropped bool) {
	rest := r.before.forgotten.Remainder(record.Conversation())
	if len(rest.Turns) == len(record.Turns) {
		return false
	}
	if strings.Contains(record.Place.File, record.ID) || record.Ticket != "" && strings.Contains(record.Place.File, record.Ticket) {
		r.tally.hide(record.ID, record.Ticket)
	}
	if record.Turns = rest.Turns; record.Ticket == "" {
		record.Tickets = rest.Tickets
	}
	return true
}

// admit returns the conversations that can be stored at once, and sets the other records aside.
// It runs in input order, so the first record with an id is the same whatever the workers do.
func (r *run) admit(arrivals []arrival, seen map[export.Key]struct{}) (fresh []task, err error) {
	unchanged := 0
	for i := range arrivals {
		a := &arrivals[i]
		first := false
		if a.complete {
			known := len(seen)
			seen[a.key] = struct{}{}
			first = len(seen) > known
		}
		switch {
		case first && a.unchanged:
			unchanged++
		// A dry run stores nothing that a later record with this id could be checked against.
		case first && !a.stored && !r.DryRun:
			fresh = append(fresh, task{Conversation: a.Conversation(), origin: a.Place})
		default:
			if err := r.aside.Add(a.home, a.Record); err != nil {
				return nil, err
			}
		}
	}
	r.tally.add(Outcomes{Added: len(fresh), Unchanged: unchanged}, unchanged)
	return fresh, nil
}
