package pipeline

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"dogear/bookmarkgen"
	"dogear/export"
	"dogear/internal/update"
)

// A store labels revisions and gets them into the archive.
type store struct {
	*run
	filler *update.Filler
	// ask starts the labelling of a revision that waits on a model. It is set during a call of pass.
	ask     func(*update.Revision)
	changed atomic.Bool
	// retrying is set once results of a batch have come in.
	retrying bool

	mu      sync.Mutex
	origins export.Origins
	// tried are conversations that the third pass must leave alone, because this run has labelled them.
	tried map[export.Key]bool
}

// labellingStopped is an error of a model's server, after which the run keeps what is done.
type labellingStopped struct{ error }

func newStore(r *run) *store {
	s := &store{run: r, origins: r.before.Origins, tried: map[export.Key]bool{}}
	s.filler = &update.Filler{Editor: r.editor, Search: r.options.Search, PartBytes: r.PartBytes, NewLabeller: r.generator.NewLabeller, Staged: s.checkpoint}
	s.filler.Start(r.Workers)
	return s
}

// pass runs work, which may call put. It returns when that, and all labelling, have ended.
func (s *store) pass(runCtx context.Context, work func(context.Context) error) error {
	ctx, stop := context.WithCancelCause(runCtx)
	defer stop(nil)
	asking, ctx := errgroup.WithContext(ctx)
	if s.client != nil {
		// Each conversation has a goroutine of its own, so that a long one holds up no other.
		asking.SetLimit(2 * s.client.Concurrency())
		s.ask = func(r *update.Revision) { asking.Go(func() error { return s.askModel(ctx, runCtx, r) }) }
	}
	if err := work(ctx); err != nil {
		stop(err)
	}
	// The first failure is the cause of the others.
	stopped := context.Cause(ctx)
	err := asking.Wait()
	return cmp.Or(runCtx.Err(), stopped, err)
}

// put labels revisions and adds them to a part. With an LLM strategy it only starts that.
func (s *store) put(ctx context.Context, revisions []*update.Revision) error {
	if len(revisions) == 0 {
		return nil
	}
	if err := s.begin(); err != nil {
		return err
	}
	s.changed.Store(true)
	for _, r := range revisions {
		// A model's keywords, and so its cached replies, may be of the text that goes.
		if s.reviser.Relabel(r); !s.DryRun && r.LostText() {
			if _, err := s.editor.ForgetReplies(r.ID); err != nil {
				return err
			}
		}
		s.note(r)
	}
	if s.client == nil {
		return s.filler.Put(ctx, revisions, s.labelOffline)
	}
	for i := 0; i < len(revisions) && ctx.Err() == nil; i++ {
		s.ask(revisions[i])
	}
	return ctx.Err()
}

func (s *store) labelOffline(l *bookmarkgen.Labeller, r *update.Revision) (read bool) {
	if read = r.NeedsLabels(); read {
		r.Bookmarks = l.Label(r.Job())
	}
	s.preview(r)
	return read
}

// askModel labels one revision. What it gets is stored even if the pass has been stopped meanwhile.
func (s *store) askModel(passCtx, runCtx context.Context, r *update.Revision) (err error) {
	if r.NeedsLabels() {
		if r.Bookmarks, err = s.generator.Label(passCtx, r.Job()); err != nil {
			return labellingStopped{err}
		}
		s.tally.chose(r.Bookmarks)
	}
	if slices.ContainsFunc(r.Bookmarks, func(b bookmarkgen.Bookmark) bool { return b.Fallback }) {
		s.try(r.ID)
	}
	return s.filler.Put(runCtx, []*update.Revision{r}, s.labelOffline)
}

func (s *store) preview(r *update.Revision) {
	if s.DryRun {
		s.tally.preview(r)
	}
}

// note remembers where a conversation came from, and that the third pass need not label it.
func (s *store) note(r *update.Revision) {
	if !r.IsNew() && s.outdated(r.Stored) {
		s.try(r.ID)
	}
	if len(r.Pages) == 0 {
		s.preview(r)
	}
	if r.File != "" {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.origins.Add(r.File)
	}
}

func (s *store) try(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tried[export.KeyOf(id)] = true
}

func (s *store) outdated(stored export.Stored) bool {
	return stored.Provenance().Labelling != s.reviser.Labelling || stored.FallbackPages() > 0
}

// due reports whether the third pass has to label a conversation. No worker may be running.
func (s *store) due(stored export.Stored) bool { return s.outdated(stored) && !s.tried[stored.Key()] }

// retryAll makes every fallback due again.
func (s *store) retryAll() {
	clear(s.tried)
	s.retrying = true
}

// checkpoint commits the parts that are full. A ticket that moves must leave one history and enter
// the other in one commit, so then they wait for flush.
func (s *store) checkpoint(ctx context.Context) error {
	if s.joiner.Moved() {
		return nil
	}
	return s.editor.Checkpoint(ctx, export.Change{}, s.before.Manifest.Totals().Bytes/4)
}

// flush writes and commits what the workers hold. No worker may be running.
func (s *store) flush(ctx context.Context) error {
	if err := s.filler.Flush(ctx); err != nil || s.DryRun || !s.changed.Load() {
		return err
	}
	return s.editor.Commit(ctx, export.Change{})
}
