// Package pipeline runs index: it reads conversations, cuts and labels them on all workers in bounded
// memory, and commits them part by part.
//
// A run has three passes. The first reads the input, stores each whole conversation that is new, and
// sets everything else aside. The second joins what was set aside with what is stored. The third
// labels again what has outdated or fallback bookmarks. Pages and offline bookmarks depend only on
// the input and on the runs that finished before, never on workers, shards or interruptions.
package pipeline

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"sync"

	"dogear/bookmarkgen"
	"dogear/export"
	"dogear/ingest"
	"dogear/internal/llm"
	"dogear/internal/llmlabel"
	"dogear/internal/text"
	"dogear/internal/ticket"
	"dogear/internal/update"
)

// Options describe one run.
type Options struct {
	Inputs  []string
	Archive string
	// Choose applies the user's flags to the archive's options or, for a new archive, to the defaults.
	Choose   func(*export.Options)
	Encoding string
	Stdin    io.Reader
	Shard    ingest.Shard
	Replace  bool
	// CommonFrom names an archive whose common words to use. CommonOnly learns them and stops.
	CommonFrom string
	CommonOnly bool
	DryRun     bool
	// Weights, if set, names a file that dogear learn wrote, or is empty for the built-in weights.
	Weights *string
	// Sample, unless 0, is about how many pages to index.
	Sample  int
	Workers int
	// PartBytes is the size at which a part is written. Zero means update.DefaultPartBytes.
	PartBytes int
	LLM       llm.Config
	Labelling llmlabel.Options
	Progress  Progress
	// Access need not say Create.
	Access export.Access
}

// Progress is told how far a run is. Add is called from several goroutines.
type Progress interface {
	Begin(stage string, totalBytes int64)
	Add(bytes int64)
}

// UsageError is a choice of options that cannot work.
type UsageError struct{ error }

// ErrNothingRead ends a run whose input held no conversation.
var ErrNothingRead = errors.New("no conversation could be read")

// A run is the state of one Index.
type run struct {
	Options
	options export.Options
	// weights are those of the file Weights.
	weights *bookmarkgen.Weights
	// editor is nil in a dry run.
	editor *update.Editor
	// before is the archive as the run found it.
	before    *update.State
	source    *source
	sample    sample
	reviser   update.Reviser
	generator *llmlabel.Generator
	client    *llm.Client
	joiner    *update.Joiner
	store     *store
	tally     *tally
	// begin marks the archive unfinished and records the run's options, before its first change.
	begin func() error
}

// Index creates or updates an archive. The summary says what was done even when there is an error.
func Index(ctx context.Context, o Options) (Summary, error) {
	r := &run{Options: o, tally: newTally(), sample: everything()}
	go text.LoadVocabulary() // while the input is opened and sampled
	if r.PartBytes == 0 {
		r.PartBytes = update.DefaultPartBytes
	}
	if r.DryRun {
		scratch := new(tempDir)
		defer scratch.remove()
		err := r.index(ctx, scratch.path)
		return r.summary(), err
	}

	var err error
	r.Access.Create = true
	if r.editor, err = update.Edit(ctx, o.Archive, r.Access); err != nil {
		return Summary{}, err
	}
	r.tally.scratch = r.editor.Scratch
	err = r.index(ctx, r.editor.Scratch)
	summary := r.summary()
	if err != nil {
		// The first error is the cause. What cannot be cleared away now, the next writer clears.
		_ = r.editor.Abandon()
		summary.Unfinished = summary.Unfinished && export.IsArchive(o.Archive)
		return summary, err
	}
	return summary, r.editor.Close()
}

func (r *run) index(ctx context.Context, scratch func() (string, error)) (err error) {
	defer r.tally.close()
	if r.before, err = update.OpenState(r.Archive); r.DryRun && errors.Is(err, export.ErrNotArchive) {
		r.before = update.EmptyState()
	} else if err != nil {
		return err
	}
	defer func() { r.before.Close() }()
	if r.source, err = openArchives(r.Inputs, r.Archive); err != nil {
		return err
	}
	defer r.source.close()
	if err := r.open(ctx, scratch); err != nil {
		return err
	}
	r.joiner = update.NewJoiner(r.reviser, r.source.size(), scratch)
	defer r.joiner.Close()
	if err := r.prepare(ctx); err != nil {
		return err
	}
	if !r.CommonOnly {
		err = r.passes(ctx)
	}
	// The replies that were paid for are cached, so a run that must not commit half of a move loses little.
	if stop, is := errors.AsType[labellingStopped](err); is && ctx.Err() == nil && !r.joiner.Moved() {
		return errors.Join(stop.error, r.store.flush(ctx))
	} else if err != nil {
		return err
	}
	return r.finish(ctx)
}

