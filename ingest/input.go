package ingest

import (
	"context"
	"errors"
	"io"
	"iter"
	"sync"
)

// Input is the files of one run, in a fixed order.
type Input struct {
	rules *rules
	files []*file
	size  int64
	// stopped ends a look through a file, which Chunk.Parse may start, once the run is cancelled.
	stopped        func() error
	parsers        sync.Pool
	learntVerdicts lazy[verdicts]

	// mutex guards the fields below, and each file's container and sighting.
	mutex   sync.Mutex
	closers []io.Closer
	// ownScratch is the temporary folder that Close removes, if Options.Scratch is nil.
	ownScratch string
}

// Open expands folders, globs and zip files, and reads "-" from Options.Stdin.
// An input that does not exist is an error. ctx must last as long as the Input is used.
func Open(ctx context.Context, inputs []string, o Options) (*Input, error) {
	rules, err := o.compile()
	if err != nil {
		return nil, err
	}
	in := &Input{rules: rules, stopped: ctx.Err}
	w := newWalker(in)
	for _, input := range inputs {
		if err := w.addInput(ctx, input); err != nil {
			return nil, errors.Join(err, in.Close())
		}
	}
	markCompanions(in.files)
	separateIDs(in.files)
	for _, f := range in.files {
		f.start = in.size
		in.size += f.weight()
	}
	return in, nil
}

// Size gives the stored bytes of the input. The batches' Bytes add up to it, in a shard too.
func (in *Input) Size() int64 { return in.size }

// Close releases open files and removes the copies that Options.Scratch did not hold.
func (in *Input) Close() error {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	var errs []error
	for _, closer := range in.closers {
		errs = append(errs, closer.Close())
	}
	in.closers = nil
	return errors.Join(append(errs, in.removeScratch())...)
}

// Chunks yields this shard's share of the input, in order. It only reads and splits; the work is
// in Chunk.Parse. A file that cannot be read becomes a Reject, and the only error is ctx's.
func (in *Input) Chunks(ctx context.Context) iter.Seq2[Chunk, error] {
	return func(yield func(Chunk, error) bool) {
		chunk, reported := Chunk{input: in}, int64(0)
		for _, f := range in.files {
			for part := range f.sharedParts() {
				if err := ctx.Err(); err != nil {
					yield(Chunk{}, err)
					return
				}
				if chunk.size >= chunkBytes*3/4 && !chunk.continuesIn(f) {
					if !yield(chunk, nil) {
						return
					}
					chunk = Chunk{input: in}
				}
				reached := max(reported, f.start+min(part.reached, f.weight()))
				chunk.add(part, reached-reported)
				reported = reached
			}
		}
		chunk.bytes += in.size - reported
		yield(chunk, ctx.Err())
	}
}

// sharedParts yields this shard's parts of the file. Whole conversations are shared by their
// position, so that no shard parses another's; rows and tickets are shared by id.
func (f *file) sharedParts() iter.Seq[part] {
	in, r := f.input, reading{everything, chunkBytes, unshared}
	shard := in.rules.Shard
	if shard.Count <= 1 {
		return f.limited(f.parts(r))
	}
	mine := true
	switch head := f.head(); {
	case f.unsettled():
		mine = shard.Index == 0
	case head.hasRows || in.rules.GroupBy != "" || f.endsWithRows():
		r.sharing = byID
	case head.oneConversation || head.wholes == 0:
		mine = shard.ownerOf(f.start, in.size) == int64(shard.Index)
	default:
		r.sharing = byPosition
		r.share, mine = shard.shareOf(f.start, f.weight(), in.size)
	}
	if !mine {
		return func(func(part) bool) {}
	}
	return f.limited(f.parts(r))
}

// limited refuses a file of several parts as a whole: if its dates read both ways, or if it is one
// conversation and over the limit on a record.
func (f *file) limited(parts iter.Seq[part]) iter.Seq[part] {
	return func(yield func(part) bool) {
		var held []part
		size := 0
		for p := range parts {
			if size += p.size; size > p.size && f.unsettled() {
				yield(part{file: f, problem: f.ambiguousDates()})
				return
			}
			if size <= p.size || !f.head().oneConversation {
				// The first part waits for the second, so that a small file is never looked through.
				if len(held) > 0 && !yield(held[0]) {
					return
				}
				held = held[:0]
			} else if size > maxRecordBytes {
				yield(part{file: f, problem: overLimit(), sharing: p.sharing})
				return
			}
			held = append(held, p)
		}
		for _, p := range held {
			if !yield(p) {
				return
			}
		}
	}
}
