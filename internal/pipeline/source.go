package pipeline

import (
	"context"
	"fmt"
	"iter"
	"os"
	"sync"

	"dogear/export"
	"dogear/ingest"
	"dogear/internal/search"
	"dogear/internal/ticket"
	"dogear/internal/update"
)

// A source is a run's input: archives, and then files.
type source struct {
	archives []*update.State
	paths    []string
	// files is nil when there are no paths.
	files *ingest.Input
	shard ingest.Shard
	// sampledNothing is set if no shard will find a conversation.
	sampledNothing bool
	// gone is what the archives keep out.
	gone  ticket.Gone
	rules ticket.Rules
	// where selects among the tickets of the archives.
	where search.Where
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
		state, err := update.OpenState(input)
		if err != nil {
			s.close()
			return nil, err
		}
		s.archives = append(s.archives, state)
		s.gone.Add(state.Gone)
	}
	return s, nil
}

// checkRecut refuses options that ask for more than the input archives still hold.
func (s *source) checkRecut(to export.Fixed) error {
	for _, a := range s.archives {
		if from := recut(a.Manifest.Options.Fixed, to); from != to {
			return fmt.Errorf("%s was made with %s, and no longer holds what %s needs; index the logs instead", a.Dir, from.Differs(to), to.Differs(from))
		}
	}
	return nil
}

// openFiles can make sure that some record has each field that is to be grouped by, selected by or kept.
func (s *source) openFiles(ctx context.Context, o ingest.Options, rules ticket.Rules, checkFields bool) (err error) {
	for _, a := range s.archives {
		if s.where, err = search.ParseWhere(o.Where, a.Manifest.Options.Keep); err != nil {
			return UsageError{fmt.Errorf("--where on %s: %w", a.Dir, err)}
		}
	}
	if s.shard, s.rules = o.Shard, rules; len(s.paths) == 0 {
		return nil
	}
	if s.files, err = ingest.Open(ctx, s.paths, o); err != nil || !checkFields {
		return err
	}
	return s.files.CheckFields(ctx)
}

// inherit gives a recut archive the options of the one it comes from, but for a model's labelling.
func (s *source) inherit(o export.Options) export.Options {
	if len(s.archives) > 0 {
		from := s.archives[0].Manifest.Options
		o.Fixed, o.BookmarkTokens, o.Search, o.Keep, o.Weights = from.Fixed, from.BookmarkTokens, from.Search, from.Keep, from.Weights
	}
	return o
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
type chunk func() (batch, error)

// A batch is an ingest.Batch whose records are ready to be joined.
type batch struct {
	ingest.Batch
	records []ticket.Record
}

// chunks yields the input in order.
func (s *source) chunks(ctx context.Context) iter.Seq2[chunk, error] {
	return func(yield func(chunk, error) bool) {
		for _, a := range s.archives {
			for _, stored := range a.Batches() {
				if !yield(func() (batch, error) { return s.load(a.Dir, stored) }, nil) {
					return
				}
			}
		}
		if s.files == nil {
			return
		}
		for raw, err := range s.files.Chunks(ctx) {
			if !yield(func() (batch, error) { return s.parse(raw), nil }, err) {
				return
			}
		}
	}
}

func (s *source) parse(raw ingest.Chunk) batch {
	b := batch{Batch: raw.Parse()}
	b.records = make([]ticket.Record, len(b.Records))
	for i, record := range b.Records {
		b.records[i] = s.rules.FromLog(record)
	}
	b.Records = nil
	return b
}

// load reads conversations of an archive, each as one record of the input.
func (s *source) load(dir string, stored []export.Stored) (b batch, err error) {
	var loader export.Loader
	for _, at := range stored {
		c, err := loader.Load(at)
		if err != nil {
			return b, err
		}
		if b.Bytes += int64(c.Counts().Bytes); !s.shard.Owns(c.ID) {
			continue
		}
		b.Read++
		for _, t := range c.Tickets() {
			if s.where.Selects(t.Attributes) {
				b.records = append(b.records, s.rules.FromArchive(t, dir))
			} else {
				b.Skipped = map[string]int{skipWhere: b.Skipped[skipWhere] + 1}
			}
		}
	}
	return b, nil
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
