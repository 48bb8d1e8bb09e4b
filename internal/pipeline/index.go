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
	"dogear/internal/disk"
	"dogear/internal/llm"
	"dogear/internal/llmlabel"
	"dogear/internal/text"
	"dogear/segment"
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
	Workers    int
	// PartBytes is the size at which a part is written. Zero means export.DefaultPartBytes.
	PartBytes int
	LLM       llm.Config
	Labelling llmlabel.Options
	Progress  Progress
	FS        disk.FS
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
	// writer is nil in a dry run.
	writer *export.Writer
	// before is the archive as the run found it.
	before    *baseline
	source    *source
	boundary  segment.Boundary
	generator *llmlabel.Generator
	client    *llm.Client
	aside     *ingest.Grouper
	store     *store
	tally     *tally
	// begin marks the archive unfinished and records the run's options, before its first change.
	begin func() error
}

// Index creates or updates an archive. The summary says what was done even when there is an error.
func Index(ctx context.Context, o Options) (Summary, error) {
	r := &run{Options: o, tally: newTally()}
	go text.LoadVocabulary() // while the input is opened and sampled
	if r.PartBytes == 0 {
		r.PartBytes = export.DefaultPartBytes
	}
	if r.DryRun {
		scratch := new(tempDir)
		defer scratch.remove()
		err := r.index(ctx, scratch.path)
		return r.summary(), err
	}

	var err error
	if r.writer, err = export.LockOrCreate(o.Archive, o.FS); err != nil {
		return Summary{}, err
	}
	r.tally.scratch = r.writer.Scratch
	err = r.index(ctx, r.writer.Scratch)
	summary := r.summary()
	if err != nil {
		// The first error is the cause. What cannot be cleared away now, the next writer clears.
		_ = r.writer.Abandon()
		summary.Unfinished = summary.Unfinished && export.IsArchive(o.Archive)
		return summary, err
	}
	return summary, r.writer.Close()
}

func (r *run) index(ctx context.Context, scratch func() (string, error)) (err error) {
	defer r.tally.close()
	if r.before, err = openBaseline(r.Archive, r.DryRun); err != nil {
		return err
	}
	defer r.before.close()
	if r.source, err = openArchives(r.Inputs, r.Archive); err != nil {
		return err
	}
	defer r.source.close()
	if err := r.configure(); err != nil {
		return err
	}
	if err := r.source.openFiles(ctx, r.reading(scratch)); err != nil {
		return err
	}
	if err := r.prepare(ctx); err != nil {
		return err
	}
	r.aside = ingest.NewGrouper(r.source.size(), scratch)
	defer r.aside.Close()
	if !r.CommonOnly {
		err = r.passes(ctx)
	}
	if stop, is := errors.AsType[labellingStopped](err); is && ctx.Err() == nil {
		return errors.Join(stop.error, r.store.flush(ctx))
	} else if err != nil {
		return err
	}
	return r.finish(ctx)
}

// prepare settles what labelling needs, and arranges for begin to record it.
func (r *run) prepare(ctx context.Context) (err error) {
	if err := r.source.addForgotten(r.before.forgotten); err != nil {
		return err
	}
	common, err := r.common(ctx)
	if err != nil {
		return err
	}
	r.Labelling.Client, r.Labelling.Instructions = r.client, r.options.Instructions
	r.generator, err = llmlabel.New(bookmarkgen.Options{
		Strategy: r.options.Strategy, Tokens: r.options.BookmarkTokens, Common: common.Words,
	}, r.Labelling)
	if err != nil {
		return UsageError{err}
	}
	r.store = newStore(r)
	r.begin = sync.OnceValue(func() error { return r.commitOptions(ctx, common) })
	if r.client != nil {
		return r.client.Start(ctx)
	}
	return nil
}

func (r *run) commitOptions(ctx context.Context, common export.Common) error {
	if r.DryRun {
		return nil
	}
	change := export.Change{Edit: func(m *export.Manifest) {
		m.Finished, m.Options, m.Shard = false, r.options, r.shardMark()
	}}
	err := export.SetNote(r.writer, &change, export.CommonNote, common)
	if err == nil && len(r.before.forgotten) > 0 {
		err = export.SetNote(r.writer, &change, export.ForgottenNote, r.before.forgotten)
	}
	if err != nil {
		return err
	}
	return r.writer.Commit(ctx, change)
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
	return r.before.empty() || r.tally.Rejected > 0
}

// finish merges what has become wasteful, and marks the archive finished.
func (r *run) finish(ctx context.Context) error {
	if err := r.tally.addConflicts(); err != nil || r.DryRun {
		return err
	}
	m := r.writer.Manifest()
	if !m.Finished || m.Options.Search != r.options.Search || r.source.broughtForgotten {
		if err := r.begin(); err != nil {
			return err
		}
		if err := r.writer.Compact(ctx, r.PartBytes); err != nil {
			return err
		}
	}
	change := export.Change{Edit: func(m *export.Manifest) {
		if !m.Finished {
			m.Run++
		}
		m.Finished, m.Options = true, r.options
	}}
	if len(r.Inputs) > 0 {
		if err := r.stageNotes(&change); err != nil {
			return fmt.Errorf("recording the run: %w", err)
		}
	}
	return r.writer.Commit(ctx, change)
}

func (r *run) stageNotes(change *export.Change) error {
	rejects, err := r.tally.stageRejects(r.writer)
	if change.PutNote(export.RejectsNote, rejects); err != nil || r.writer.Manifest().Finished {
		return err
	}
	hidden := slices.Collect(maps.Keys(r.tally.hidden))
	files := slices.DeleteFunc(r.store.origins.Files(), func(file string) bool { return export.Scrub(file, hidden) != file })
	return export.SetNote(r.writer, change, export.OriginsNote, files)
}
