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
	"dogear/ingest"
)

// maxWords is the size at which a lane begins a new lexicon.
const maxWords = 560_000

// A store labels conversations and gets them into the archive.
type store struct {
	*run
	// lanes has one lane for each worker. Whoever takes one has it alone.
	lanes     chan *lane
	labelling uint32
	// ask starts a task that waits on a model. It is set during a call of working.
	ask     func(task)
	changed atomic.Bool
	// retrying is set once results of a batch have come in.
	retrying bool

	mu      sync.Mutex
	origins export.Origins
	// tried are conversations that the third pass must leave alone, because this run has labelled them.
	tried map[export.Key]bool

	commitMu sync.Mutex
	// pending is staged and not yet committed.
	pending      export.Change
	pendingBytes int
}

// A lane fills one part.
type lane struct {
	labeller *bookmarkgen.Labeller
	builder  *export.Builder
	// drop are the stored versions of what builder holds.
	drop []export.Stored
	// lastFile is known to be among the origins.
	lastFile string
}

// labellingStopped is an error of a model's server, after which the run keeps what is done.
type labellingStopped struct{ error }

func newStore(r *run) *store {
	s := &store{run: r, lanes: make(chan *lane, r.Workers), origins: r.before.origins, tried: map[export.Key]bool{}}
	s.labelling = r.options.Labelling()
	for range r.Workers {
		s.lanes <- new(lane)
	}
	return s
}

// working runs one pass, whose jobs feed starts. It returns when they, and all labelling, have ended.
func (s *store) working(runCtx context.Context, feed func(context.Context, *errgroup.Group) error) error {
	ctx, stop := context.WithCancelCause(runCtx)
	defer stop(nil)
	asking, ctx := errgroup.WithContext(ctx)
	if s.client != nil {
		// Each task has a goroutine of its own, so that a long conversation holds up no other.
		asking.SetLimit(2 * s.client.Concurrency())
		s.ask = func(t task) { asking.Go(func() error { return s.askModel(ctx, runCtx, t) }) }
	}
	workers, workCtx := errgroup.WithContext(ctx)
	workers.SetLimit(s.Workers)
	feedErr := feed(workCtx, workers)
	if feedErr != nil && workCtx.Err() == nil {
		stop(feedErr)
	}
	if err := cmp.Or(workers.Wait(), feedErr); err != nil {
		stop(err)
	}
	// The first failure is the cause of the others.
	stopped := context.Cause(ctx)
	err := asking.Wait()
	return cmp.Or(runCtx.Err(), stopped, err)
}

// put labels tasks and adds them to a part. With an LLM strategy it only starts that.
func (s *store) put(ctx context.Context, tasks []task) error {
	if len(tasks) == 0 {
		return nil
	}
	if err := s.begin(); err != nil {
		return err
	}
	s.changed.Store(true)
	if s.client != nil {
		for i := 0; i < len(tasks) && ctx.Err() == nil; i++ {
			s.ask(tasks[i])
		}
		return ctx.Err()
	}
	l := <-s.lanes
	defer func() { s.lanes <- l }()
	for _, t := range tasks {
		c, job := s.plan(t)
		s.ready(l)
		c.Bookmarks = l.labeller.Label(job)
		if err := cmp.Or(s.add(l, t, c, l.labeller.AppendTerms), ctx.Err()); err != nil {
			return err
		}
		if err := s.writeIfFull(ctx, l); err != nil {
			return err
		}
	}
	return nil
}

// askModel labels one task. What it gets is stored even if the pass has been stopped meanwhile.
func (s *store) askModel(passCtx, runCtx context.Context, t task) (err error) {
	c, job := s.plan(t)
	if c.Bookmarks, err = s.generator.Label(passCtx, job); err != nil {
		return labellingStopped{err}
	}
	s.tally.chose(c.Bookmarks)
	l := <-s.lanes
	defer func() { s.lanes <- l }()
	s.ready(l)
	if err := s.add(l, t, c, nil); err != nil {
		return err
	}
	return s.writeIfFull(runCtx, l)
}

func (s *store) ready(l *lane) {
	// A part's search index needs one lexicon throughout.
	if l.builder != nil && l.builder.Weight() > 0 {
		return
	}
	if l.labeller == nil || l.labeller.Lexicon().Len() > maxWords {
		l.labeller = s.generator.NewLabeller()
		l.builder = export.NewBuilder(s.options.Search, l.labeller.Lexicon())
	}
}

func (s *store) add(l *lane, t task, c *export.Labelled, terms export.PageTerms) error {
	s.note(l, t, c)
	if s.DryRun {
		s.tally.preview(c, t.old)
		return nil
	}
	if err := l.builder.Add(c, terms); err != nil {
		return err
	}
	if t.old != nil {
		l.drop = append(l.drop, t.stored)
	}
	return nil
}

// note remembers where a conversation came from, and that the third pass need not label it.
func (s *store) note(l *lane, t task, c *export.Labelled) {
	wouldBeDue := t.old != nil && s.outdated(t.stored) ||
		slices.ContainsFunc(c.Bookmarks, func(b bookmarkgen.Bookmark) bool { return b.Fallback })
	if !wouldBeDue && t.origin.File == l.lastFile {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if wouldBeDue {
		s.tried[export.KeyOf(c.ID)] = true
	}
	if l.lastFile = t.origin.File; l.lastFile != "" {
		s.origins.Add(l.lastFile)
	}
}

func (s *store) outdated(stored export.Stored) bool {
	return stored.Labelling() != s.labelling || stored.HasFallback()
}

// due reports whether the third pass has to label a conversation. No worker may be running.
func (s *store) due(stored export.Stored) bool { return s.outdated(stored) && !s.tried[stored.Key()] }

// retryAll makes every fallback due again.
func (s *store) retryAll() {
	clear(s.tried)
	s.retrying = true
}

func (s *store) placeOf(c *export.Labelled) ingest.Place {
	if c == nil {
		return ingest.Place{}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.origins.Place(c.Origin)
}
