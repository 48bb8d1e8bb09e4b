package pipeline

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"dogear/export"
	"dogear/ingest"
	"dogear/internal/parallel"
	"dogear/internal/ticket"
	"dogear/internal/update"
)

// update is the second and the third pass.
func (r *run) update(ctx context.Context) error {
	base := r.before
	// What this run has stored matters only to records set aside, and to another try at fallbacks.
	if !r.DryRun && (r.joiner.Size() > 0 && r.store.changed.Load() || r.store.retrying) {
		if err := r.store.flush(ctx); err != nil {
			return err
		}
		now, err := update.OpenState(r.Archive)
		if err != nil {
			return err
		}
		defer now.Close()
		base = now
	}
	if err := r.join(ctx, base); err != nil {
		return err
	}
	return r.relabel(ctx, base)
}

func (r *run) join(ctx context.Context, base *update.State) error {
	if r.joiner.Size() == 0 {
		return nil
	}
	r.Progress.Begin("joining", r.joiner.Size())
	if r.joiner.Progress, r.joiner.Joined = r.Progress.Add, r.joined; !r.DryRun {
		r.joiner.Gone = r.editor.Gone() // with the notes that the first pass has met
	}
	if r.reviser.GroupFields > 0 {
		r.joiner.Keeps = func(home string) bool { return r.Shard.Owns(home) && r.sample.has(home) }
	}
	err := r.store.pass(ctx, func(ctx context.Context) error {
		return r.joiner.Join(ctx, base, r.Workers, func(ctx context.Context, revisions []*update.Revision) error {
			for _, revision := range revisions {
				_, wasThere := r.before.Catalog.Conversation(export.KeyOf(revision.ID))
				r.tally.revised(revision, wasThere)
			}
			return r.store.put(ctx, revisions)
		})
	})
	if err != nil {
		return err
	}
	return r.joiner.Close()
}

// joined counts what came of the records of one ticket id. Under --group-by every shard sees every
// ticket, and counts only its own.
func (r *run) joined(records []ticket.Record, held []export.Stored, outcome *ticket.Outcome) {
	if r.reviser.GroupFields > 0 && len(held) == 0 && len(outcome.Changes) == 0 && len(records) > 0 {
		if home := r.reviser.HomeOf(&records[0]); !r.joiner.Keeps(home) {
			outcome.Skipped, outcome.Conflicts = ticket.Skipped{}, nil
			r.tally.skip(skipSample, one(r.Shard.Owns(home))*len(records))
		}
	}
	r.keepOut(records, outcome)
	r.tally.add(Outcomes{Moved: one(outcome.Moved), Reassigned: one(outcome.Reassigned && len(outcome.Changes) > 0)})
	for _, home := range outcome.Unchanged {
		key := export.KeyOf(home)
		if _, wasThere := r.before.Catalog.Conversation(key); wasThere && len(outcome.Conflicts) < len(records) {
			r.tally.named(key)
		}
	}
	for _, conflict := range outcome.Conflicts {
		r.tally.conflict(explain(conflict, r.store.placeOf(held)))
	}
}

// keepOut counts the records that an outcome leaves out, and notes what must stay out from now on.
func (r *run) keepOut(records []ticket.Record, outcome *ticket.Outcome) {
	r.tally.skipped(outcome.Skipped)
	if !r.DryRun {
		r.editor.KeepOut(outcome.Gone, outcome.Erased)
	}
	for i := 0; i < len(records) && outcome.Skipped.Forgotten > 0; i++ {
		for _, id := range []string{records[i].ID, records[i].Home} {
			if id != "" && strings.Contains(records[i].Place.File, id) {
				r.tally.hide(id)
			}
		}
	}
}

func one(is bool) int {
	if is {
		return 1
	}
	return 0
}

func (s *store) placeOf(held []export.Stored) ingest.Place {
	if len(held) == 0 {
		return ingest.Place{}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.origins.Place(held[0].Provenance().Origin)
}

// explain words a conflict, naming both places and no id. The stored conversation came from origin.
func explain(c ticket.Conflict, origin ingest.Place) ingest.Reject {
	other := c.Against.String()
	if c.Against.File == "" {
		other = "the archive"
		if origin.File != "" {
			other += ", which has it from " + origin.String()
		}
	}
	reject := func(reason, detail string, args ...any) ingest.Reject {
		return ingest.Reject{Place: c.Place, Reason: reason, Detail: fmt.Sprintf(detail, args...)}
	}
	switch c.Kind {
	case ticket.OtherText:
		return reject("message id used twice", "another text has this message id in %s; --replace takes the later one", other)
	case ticket.OtherOwner:
		return reject("no owner", "several customers have a ticket with this id, and the record does not say whose it is; "+
			"give it the fields of --group-by, or name an id that is unique with --field id=PATH")
	case ticket.OtherID:
		return reject("stored under another id", "the archive has these turns from an earlier version of dogear, which read another id here; "+
			"index the whole export into a new archive, and forget there what was forgotten here")
	}
	return reject("id used twice", "a different conversation has this id in %s; --replace takes the later one, and --field id=PATH names another id", other)
}

// relabel labels again the stored conversations whose bookmarks are outdated or are fallbacks.
func (r *run) relabel(ctx context.Context, base *update.State) error {
	var due [][]export.Stored
	count := 0
	for _, batch := range base.Batches() {
		if slices.ContainsFunc(batch, r.store.due) {
			batch = slices.DeleteFunc(slices.Clone(batch), func(s export.Stored) bool { return !r.store.due(s) })
			due, count = append(due, batch), count+len(batch)
		}
	}
	if count == 0 {
		return nil
	}
	totals := base.Manifest.Totals()
	meanBytes := int64(totals.Bytes/totals.Conversations + 1)
	r.Progress.Begin("labelling", int64(count)*meanBytes)
	return r.store.pass(ctx, func(ctx context.Context) error {
		return parallel.Each(ctx, r.Workers, due, func(ctx context.Context, batch []export.Stored) error {
			defer r.Progress.Add(int64(len(batch)) * meanBytes)
			return r.relabelBatch(ctx, batch)
		})
	})
}

func (r *run) relabelBatch(ctx context.Context, batch []export.Stored) error {
	var loader export.Loader
	revisions := make([]*update.Revision, len(batch))
	for i, stored := range batch {
		old, err := loader.Load(stored)
		if err != nil {
			return err
		}
		revisions[i] = r.reviser.Revise(old, stored, nil)
		r.tally.add(Outcomes{Relabelled: one(old.Labelling != r.reviser.Labelling)})
	}
	return r.store.put(ctx, revisions)
}
