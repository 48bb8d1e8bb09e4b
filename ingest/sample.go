package ingest

import (
	"context"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

// sampling, as a share's number of turns, lets a pass jump to the share's first byte.
const sampling = -1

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
// It ignores Options.Shard, rejects nothing, and gives the same result each time.
func (in *Input) Sample(ctx context.Context, textBytes int) (sample []Conversation, whole bool, err error) {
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
		if err := readExcerpts(ctx, open, quota); err != nil {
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
	files := slices.DeleteFunc(slices.Clone(in.files), func(f *file) bool { return f.skipped != "" || f.problem != nil })
	stride := max(1, min(len(files)/enoughFiles, int(in.size/int64(large*max(textBytes, 1)))))
	for i := 0; i < len(files); i += stride {
		f, count := files[i], int64(1)
		if f.size > int64(2*textBytes/len(files)) && in.size > int64(2*textBytes) {
			count = f.excerptCount(max(1, mostExcerpts/len(files)))
		}
		for j := range count {
			excerpts = append(excerpts, &excerpt{file: f, from: scale(j, f.weight(), count), to: scale(j+1, f.weight(), count)})
		}
	}
	return excerpts, stride == 1
}

// excerptCount gives how many places of the file, up to most, can be reached cheaply.
func (f *file) excerptCount(most int) int64 {
	if most = min(most, int(f.size/(2*sniffBytes))); most <= 1 || f.member != nil {
		return 1
	}
	probe := &pass{reading: reading{everything, sniffBytes, unshared}, file: f}
	defer probe.close()
	if probe.open() != nil {
		return 1
	}
	if strings.HasPrefix(probe.peek(4), parquetMagic) {
		// A place inside a row group is reached only by decoding the pages before it.
		return int64(min(most, 4))
	}
	if probe.decodeText(); !probe.plain || !probe.startsWithSmallRecords() || f.head().oneConversation {
		return 1
	}
	return int64(most)
}

// startsWithSmallRecords tells a file of many records from one giant record, which every jump
// would have to read. It uses up the pass.
func (ps *pass) startsWithSmallRecords() bool {
	ps.peek(chunkBytes)
	ps.ended = true
	split, _ := ps.chooseSplitter(ps.peek(sniffBytes))
	for found := 0; split != nil; {
		next, ok := split.next()
		if !ok || ps.rest == "" {
			break
		}
		if next.problem == nil && next.among != amongOthers {
			if found++; found == 2 {
				return true
			}
		}
	}
	return false
}

func readExcerpts(ctx context.Context, excerpts []*excerpt, quota int) error {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, e := range excerpts {
		if !e.ended && e.text <= quota {
			group.Go(func() error { return e.read(ctx, quota) })
		}
	}
	return group.Wait()
}

// read takes records until they hold more than quota bytes of text.
func (e *excerpt) read(ctx context.Context, quota int) error {
	e.records, e.text, e.ended = nil, 0, false
	chunk, read := Chunk{input: e.file.input}, 0
	for part := range e.file.parts(reading{share{e.from, e.to, 0, sampling}, sniffBytes, unshared}) {
		// Input that is nearly all rejects or images is not read to its end in search of text.
		if len(chunk.parts) > 0 && (chunk.size > 4*quota || !chunk.continuesIn(e.file)) {
			if e.take(&chunk); e.text > quota || read > 64*(quota+chunkBytes) || ctx.Err() != nil {
				return ctx.Err()
			}
		}
		chunk.add(part, 0)
		read += part.size
	}
	e.take(&chunk)
	e.ended = true
	return ctx.Err()
}

func (e *excerpt) take(chunk *Chunk) {
	records := chunk.Parse().Records
	for _, record := range records {
		e.records = append(e.records, record)
		for _, turn := range record.Turns {
			e.text += len(turn.Text)
		}
	}
	*chunk = Chunk{input: chunk.input}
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

// gatherSample puts the rows and tickets of each conversation together. Of a whole record that
// stands twice, it takes the first.
func gatherSample(excerpts []*excerpt) []Conversation {
	var sample []Conversation
	index, taken := map[string]int{}, map[string]bool{}
	for _, e := range excerpts {
		for _, record := range e.records {
			if key := record.ID; len(record.Turns) == 0 {
				continue
			} else if !record.Row {
				if taken[key] {
					continue
				}
				taken[key] = true
			}
			if i, known := index[record.ID]; known {
				sample[i].Turns = append(sample[i].Turns, record.Turns...)
			} else {
				index[record.ID] = len(sample)
				sample = append(sample, Conversation{ID: record.ID, Turns: slices.Clip(record.Turns)})
			}
			if c := &sample[index[record.ID]]; record.Title != "" {
				c.Tickets = []Ticket{{Title: record.Title}}
			}
		}
	}
	return sample
}
