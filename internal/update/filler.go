package update

import (
	"cmp"
	"context"

	"dogear/bookmarkgen"
	"dogear/export"
	"dogear/internal/parallel"
	"dogear/internal/search"
)

// DefaultPartBytes is the size at which a part is written. A larger part makes the search files
// smaller; a smaller one makes forgetting and resuming cheaper.
const DefaultPartBytes = 16 << 20

// maxWords is the size at which a worker begins a new lexicon.
const maxWords = 560_000

// A draft is a part being filled.
type draft struct {
	search    string
	builder   *export.Builder
	collector *search.Collector
}

func newDraft(covers string, lex bookmarkgen.Lexicon) *draft {
	return &draft{covers, export.NewBuilder(covers), search.NewCollector(lex)}
}

func (d *draft) add(c *export.Conversation, terms search.PageTerms) error {
	if d.search == export.SearchFull {
		d.collector.Add(c, terms)
	}
	return d.builder.Add(c)
}

// stage writes the part, unless it is empty, and begins the next.
func (d *draft) stage(w *export.Writer) (*export.Staged, error) {
	full := d.builder
	if full.Weight() == 0 {
		return nil, nil
	}
	d.builder = export.NewBuilder(d.search)
	return w.Stage(full, d.collector.Write)
}

// A Filler puts revisions into parts, one for each worker. It is safe for concurrent use.
type Filler struct {
	// Editor is nil in a dry run, which only labels.
	Editor    *Editor
	Search    string
	PartBytes int
	// NewLabeller makes a worker's Labeller.
	NewLabeller func() *bookmarkgen.Labeller
	// Staged, if set, is called each time that a full part has been written.
	Staged func(context.Context) error

	// workers has one worker for each that may run. Whoever takes one has it alone.
	workers chan *worker
}

type worker struct {
	labeller *bookmarkgen.Labeller
	draft    *draft
	// drop are the stored versions of what draft holds.
	drop []export.Stored
}

// A Label gives a revision the bookmarks that it lacks. It reports whether its last use of the
// Labeller was Label on the revision's pages, so that their words need not be read again.
type Label func(*bookmarkgen.Labeller, *Revision) (read bool)

// Start prepares for a number of workers.
func (f *Filler) Start(workers int) *Filler {
	f.workers = make(chan *worker, workers)
	for range workers {
		f.workers <- new(worker)
	}
	return f
}

// Put labels revisions and adds them to a part. One that has no pages removes its conversation.
func (f *Filler) Put(ctx context.Context, revisions []*Revision, label Label) error {
	if len(revisions) == 0 {
		return nil
	}
	w := <-f.workers
	defer func() { f.workers <- w }()
	for _, r := range revisions {
		// A part's words file needs one lexicon throughout.
		if w.labeller == nil || w.draft.builder.Weight() == 0 && w.labeller.Lexicon().Len() > maxWords {
			w.labeller = f.NewLabeller()
			w.draft = newDraft(f.Search, w.labeller.Lexicon())
		}
		var terms search.PageTerms
		if len(r.Pages) > 0 && label(w.labeller, r) {
			terms = w.labeller.AppendTerms
		}
		if err := cmp.Or(ctx.Err(), f.add(ctx, w, r, terms)); err != nil {
			return err
		}
	}
	return nil
}

func (f *Filler) add(ctx context.Context, w *worker, r *Revision, terms search.PageTerms) error {
	if f.Editor == nil {
		return nil
	}
	if !r.IsNew() {
		w.drop = append(w.drop, r.Stored)
	}
	if len(r.Pages) == 0 {
		if !r.IsNew() {
			f.Editor.NoteRemoved(export.HashOf(r.ID), r.Old.LastPage)
		}
		return nil
	}
	if !r.LooksTheSame() {
		r.Changed = r.Run + 1
	}
	if err := w.draft.add(r.Conversation, terms); err != nil || w.draft.builder.Weight() < f.PartBytes {
		return err
	}
	if w.draft.builder.Weight() > 2*f.PartBytes {
		w.labeller.Release() // it still holds the words of a giant conversation
	}
	if err := f.stage(w); err != nil || f.Staged == nil {
		return err
	}
	return f.Staged(ctx)
}

func (f *Filler) stage(w *worker) error {
	if w.draft == nil || f.Editor == nil {
		return nil
	}
	staged, err := w.draft.stage(f.Editor.Writer)
	if err == nil {
		f.Editor.Bring(staged, w.drop)
	}
	w.drop = nil
	return err
}

// Flush stages what the workers hold. No Put may be running.
func (f *Filler) Flush(ctx context.Context) error {
	workers := make([]*worker, cap(f.workers))
	for i := range workers {
		workers[i] = <-f.workers
		defer func() { f.workers <- workers[i] }()
	}
	return parallel.Each(ctx, len(workers), workers, func(_ context.Context, w *worker) error { return f.stage(w) })
}
