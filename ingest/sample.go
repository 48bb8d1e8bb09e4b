package ingest

import (
	"cmp"
	"context"
	"slices"

	"dogear/ingest/internal/container"
	"dogear/internal/parallel"
)

// excerpt is the first records from some offset of a file.
type excerpt struct {
	file     *file
	from, to int64
	records  []Record
	text     int
	// ended is set if the records are all that lie between the offsets.
	ended bool
}

// Sample gives about textBytes of kept text, spread evenly over the files and over each large
// file that can be read from the middle. An input with less text than that comes back whole.
// A record is all that was seen of one ticket, with its owner, title and notes. It ignores
// Options.Shard, rejects nothing, and gives the same result each time.
func (in *Input) Sample(ctx context.Context, textBytes int) (sample []Record, whole bool, err error) {
	excerpts, all := in.planSample(textBytes, 32)
	short, err := fillExcerpts(ctx, excerpts, textBytes)
	if short && slices.ContainsFunc(excerpts, func(e *excerpt) bool { return e.from > 0 }) {
		// A jump may miss a record, and the input has turned out small enough to read through.
		excerpts, all = in.planSample(textBytes, 1)
		short, err = fillExcerpts(ctx, excerpts, textBytes)
	}
	return gatherSample(excerpts), all && short, err
}

// fillExcerpts shares textBytes among the excerpts, and reports whether they all ended short of that.
// What the short ones leave of their quota goes to the others.
func fillExcerpts(ctx context.Context, excerpts []*excerpt, textBytes int) (bool, error) {
	open, left := excerpts, textBytes
	for quota := 0; len(open) > 0 && left/len(open) > quota; {
		quota = left / len(open)
		if err := parallel.Each(ctx, 0, open, func(ctx context.Context, e *excerpt) error { return e.read(ctx, quota) }); err != nil {
			return false, err
		}
		open = slices.DeleteFunc(slices.Clone(open), func(e *excerpt) bool {
			short := e.ended && e.text <= quota
			if short {
				left -= e.text
			}
			return short
		})
	}
	for _, e := range open {
		e.clip(left / len(open))
	}
	return len(open) == 0, nil
}

// planSample chooses the excerpts, and reports whether they cover the input.
func (in *Input) planSample(textBytes, mostExcerpts int) (excerpts []*excerpt, all bool) {
	const enoughFiles, large = 256, 4
	files := slices.DeleteFunc(slices.Clone(in.files), func(f *file) bool { return f.companion || f.Skipped != "" || f.Problem != nil })
	stride := max(1, min(len(files)/enoughFiles, int(in.size/int64(large*max(textBytes, 1)))))
	for i := 0; i < len(files); i += stride {
		f, count := files[i], int64(1)
		if f.Size > int64(2*textBytes/len(files)) && in.size > int64(2*textBytes) && len(files) <= mostExcerpts/2 {
			count = int64(f.Places(mostExcerpts / len(files)))
		}
		if count > 1 && f.head().oneConversation { // The head comes last, as that of one giant record is all of it.
			count = 1
		}
		for j := range count {
			excerpts = append(excerpts, &excerpt{file: f, from: container.Scale(j, f.Weight(), count), to: container.Scale(j+1, f.Weight(), count)})
		}
	}
	return excerpts, stride == 1
}

// read takes records until they hold more than quota bytes of text.
func (e *excerpt) read(ctx context.Context, quota int) error {
	if e.ended || e.text > quota {
		return nil
	}
	e.records, e.text, e.ended = nil, 0, false
	chunk, read := Chunk{}, 0
	for stored := range e.file.Parts(container.Share{From: e.from, To: e.to, Jump: true, Unneeded: e.file.unneeded}, container.SniffBytes) {
		// Input that is nearly all rejects or images is not read to its end in search of text.
		if len(chunk.parts) > 0 && (chunk.size > 4*quota || !chunk.continuesIn(e.file)) {
			if e.take(&chunk); e.text > quota || read > 64*(quota+container.PartBytes) || ctx.Err() != nil {
				return ctx.Err()
			}
		}
		chunk.add(part{stored, e.file, unshared})
		read += stored.Size
	}
	e.take(&chunk)
	e.ended = true
	return ctx.Err()
}

func (e *excerpt) take(chunk *Chunk) {
	chunk.sampled = true
	for _, record := range chunk.Parse().Records {
		e.records = append(e.records, record)
		for _, turn := range record.Turns {
			e.text += len(turn.Text)
		}
	}
	*chunk = Chunk{}
}

// clip drops the turns past quota bytes of text.
func (e *excerpt) clip(quota int) {
	for i := range e.records {
		record := &e.records[i]
		for j, turn := range record.Turns {
			if quota -= len(turn.Text); quota < 0 {
				record.Turns, e.records = slices.Clone(record.Turns[:j+1]), e.records[:i+1]
				copyStrings(e.records[i:])
				return
			}
		}
	}
}

// gatherSample puts the records of each ticket together. Of a whole record that stands twice, it
// takes the first one's turns. Two brands may each have a ticket of one id.
func gatherSample(excerpts []*excerpt) (sample []Record) {
	places := map[string][]int{}
	for _, e := range excerpts {
		for _, record := range e.records {
			known := places[record.ID]
			at := slices.IndexFunc(known, func(i int) bool { return sameScope(sample[i].Owner, record.Owner) })
			if at < 0 {
				at, known = len(known), append(known, len(sample))
				places[record.ID], sample = known, append(sample, Record{ID: record.ID, Place: record.Place})
			}
			sample[known[at]].add(record)
		}
	}
	return slices.DeleteFunc(sample, func(r Record) bool { return len(r.Turns) == 0 })
}

// sameScope reports owners that are missing, or that agree in all fields but the last.
func sameScope(a, b []string) bool {
	return a == nil || b == nil || slices.EqualFunc(a[:len(a)-1], b[:len(b)-1], func(x, y string) bool { return x == y || x == "" || y == "" })
}

// add takes in a later record of the same ticket.
func (r *Record) add(later Record) {
	if later.Row || len(r.Turns) == 0 {
		r.Turns = append(r.Turns, later.Turns...)
	}
	if r.Owner == nil || later.Owner != nil && !slices.Contains(later.Owner, "") {
		r.Owner = later.Owner
	}
	r.Title, r.Notes = cmp.Or(later.Title, r.Title), append(r.Notes, later.Notes...)
}
