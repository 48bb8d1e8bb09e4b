package pipeline

import (
	"context"

	"golang.org/x/sync/errgroup"

	"dogear/export"
	"dogear/internal/ticket"
	"dogear/internal/update"
)

// An arrival is a record with what the archive knows of its ticket.
type arrival struct {
	*ticket.Record
	// near keeps records of neighbouring stored conversations together when they are set aside.
	near string
	// complete is set when no other record is needed to make the conversation. alone is then what
	// the record gives by itself.
	complete bool
	alone    ticket.Outcome
	key      export.Key
	// stored is set if the archive has a conversation with the id, and unchanged if that is the same.
	stored, unchanged bool
}

// A sequencer lets workers do one step of their chunks in input order.
type sequencer struct{ before, done chan struct{} }

func (s sequencer) inOrder(ctx context.Context, step func() error) error {
	select {
	case <-s.before:
		defer close(s.done)
		return step()
	case <-ctx.Done():
		return ctx.Err()
	}
}

// readInput is the first pass.
func (r *run) readInput(ctx context.Context) error {
	r.Progress.Begin("reading", r.source.size())
	seen := map[export.Key]struct{}{}
	return r.store.pass(ctx, func(ctx context.Context) error {
		return r.source.eachChunk(ctx, r.Workers, func(ctx context.Context, b batch, s sequencer) error { return r.readBatch(ctx, b, s, seen) })
	})
}

// eachChunk has some workers parse the input, and hand each batch to visit.
func (s *source) eachChunk(ctx context.Context, workers int, visit func(context.Context, batch, sequencer) error) error {
	group, ctx := errgroup.WithContext(ctx)
	type job struct {
		parse chunk
		sequencer
	}
	jobs := make(chan job, workers)
	for range workers {
		group.Go(func() error {
			for job := range jobs {
				b, err := job.parse()
				if err == nil {
					err = visit(ctx, b, job.sequencer)
				}
				if err != nil {
					return err
				}
			}
			return nil
		})
	}
	group.Go(func() error {
		defer close(jobs)
		next := sequencer{done: make(chan struct{})}
		close(next.done)
		for parse, err := range s.chunks(ctx) {
			if err != nil {
				return err
			}
			next = sequencer{next.done, make(chan struct{})}
			select {
			case jobs <- job{parse, next}:
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		return ctx.Err()
	})
	return group.Wait()
}

func (r *run) readBatch(ctx context.Context, b batch, s sequencer, seen map[export.Key]struct{}) error {
	arrivals := make([]arrival, 0, len(b.records))
	for i := range b.records {
		if record := &b.records[i]; r.reviser.GroupFields > 0 || r.sample.has(record.ID) {
			record.Replace = r.Replace
			arrivals = append(arrivals, r.look(record))
		}
	}
	r.tally.skip(skipSample, len(b.records)-len(arrivals))
	err := s.inOrder(ctx, func() (err error) {
		if err := r.tally.addBatch(b); err != nil {
			return err
		}
		arrivals, err = r.admit(arrivals, seen)
		return err
	})
	if err == nil {
		err = r.store.put(ctx, r.revisions(arrivals))
	}
	r.Progress.Add(b.Bytes)
	return err
}

// look does all for a record that does not depend on earlier chunks.
func (r *run) look(record *ticket.Record) arrival {
	a := arrival{Record: record, complete: !record.Row && r.reviser.GroupFields == 0}
	if !a.complete {
		a.near = r.before.Near(record.ID)
		return a
	}
	a.key, a.alone = export.KeyOf(record.ID), r.reviser.Alone(record)
	var stored export.Stored
	if stored, a.stored = r.before.Catalog.Conversation(a.key); a.stored {
		a.unchanged = len(a.alone.Changes) == 1 && a.alone.Changes[0].Digest() == stored.Digest()
	}
	return a
}

// admit returns the arrivals that are settled by themselves, and sets the others aside.
// It runs in input order, so the first record with an id is the same whatever the workers do.
func (r *run) admit(arrivals []arrival, seen map[export.Key]struct{}) (settled []arrival, err error) {
	settled = arrivals[:0]
	for _, a := range arrivals {
		if a.complete {
			known := len(seen)
			seen[a.key] = struct{}{}
			// A dry run stores nothing that a later record with this id could be checked against.
			isNew := !a.stored && !r.DryRun && !r.before.MayPredate(a.Turns)
			if len(seen) > known && (a.unchanged || isNew) {
				settled = append(settled, a)
				continue
			}
			a.near = r.before.Near(a.ID)
		}
		if err := r.joiner.Add(a.near, a.Record); err != nil {
			return nil, err
		}
	}
	return settled, nil
}

// revisions counts arrivals that are settled by themselves, and gives the conversations that are new.
func (r *run) revisions(arrivals []arrival) []*update.Revision {
	revisions, unchanged := make([]*update.Revision, 0, len(arrivals)), 0
	for i := range arrivals {
		a := &arrivals[i]
		if a.alone.Skipped != (ticket.Skipped{}) || !a.alone.Gone.IsEmpty() {
			r.keepOut([]ticket.Record{*a.Record}, &a.alone)
		}
		if a.unchanged {
			unchanged++
		} else if len(a.alone.Changes) > 0 {
			revisions = append(revisions, r.reviser.Revise(r.reviser.Begin(a.ID), export.Stored{}, a.alone.Changes))
		}
	}
	r.tally.add(Outcomes{Added: len(revisions), Unchanged: unchanged})
	r.tally.skip(skipKnown, unchanged)
	return revisions
}