// open checks the options and the inputs, and only then migrates an archive of an older format.
func (r *run) open(ctx context.Context, scratch func() (string, error)) (err error) {
	if err := r.configure(); err != nil {
		return err
	}
	rules := update.RulesOf(r.options, ticket.Gone{})
	if err := r.source.openFiles(ctx, r.reading(scratch), rules, r.namesNewFields()); err != nil {
		return err
	}
	if r.DryRun {
		r.before, err = update.Rehearse(ctx, r.before, scratch)
	} else {
		r.before, err = r.editor.BuildOn(ctx, r.before)
	}
	if err != nil {
		return err
	}
	gone := r.before.Gone.Clone()
	gone.Add(r.source.gone)
	r.reviser, err = r.before.Reviser(r.options, gone)
	return err
}

// prepare settles what labelling needs, and arranges for begin to record it.
func (r *run) prepare(ctx context.Context) (err error) {
	learnt, err := r.common(ctx)
	if err != nil {
		return err
	}
	if learnt.Weights, err = r.chooseWeights(); err != nil {
		return err
	}
	r.Labelling.Client, r.Labelling.Instructions = r.client, r.options.Instructions
	r.generator, err = llmlabel.New(learnt.Labelling(r.options), r.Labelling)
	if err != nil {
		return UsageError{err}
	}
	r.store = newStore(r)
	r.begin = sync.OnceValue(func() error { return r.commitOptions(ctx, learnt) })
	if r.Sample > 0 {
		if r.sample, err = r.drawSample(ctx); err != nil {
			return err
		}
	}
	if !r.DryRun {
		err = r.joiner.TouchFor(r.before, r.editor.KeepOut(r.source.gone, nil))
	}
	if err == nil && r.client != nil {
		return r.client.Start(ctx)
	}
	return err
}

func (r *run) commitOptions(ctx context.Context, learnt update.Learnt) error {
	if r.DryRun {
		return nil
	}
	change := export.Change{Edit: func(m *export.Manifest) {
		m.Finished, m.Options, m.Shard = false, r.options, r.shardMark()
	}}
	if err := learnt.Stage(r.editor.Writer, &change); err != nil {
		return err
	}
	return r.editor.Checkpoint(ctx, change, 0)
}

func (r *run) passes(ctx context.Context) error {
	if err := r.readInput(ctx); err != nil {
		return err
	}
	if r.nothingRead() {
		return ErrNothingRead
	}
	for again := true; again; {
		if err := r.update(ctx); err != nil {
			return err
		}
		if err := r.store.flush(ctx); err != nil || r.client == nil {
			return err
		}
		var err error
		if again, err = r.client.Settle(ctx); err != nil {
			return err
		}
		r.store.retryAll()
	}
	return nil
}

// nothingRead is false for a shard whose share is empty, and for an update that had nothing to reject either.
func (r *run) nothingRead() bool {
	switch {
	case r.tally.readable > 0:
		return false
	case r.Shard.Count > 1:
		return r.source.sampledNothing
	}
	return r.before.IsEmpty() && r.before.Manifest.Run == 0 || r.tally.Rejected > 0
}

// finish merges what has become wasteful, and marks the archive finished.
func (r *run) finish(ctx context.Context) error {
	if err := r.tally.addConflicts(); err != nil || r.DryRun {
		return err
	}
	m := r.editor.Manifest()
	if !m.Finished || m.Options.Search != r.options.Search || m.Options.Weights != r.options.Weights {
		if err := r.begin(); err != nil {
			return err
		}
		if err := r.editor.Compact(ctx, r.PartBytes); err != nil {
			return err
		}
	}
	change := export.Change{Edit: func(m *export.Manifest) {
		if !m.Finished {
			m.Run++
		}
		m.Finished, m.Options, m.Replaces = true, r.options, m.Replaces || r.Replace
	}}
	if len(r.Inputs) > 0 {
		if err := r.stageNotes(&change); err != nil {
			return fmt.Errorf("recording the run: %w", err)
		}
	}
	return r.editor.Commit(ctx, change)
}

func (r *run) stageNotes(change *export.Change) error {
	rejects, err := r.tally.stageRejects(r.editor.Writer)
	if change.PutNote(export.RejectsNote, rejects); err != nil || r.editor.Manifest().Finished {
		return err
	}
	hidden := slices.Collect(maps.Keys(r.tally.hidden))
	files := slices.DeleteFunc(r.store.origins.Files(), func(file string) bool { return update.Scrub(file, hidden) != file })
	return export.SetNote(r.editor.Writer, change, export.OriginsNote, files)
}
