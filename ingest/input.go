package ingest

import (
	"context"
	"iter"
	"path"
	"strings"
	"sync"

	"dogear/ingest/internal/container"
	"dogear/ingest/internal/value"
)

// Input is the files of one run, in a fixed order.
type Input struct {
	rules    *rules
	set      *container.Set
	files    []*file
	byName   map[string]*file
	size     int64
	builders sync.Pool
	// stopped ends a look through a file, which Chunk.Parse may start, once the run is cancelled.
	stopped  func() error
	verdicts func() map[ticketKey]verdict
	roots    func() map[string]string
}

// Open expands folders, globs and zip files, and reads "-" from Options.Stdin.
// An input that does not exist is an error. ctx must last as long as the Input is used.
func Open(ctx context.Context, inputs []string, o Options) (*Input, error) {
	rules, err := o.compile()
	if err != nil {
		return nil, err
	}
	in := &Input{rules: rules, stopped: ctx.Err, byName: map[string]*file{}}
	in.verdicts, in.roots = sync.OnceValue(in.learnVerdicts), sync.OnceValue(in.learnRoots)
	in.builders.New = func() any { return new(value.Builder) }
	if in.set, err = container.Open(ctx, inputs, rules.files); err != nil {
		return nil, err
	}
	for _, stored := range in.set.Files {
		f := &file{File: stored, input: in, start: in.size}
		f.head, f.dates, f.answering = sync.OnceValue(f.learnHead), sync.OnceValue(f.learnDates), sync.OnceValue(f.learnAnswering)
		in.files, in.byName[f.Name()], in.size = append(in.files, f), f, in.size+f.Weight()
	}
	in.markCompanions()
	return in, nil
}

// markCompanions passes over the files that come with an export and hold no conversations.
// Some of them look like rows, so beside conversations.json their names alone decide.
func (in *Input) markCompanions() {
	const names = "user users user_settings message_feedback model_comparisons shared_conversations projects memories " +
		"sora shopping group_chats export_manifest library_files conversation_asset_file_names dataset_info dataset_infos dataset_dict " +
		"state channels integration_logs organizations groups sessions-index dms mpims org_users canvases file_conversations huddle_transcripts lists"
	exports := map[string]bool{}
	for _, f := range in.files {
		if base := strings.ToLower(path.Base(f.Name())); strings.HasPrefix(base, "conversations") && strings.Contains(base+".", ".json.") {
			exports[path.Dir(f.Name())] = true
		}
	}
	for _, f := range in.files {
		folder := path.Dir(f.Name())
		stem, isJSON := strings.CutSuffix(strings.ToLower(path.Base(f.Name())), ".json")
		known := isJSON && (value.In(names, stem) || strings.HasSuffix(stem, ".meta")) ||
			exports[folder] && (strings.HasPrefix(stem, "file-") || strings.HasPrefix(stem, "file_")) || // ChatGPT's uploads
			exports[path.Dir(folder)] && value.In("projects textdocs", path.Base(folder))
		if known && len(in.files) > 1 && f.Skipped == "" && f.Problem == nil {
			head := f.head()
			f.companion = head.Wholes == 0 && (head.Singles == 0 || exports[folder])
		}
	}
}

// Size gives the stored bytes of the input. The batches' Bytes add up to it, in a shard too.
func (in *Input) Size() int64 { return in.size }

// Close releases open files and removes copies.
func (in *Input) Close() error { return in.set.Close() }

// Chunks yields this shard's share of the input, in order. It only reads and splits; the work is
// in Chunk.Parse. A file that cannot be read becomes a Reject, and the only error is ctx's.
func (in *Input) Chunks(ctx context.Context) iter.Seq2[Chunk, error] {
	return func(yield func(Chunk, error) bool) {
		var chunk Chunk
		var reported int64
		for _, f := range in.files {
			share, sharing, mine := f.share()
			for stored := range f.parts(share, mine) {
				if err := ctx.Err(); err != nil {
					yield(Chunk{}, err)
					return
				}
				if chunk.size >= container.PartBytes*3/4 && !chunk.continuesIn(f) {
					if !yield(chunk, nil) {
						return
					}
					chunk = Chunk{}
				}
				reached := max(reported, f.start+min(stored.Reached, f.Weight()))
				chunk.add(part{stored, f, sharing})
				chunk.bytes, reported = chunk.bytes+reached-reported, reached
			}
		}
		chunk.bytes += in.size - reported
		yield(chunk, ctx.Err())
	}
}

// parts yields a share of the file. It refuses a file of several parts as a whole if its start says
// so, or if it is one conversation and over the limit on a record. The first part waits for the
// second, so that a small file is never looked through here.
func (f *file) parts(share container.Share, mine bool) iter.Seq[container.Part] {
	return func(yield func(container.Part) bool) {
		if !mine || f.companion {
			_ = mine && yield(container.Part{Skipped: "companion file"})
			return
		}
		var held []container.Part
		size := 0
		share.Unneeded = f.unneeded
		for p := range f.Parts(share, container.PartBytes) {
			switch size += p.Size; {
			case len(held) == 0:
			case f.refusal() != nil:
				yield(container.Part{Problem: f.refusal()})
				return
			case !f.head().oneConversation:
				if !yield(held[0]) {
					return
				}
				held = held[:0]
			case size > value.MaxBytes:
				yield(container.Part{Problem: container.OverLimit()})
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
