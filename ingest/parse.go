package ingest

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"
)

// chunkBytes is about how much input a chunk holds.
const chunkBytes = 1 << 20

// Chunk is a run of the input that has been read but not parsed.
type Chunk struct {
	input *Input
	parts []part
	size  int
	bytes int64
}

// part is a run of records from one file, or the news that the file cannot be read.
type part struct {
	file   *file
	pieces []piece
	table  *table       // the header of a CSV file
	rows   *parquetRows // in place of pieces
	// converted is set if the text came through a decoder, which writes U+FFFD for invalid bytes.
	converted bool
	// problem follows the records. skipped, if set, is why the file is passed over.
	problem *Reject
	skipped string
	// byID is set if every shard parses this part, and keeps the conversations that it owns.
	byID bool
	// size is the bytes held, and reached is how far into the stored file reading has come.
	size    int
	reached int64
}

// piece is the text of one record.
type piece struct {
	text string
	line int64
	// key is set for a member of a large JSON object.
	key     string
	problem *Reject
	list    int32
	among   company
}

// company is what the other values are, among which a piece stood.
type company uint8

const (
	amongRecords company = iota
	amongKeyed           // conversations under their ids
	amongOthers          // anything: only chat counts
)

// The reasons for a reject that arise in several places.
const (
	invalidJSON  = "invalid JSON"
	invalidText  = "invalid encoding"
	unknownShape = "unknown shape"
	noID         = "no conversation id"
	tooLarge     = "record too large"
	damagedFile  = "damaged file"
	unreadable   = "unreadable file"
)

func rejection(reason, format string, args ...any) *Reject {
	return &Reject{Reason: reason, Detail: fmt.Sprintf(format, args...)}
}

func overLimit() *Reject {
	return rejection(tooLarge, "the limit is %d MiB; write one message a row, with a conversation id", maxRecordBytes>>20)
}

// skip is a reason for leaving something out on purpose.
type skip uint8

const (
	skipEmptyMessage skip = iota
	skipEmptyConversation
	skipEmptyRecord
	skipSystem
	skipNote
	skipReasoning
	skipHidden
	skipEvent
	skipBranch
	skipOtherList
	skipOtherData
	skipHeader
	skipCount
)

type skips [skipCount]int

func (s skip) String() string {
	return [...]string{"empty message", "empty conversation", "empty record", "system prompt", "internal note", "reasoning",
		"hidden message", "event", "abandoned branch", "second list of messages", "data beside the chat", "repeated header"}[s]
}

// parser turns parts into a Batch. It is for one goroutine.
type parser struct {
	builder
	rules  *rules
	senses senseCache
	// scout is set while a file is looked through to learn something about all of it.
	scout *scout
	batch Batch
	total skips

	// The state of one part.
	file      *file
	byID      bool
	described bool
	unsettled bool
	found     [len(mappedFields)]bool
	loose     loose

	// The state of one piece: line is that of the byte at counted.
	piece   piece
	line    int64
	counted int

	// The state of one record.
	turns []Turn
	// pairs holds the index in turns of each prompt that has a response.
	pairs []int
	skips skips
	// texts counts the messages that have a field for text.
	texts      int
	htmlBodies bool
	pieces     []string
}

// Parse reads the chunk's records. It may run for many chunks at once.
func (c Chunk) Parse() Batch {
	p := c.input.newParser()
	defer c.input.release(p)
	p.batch.Records = make([]Record, 0, c.recordCount())
	for i := range c.parts {
		p.readPart(&c.parts[i])
	}
	p.finishLoose()
	for reason, n := range p.total {
		p.countSkipped(skip(reason).String(), n)
	}
	compact(p.batch.Records, c.size)
	p.batch.Bytes = c.bytes
	return p.batch
}

func (c Chunk) recordCount() (count int) {
	for i := range c.parts {
		if count += len(c.parts[i].pieces); c.parts[i].rows != nil {
			count += c.parts[i].rows.count
		}
	}
	return min(count, 1<<15)
}

func (p *parser) countSkipped(reason string, n int) {
	if n == 0 {
		return
	}
	if p.batch.Skipped == nil {
		p.batch.Skipped = make(map[string]int)
	}
	p.batch.Skipped[reason] += n
}

func (p *parser) readPart(part *part) {
	if part.file != p.file {
		p.finishLoose()
		p.found = [len(mappedFields)]bool{}
	}
	p.file, p.byID, p.described, p.unsettled = part.file, part.byID, false, false
	before, totalBefore := p.batch, p.total
	for _, piece := range part.pieces {
		p.readPiece(part, piece)
	}
	if part.rows != nil {
		p.readParquet(part.rows)
	}
	if p.unsettled {
		p.batch, p.total, p.loose = before, totalBefore, loose{}
		p.rejectUnsettled(part)
	}
	if part.problem != nil {
		p.line = part.problem.Place.Line
		p.reject(part.problem)
	}
	if part.skipped != "" && p.owns("") {
		p.countSkipped(part.skipped, 1)
		p.batch.SkippedFiles = append(p.batch.SkippedFiles, p.file.name)
	}
}

