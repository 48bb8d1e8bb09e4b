package ingest

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"dogear/ingest/internal/container"
	"dogear/ingest/internal/value"
	"dogear/ingest/source"
)

// Chunk is a run of the input that has been read but not parsed.
type Chunk struct {
	parts []part
	size  int
	bytes int64
	// sampled is set if the line numbers are not true.
	sampled bool
}

type part struct {
	container.Part
	file    *file
	sharing sharing
}

func (c *Chunk) add(p part) {
	const fileCost = 512 // Without it, a chunk could hold any number of empty files.
	c.parts, c.size = append(c.parts, p), c.size+p.Size+fileCost
}

// continuesIn reports whether the chunk ends in the middle of a file that is one conversation.
func (c *Chunk) continuesIn(f *file) bool {
	return c.parts[len(c.parts)-1].file == f && f.head().oneConversation
}

// Parse reads the chunk's records. It may run for many chunks at once.
func (c Chunk) Parse() Batch {
	if len(c.parts) == 0 {
		return Batch{Bytes: c.bytes}
	}
	builders := &c.parts[0].file.input.builders
	p := &parser{scanner: scanner{builder: builders.Get().(*value.Builder)}, sampled: c.sampled}
	if c.size < 8*container.PartBytes { // The pool would keep a giant record's nodes alive.
		defer builders.Put(p.builder)
	}
	p.emit, p.batch = p.add, Batch{Bytes: c.bytes, Skipped: map[string]int{}}
	for i := range c.parts {
		p.readPart(&c.parts[i])
	}
	p.finishLoose()
	for _, reason := range p.skips {
		p.batch.Skipped[string(reason)]++
	}
	// Holding the records must not hold a chunk that is mostly other data, such as images.
	if p.textBytes < c.size/8 {
		copyStrings(p.batch.Records)
	}
	return p.batch
}

func copyStrings(records []Record) {
	for i := range records {
		r := &records[i]
		r.ID = strings.Clone(r.ID)
		for _, turns := range [][]Turn{r.Turns, r.Notes} {
			for j, turn := range turns {
				turns[j].Speaker, turns[j].Text, turns[j].ID = strings.Clone(turn.Speaker), strings.Clone(turn.Text), strings.Clone(turn.ID)
			}
		}
	}
}

// parser turns parts into a Batch.
type parser struct {
	scanner
	*part
	batch     Batch
	skips     []source.Skip
	textBytes int
	sampled   bool
	// described is set once the part has shown its shape, and suspect once it has given cause to ask whether its file is refused.
	described, suspect bool
	// loose gathers the messages of a file that is one conversation, or of one of its several arrays.
	loose      source.Record
	looseFacts facts
	looseList  int32
	several    bool
}

func (p *parser) readPart(next *part) {
	if f := next.file; p.part == nil || f != p.file {
		p.finishLoose()
		p.reader, p.several = f.input.rules.sources.NewReader(f, p.emit), false
	}
	p.part, p.described, p.suspect = next, p.sampled, next.Unread != nil
	before, skips, problem := p.batch, p.skips, next.Problem
	p.batch.Records = slices.Grow(p.batch.Records, min(next.Count(), 1<<15))
	p.scan(&next.Part)
	if next.Count() > 0 && (p.suspect || p.reader.Unmatched() != "") && p.file.refusal() != nil {
		p.batch, p.skips, p.loose, problem = before, skips, source.Record{}, p.file.refusal()
	}
	if problem != nil {
		p.reject("", problem.Line, problem)
	}
	if next.Skipped != "" && p.owns("") {
		p.batch.Skipped[next.Skipped]++
		p.batch.SkippedFiles = append(p.batch.SkippedFiles, p.file.Path)
	}
}

// owns reports whether this shard accounts for a record. Those without an id fall to the first.
func (p *parser) owns(id string) bool {
	shard := p.file.input.rules.Shard
	return p.sharing != byID || id == "" && shard.Index == 0 || id != "" && shard.Owns(id)
}

func (p *parser) reject(id string, line int64, problem *value.Problem) {
	if p.owns(id) {
		p.batch.Read++
		p.batch.Rejects = append(p.batch.Rejects, Reject{Place{p.file.Path, line}, problem.Reason, problem.Detail})
	}
}

