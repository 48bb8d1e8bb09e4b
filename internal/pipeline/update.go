package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"dogear/export"
	"dogear/ingest"
)

// tasksAtOnce is how many conversations a worker gathers before it labels them.
const tasksAtOnce = 64

// update is the second and the third pass.
func (r *run) update(ctx context.Context) error {
	base := r.before
	// What this run has stored matters only to records set aside, and to another try at fallbacks.
	if !r.DryRun && (r.aside.Size() > 0 && r.store.changed.Load() || r.store.retrying) {
		if err := r.store.flush(ctx); err != nil {
			return err
		}
		now, err := openBaseline(r.Archive, false)
		if err != nil {
			return err
		}
		defer now.close()
		base = now
	}
	if err := r.joinAside(ctx, base); err != nil {
		return err
	}
	if err := r.aside.Close(); err != nil {
		return err
	}
	return r.relabel(ctx, base)
}

// eachOf has the workers do one job for each item.
func eachOf[T any](ctx context.Context, r *run, items []T, do func(context.Context, T) error) error {
	return r.store.working(ctx, func(ctx context.Context, workers *errgroup.Group) error {
		for _, item := range items {
			if err := ctx.Err(); err != nil {
				return err
			}
			workers.Go(func() error { return do(ctx, item) })
		}
		return nil
	})
}

func (r *run) joinAside(ctx context.Context, base *baseline) error {
	if r.aside.Size() == 0 {
		return nil
	}
	r.Progress.Begin("joining", r.aside.Size())
	return eachOf(ctx, r, r.aside.Shares(), func(ctx context.Context, share ingest.Share) error {
		defer r.Progress.Add(share.Bytes)
		var loader export.Loader
		var tasks []task
		for records, err := range share.Groups() {
			if err == nil {
				tasks, err = r.join(tasks, records, base, &loader)
			}
			if err == nil && len(tasks) == tasksAtOnce {
				tasks, err = nil, r.store.put(ctx, tasks)
			}
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return err
			}
		}
		return r.store.put(ctx, tasks)
	})
}

// join applies one conversation's records, and appends a task if that changes it.
func (r *run) join(tasks []task, records []ingest.Record, base *baseline, loader *export.Loader) (_ []task, err error) {
	key := export.KeyOf(records[0].ID)
	stored, known := base.catalog.Find(key)
	_, knownBefore := r.before.catalog.Find(key)
	t := task{stored: stored}
	var held ingest.Conversation
	if known && !r.repeats(stored, records) {
		if t.old, err = loader.Load(stored); err != nil {
			return nil, err
		}
		held = t.old.Conversation
	} else if known {
		r.tally.add(Outcomes{Unchanged: one(knownBefore)}, len(records))
		return tasks, nil
	}
	if r.options.Redact {
		redactRows(held.Turns, records)
	}

	joined := ingest.Join(held, records, r.Replace)
	for _, conflict := range joined.Conflicts {
		r.tally.conflict(explain(conflict, r.store.placeOf(t.old)))
	}
	changed := joined.Replaced || len(joined.Turns) > len(held.Turns)
	r.tally.add(Outcomes{
		Added: one(!known), Replaced: one(knownBefore && joined.Replaced), Grown: one(knownBefore && changed && !joined.Replaced),
		Unchanged: one(knownBefore && !changed && len(joined.Conflicts) < len(records)),
	}, joined.Known)
	if !changed {
		return tasks, nil
	}
	t.Conversation, t.origin, t.replaced = joined.Conversation, joined.Origin, joined.Replaced
	return append(tasks, t), nil
}

func one(is bool) int {
	if is {
		return 1
	}
	return 0
}

// repeats reports whether records amount to just the stored conversation, which then need not be read.
func (r *run) repeats(stored export.Stored, records []ingest.Record) bool {
	if r.options.Redact && slices.ContainsFunc(records, func(r ingest.Record) bool { return r.Row }) {
		return false
	}
	alone := ingest.Join(ingest.Conversation{}, records, false)
	return len(alone.Conflicts) == 0 && export.Digest(alone.Conversation) == stored.Digest()
}

// explain words a conflict, naming both places and no id. The stored conversation came from origin.
func explain(c ingest.Conflict, origin ingest.Place) ingest.Reject {
	other := c.Against.String()
	if c.Against.File == "" {
		other = "the archive"
		if origin.File != "" {
			other += ", which has it from " + origin.String()
		}
	}
	reject := ingest.Reject{Place: c.Place}
	switch c.Kind {
	case ingest.OtherText:
		reject.Reason, reject.Detail = "message id used twice", "another text has this message id in %s; --replace takes the later one"
	case ingest.OtherOwner:
		reject.Reason, reject.Detail = "id used twice", "a --group-by value and the id of a ticket without one are the same, here and in %s; give that ticket a value"
	default:
		reject.Reason, reject.Detail = "id used twice", "a different conversation has this id in %s; --replace takes the later one, and --field id=PATH names another id"
	}
	reject.Detail = fmt.Sprintf(reject.Detail, other)
	return reject
}

// relabel labels again the stored conversations whose bookmarks are outdated or are fallbacks.
func (r *run) relabel(ctx context.Context, base *baseline) error {
	var due [][]export.Stored
	count := 0
	for _, stretch := range base.catalog.Stretches() {
		if slices.ContainsFunc(stretch, r.store.due) {
			stretch = slices.DeleteFunc(slices.Clone(stretch), func(s export.Stored) bool { return !r.store.due(s) })
			due, count = append(due, stretch), count+len(stretch)
		}
	}
	if count == 0 {
		return nil
	}
	totals := base.manifest.Totals()
	meanBytes := int64(totals.Bytes/totals.Conversations + 1)
	r.Progress.Begin("labelling", int64(count)*meanBytes)
	return eachOf(ctx, r, due, func(ctx context.Context, stretch []export.Stored) error {
		defer r.Progress.Add(int64(len(stretch)) * meanBytes)
		var loader export.Loader
		tasks := make([]task, len(stretch))
		for i, stored := range stretch {
			old, err := loader.Load(stored)
			if err != nil {
				return err
			}
			tasks[i] = task{Conversation: old.Conversation, old: old, stored: stored}
			r.tally.add(Outcomes{Relabelled: one(stored.Labelling() != r.store.labelling)}, 0)
		}
		return r.store.put(ctx, tasks)
	})
}