func (p *parser) readPiece(part *part, piece piece) {
	p.piece, p.line, p.counted = piece, piece.line, 0
	p.nextRecord()
	switch {
	case piece.problem != nil:
		p.reject(piece.problem)
	case !utf8.ValidString(piece.text) || !utf8.ValidString(piece.key):
		p.reject(rejection(invalidText, "the text is not UTF-8; name its encoding, as with --encoding windows-1252"))
	case part.converted && strings.Contains(piece.text, string(utf8.RuneError)):
		p.reject(rejection(invalidText, "some bytes are not valid in the file's encoding; check --encoding"))
	case part.table != nil:
		p.readCells(part.table, piece.text)
	default:
		p.readJSON(piece)
	}
}

// readJSON reads a piece, which holds several values if lines were joined without a newline.
func (p *parser) readJSON(piece piece) {
	for rest := piece.text; rest != ""; rest = trimFiller(strings.TrimPrefix(trimFiller(rest), ",")) {
		var value *node
		var problem *Reject
		p.nextRecord()
		switch value, rest, problem = p.parseJSON(rest); {
		case problem != nil:
			p.reject(problem)
		case !value.isContainer() && trimLeftSpace(rest) != "":
			p.reject(rejection(invalidJSON, "the line is not a JSON object"))
			return
		case piece.among == amongKeyed:
			p.readKeyed(value, piece.key, scope{listed: true})
		case piece.among == amongRecords:
			p.readValue(value, scope{})
		case !isAside(p.names.lookUp(piece.key)) && p.formOf(value, 0) >= formMessages:
			p.readValue(value, scope{listed: true})
		case value.isContainer() && p.owns(""):
			p.total[skipOtherData]++
		}
	}
}

// beginRecord clears the state of the last record and finds the line on which v starts.
func (p *parser) beginRecord(v *node) {
	p.turns, p.pairs, p.skips, p.texts, p.htmlBodies = nil, p.pairs[:0], skips{}, 0, false
	if offset, ok := offsetIn(p.piece.text, v.text); ok && offset > p.counted {
		p.line += int64(strings.Count(p.piece.text[p.counted:offset], "\n"))
		p.counted = offset
	}
}

// owns reports whether this shard accounts for a record. Those without an id fall to the first.
func (p *parser) owns(id string) bool {
	if id == "" {
		return !p.byID || p.rules.Shard.Index == 0
	}
	return !p.byID || p.rules.Shard.Owns(id)
}

func (p *parser) reject(problem *Reject) {
	if p.owns("") {
		p.batch.Read++
		p.batch.Rejects = append(p.batch.Rejects, Reject{Place{p.file.name, p.line}, problem.Reason, problem.Detail})
	}
}

func (p *parser) skipRecord(reason skip) {
	p.skips[reason]++
	p.finishEmpty(nil)
}

// finishEmpty accounts for a record that has no turns.
func (p *parser) finishEmpty(problem *Reject) {
	if problem != nil {
		p.reject(problem)
	} else if p.owns("") {
		p.countRecord()
	}
}

func (p *parser) countRecord() {
	p.batch.Read++
	for reason, n := range p.skips {
		p.total[reason] += n
	}
}

// finish adds the record whose turns are p.turns to the batch, or rejects it.
func (p *parser) finish(record Record, group *node, problem *Reject) {
	groupID, groupProblem := idOf(group)
	if problem = cmp.Or(problem, groupProblem, p.missingField()); problem != nil {
		p.reject(problem)
		return
	}
	if p.rules.groupBy != nil {
		p.assignOwner(&record, groupID)
	}
	if !p.owns(record.ID) {
		return
	}
	if len(p.turns) > 0 {
		record.Turns, record.Place = p.turns, Place{p.file.name, p.line}
		p.batch.Records = append(p.batch.Records, record)
	} else if !record.Row {
		p.skips[skipEmptyConversation]++
	}
	p.countRecord()
}

// missingField catches a mistyped --field: one that no record at the head of the file has.
func (p *parser) missingField() *Reject {
	if !p.rules.mapped || p.scout != nil || len(p.turns) == 0 {
		return nil
	}
	for i, path := range p.rules.paths {
		if path != nil && !p.fileHead().found[i] && !p.found[i] {
			role := FieldRoles()[i]
			return rejection("missing field", "--field %s=%s matches nothing (%s)", role, p.rules.Fields[role], p.fileHead().fields)
		}
	}
	return nil
}

// compact copies the records' strings out of a chunk that is mostly other data, such as images,
// so that holding the records does not hold the chunk.
func compact(records []Record, chunkSize int) {
	if stringBytes(records) < chunkSize/8 {
		copyStrings(records)
	}
}

func stringBytes(records []Record) int {
	size := 0
	for i := range records {
		size += len(records[i].ID) + len(records[i].Ticket)
		for j := range records[i].Turns {
			turn := &records[i].Turns[j]
			size += len(turn.Speaker) + len(turn.Text) + len(turn.ID)
		}
	}
	return size
}

func copyStrings(records []Record) {
	var kept strings.Builder
	kept.Grow(stringBytes(records))
	move := func(strs ...*string) {
		for _, s := range strs {
			kept.WriteString(*s)
			*s = kept.String()[kept.Len()-len(*s):]
		}
	}
	for i := range records {
		move(&records[i].ID, &records[i].Ticket)
		for j := range records[i].Turns {
			turn := &records[i].Turns[j]
			move(&turn.Speaker, &turn.Text, &turn.ID)
		}
	}
}