func (p *parser) add(r *source.Record) {
	line := p.item.Line
	if r.Value != nil {
		line += int64(r.Value.Line)
	}
	p.file.place(r)
	p.suspect = p.suspect || r.Spare || r.Problem != nil
	found := p.file.input.factsOf(r)
	if !p.described && len(r.Messages) > 0 {
		p.described = true
		p.file.describe(r, line, &p.Part)
	}
	switch {
	case r.Kind == source.Row && p.sharing == byPosition:
		p.reject(r.ID, line, value.Problemf("row among conversations",
			"under --shard, a message a row cannot stand amid whole conversations; put the rows in a file of their own"))
	case r.Problem != nil:
		p.reject(r.ID, line, r.Problem)
	case r.Kind == source.Loose:
		p.addLoose(r, found)
	default:
		p.keep(r, found, line)
	}
}

func (p *parser) addLoose(r *source.Record, found facts) {
	l := &p.loose
	if l.Kind != source.Nothing && p.looseList != p.item.List {
		p.several = true
		p.finishLoose()
	}
	l.Kind, l.ID, l.Title, p.looseList = source.Whole, cmp.Or(l.ID, r.ID), cmp.Or(l.Title, r.Title), p.item.List
	l.Messages, l.Notes = append(l.Messages, r.Messages...), append(l.Notes, r.Notes...)
	l.Source, l.Skips, l.HasSystem = cmp.Or(l.Source, r.Source), append(l.Skips, r.Skips...), l.HasSystem || r.HasSystem
	for i, values := range p.looseFacts {
		if values != nil {
			found[i] = values
		}
	}
	p.looseFacts = found
}

func (p *parser) finishLoose() {
	r, found := p.loose, p.looseFacts
	p.loose, p.looseFacts = source.Record{}, nil
	if r.Kind == source.Nothing {
		return
	}
	if source.InOrder(r.Messages); !p.several {
		r.ID = cmp.Or(r.ID, p.file.ID)
	}
	if doubt := p.file.head().doubt; doubt != nil {
		p.reject(r.ID, 0, doubt)
	} else {
		p.keep(&r, found, 0)
	}
}

// keep counts a record, and adds it to the batch unless it has nothing to say.
func (p *parser) keep(r *source.Record, found facts, line int64) {
	p.file.settleSystem(r)
	if r.Kind == source.Row && r.OwnID == r.ID && p.file.head().messageIDsRepeat {
		clearIDs(r, r.ID)
	}
	record := Record{ID: r.ID, Title: strings.Clone(r.Title), Row: r.Kind == source.Row, Turns: p.turns(r.Messages), Notes: p.turns(r.Notes), Place: Place{p.file.Path, line}}
	if record.ID == "" && len(r.Messages) > 0 {
		record.ID = contentID(record.Turns)
	} else if record.ID == "" && len(r.Notes) > 0 {
		record.ID = contentID(record.Notes)
	}
	switch {
	case len(r.Messages)+len(r.Notes) > 0 && !p.file.input.apply(found, &record):
		record, r.Skips = Record{ID: record.ID, Row: true, Notes: record.Notes, Place: record.Place}, []source.Skip{source.Unmatched}
	case len(r.Messages) == 0 && r.Kind == source.Whole:
		r.Count(source.EmptyConversation, 1)
	}
	mine := p.owns(record.ID)
	if len(record.Turns)+len(record.Notes) > 0 && (mine || p.file.input.rules.GroupBy != "") {
		p.batch.Records = append(p.batch.Records, record)
	}
	if mine {
		p.batch.Read++
		p.skips = append(p.skips, r.Skips...)
	}
}

func (p *parser) turns(messages []source.Message) []Turn {
	if len(messages) == 0 {
		return nil
	}
	roles, turns := [...]Role{source.User: User, source.Assistant: Assistant, source.Tool: Tool, source.System: Unknown}, make([]Turn, len(messages))
	for i := range messages {
		m, turn := &messages[i], &turns[i]
		turn.Speaker, turn.Role, turn.Text, turn.Time, turn.ID = m.Speaker, roles[m.Role], m.Text, Time(m.Time), m.ID
		p.textBytes += len(m.Speaker) + len(m.Text) + len(m.ID)
	}
	return turns
}

// contentID names a conversation that has no id.
func contentID(turns []Turn) string {
	var digest xxhash.Digest
	digest.Reset()
	var head [16]byte
	for i := range turns {
		turn := &turns[i]
		binary.LittleEndian.PutUint32(head[0:], uint32(len(turn.Speaker)))
		binary.LittleEndian.PutUint32(head[4:], uint32(len(turn.Text)))
		binary.LittleEndian.PutUint64(head[8:], uint64(turn.Time))
		_, _ = digest.Write(head[:]) // A hash never fails.
		_, _ = digest.WriteString(turn.Speaker)
		_, _ = digest.WriteString(turn.Text)
	}
	return fmt.Sprintf("%016x", digest.Sum64())
}
