package update

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync/atomic"

	"dogear/bookmarkgen"
	"dogear/export"
	"dogear/internal/ticket"
)

// LabelOffline is the Label of a command that asks no model. Under an LLM strategy its bookmarks are
// fallbacks, which the next run of index replaces.
func LabelOffline(o export.Options) Label {
	return func(l *bookmarkgen.Labeller, r *Revision) bool {
		if !r.NeedsLabels() {
			return false
		}
		missing := slices.Clone(r.Bookmarks)
		r.Bookmarks = l.Label(r.Job())
		for i := range missing {
			r.Bookmarks[i].Fallback = r.Bookmarks[i].Fallback || unlabelled(missing[i]) && bookmarkgen.UsesLLM(o.Strategy)
		}
		return true
	}
}

// Apply joins a Joiner's records to a state, and leaves the result pending. It counts the cached
// replies that it deletes, which are those of conversations that lose text.
func (e *Editor) Apply(ctx context.Context, j *Joiner, state *State, labelling bookmarkgen.Options, prepare func(*Revision) (Label, error)) (deleted int, err error) {
	if _, err := bookmarkgen.NewLabeller(labelling); err != nil {
		return 0, err
	}
	workers := runtime.GOMAXPROCS(0)
	filler := (&Filler{Editor: e, Search: e.Manifest().Options.Search, PartBytes: DefaultPartBytes, NewLabeller: func() *bookmarkgen.Labeller {
		labeller, _ := bookmarkgen.NewLabeller(labelling) // the options have been checked
		return labeller
	}}).Start(workers)
	joined := j.Joined
	j.Joined = func(records []ticket.Record, held []export.Stored, outcome *ticket.Outcome) {
		if e.KeepOut(outcome.Gone, outcome.Erased); joined != nil {
			joined(records, held, outcome)
		}
	}
	var replies atomic.Int64
	err = j.Join(ctx, state, workers, func(ctx context.Context, revisions []*Revision) error {
		for _, r := range revisions {
			label, err := prepare(r)
			if err == nil && r.LostText() {
				var n int
				n, err = e.ForgetReplies(r.ID)
				replies.Add(int64(n))
			}
			if err == nil && label != nil {
				err = filler.Put(ctx, []*Revision{r}, label)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	return int(replies.Load()), cmp.Or(err, filler.Flush(ctx))
}
