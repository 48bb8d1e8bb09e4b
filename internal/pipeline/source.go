package pipeline

import (
	"context"
	"fmt"
	"iter"
	"maps"
	"os"
	"sync"

	"dogear/export"
	"dogear/ingest"
)

// A source is a run's input: archives, and then files.
type source struct {
	archives []inputArchive
	paths    []string
	// files is nil when there are no paths.
	files *ingest.Input
	shard ingest.Shard
	// sampledNothing is set if no shard will find a conversation.
	sampledNothing bool
	// broughtForgotten is set if an input archive has forgotten what this one has not.
	broughtForgotten bool
}

type inputArchive struct {
	dir string
	*export.View
}

// openArchives opens those inputs that are archives.
func openArchives(inputs []string, output string) (*source, error) {
	s := new(source)
	written, _ := os.Stat(output) // none is the same as no input
	for _, input := range inputs {
		if !export.IsArchive(input) {
			s.paths = append(s.paths, input)
			continue
		}
		if info, err := os.Stat(input); err == nil && os.SameFile(info, written) {
			s.close()
			return nil, UsageError{fmt.Errorf("%s is both an input and the output; leave it out to update it, or name a new archive with -o", input)}
		}
		view, err := export.OpenView(input)
		if err != nil {
			s.close()
			return nil, err
		}
		s.archives = append(s.archives, inputArchive{input, view})
	}
	return s, nil
}

// checkRecut refuses options that ask for more than the input archives still hold.
func (s *source) checkRecut(to export.Fixed) error {
	for _, a := range s.archives {
		if from := recut(a.Manifest.Options.Fixed, to); from != to {
			return fmt.Errorf("%s was made with %s, and no longer holds what %s needs; index the logs instead", a.dir, from.Differs(to), to.Differs(from))
		}
	}
	return nil
}

func (s *source) openFiles(ctx context.Context, o ingest.Options) (err error) {
	if s.shard = o.Shard; len(s.paths) > 0 {
		s.files, err = ingest.Open(ctx, s.paths, o)
	}
	return err
}

// inherit gives a recut archive the options of the one it comes from, but for a model's labelling.
func (s *source) inherit(o export.Options) export.Options {
	if len(s.archives) > 0 {
		from := s.archives[0].Manifest.Options
		o.Fixed, o.BookmarkTokens, o.Search = from.Fixed, from.BookmarkTokens, from.Search
	}
	return o
}

// addForgotten adds to a list what the input archives have forgotten.
func (s *source) addForgotten(list export.Forgotten) error {
	before := maps.Clone(list)
	for _, a := range s.archives {
		forgotten, err := a.Forgotten()
		if err != nil {
			return err
		}
		list.Add(forgotten)
	}
	s.broughtForgotten = !maps.Equal(before, list)
	return nil
}

func (s *source) size() (total int64) {
	for _, a := range s.archives {
		total += int64(a.Manifest.Totals().Bytes)
	}
	if s.files != nil {
		total += s.files.Size()
	}
	return total
}

// A chunk is a piece of input that any worker can turn into records.
type chunk func() (ingest.Batch, error)

// chunks yields the input in order.
func (s *source) chunks(ctx context.Context) iter.Seq2[chunk, error] {
	return func(yield func(chunk, error) bool) {
		for _, a := range s.archives {
			catalog, err := a.Catalog()
			if err != nil {
				yield(nil, err)
				return
			}
			for _, stored := range catalog.Stretches() {
				if !yield(func() (ingest.Batch, error) { return a.batch(stored, s.shard) }, nil) {
					return
				}
			}
		}
		if s.files == nil {
			return
		}
		for raw, err := range s.files.Chunks(ctx) {
			if !yield(func() (ingest.Batch, error) { return raw.Parse(), nil }, err) {
				return
			}
		}
	}
}

func (a inputArchive) batch(stored []export.Stored, shard ingest.Shard) (batch ingest.Batch, err error) {
	var loader export.Loader
	for _, s := range stored {
		c, err := loader.Load(s)
		if err != nil {
			return batch, err
		}
		if batch.Bytes += int64(c.Counts().Bytes); shard.Owns(c.ID) {
			batch.Read++
			batch.Records = append(batch.Records, ingest.Record{
				ID: c.ID, Turns: c.Turns, Tickets: c.Tickets, Ungrouped: c.Ungrouped, Place: ingest.Place{File: a.dir},
			})
		}
	}
	return batch, nil
}

func (s *source) close() {
	for _, a := range s.archives {
		a.Close()
	}
	if s.files != nil {
		_ = s.files.Close() // only read
	}
}

// tempDir is scratch space for work that has no archive to write in. It is made on first use.
type tempDir struct {
	once sync.Once
	dir  string
	err  error
}

func (t *tempDir) path() (string, error) {
	t.once.Do(func() { t.dir, t.err = os.MkdirTemp("", "dogear") })
	return t.dir, t.err
}

func (t *tempDir) remove() {
	if t.dir != "" {
		_ = os.RemoveAll(t.dir) // the system clears its temporary folder too
	}
}
