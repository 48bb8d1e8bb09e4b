package ingest

import (
	"cmp"
	"fmt"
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
	skipWhere
	skipCount
)

type skips [skipCount]int

func (s skip) String() string {
	return [...]string{"empty message", "empty conversation", "empty record", "system prompt", "internal note", "reasoning",
		"hidden message", "event", "abandoned branch", "second list of messages", "data beside the chat", "repeated header", "not matched by --where"}[s]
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

// owns reports whether this shard accounts for a record. Those without an id fall to the first.
func (p *parser) owns(id string) bool {
	if id == "" {
		return p.sharing != byID || p.rules.Shard.Index == 0
	}
	return p.sharing != byID || p.rules.Shard.Owns(id)
}

func (p *parser) reject(problem *Reject) { p.rejectFor("", problem) }

func (p *parser) rejectFor(id string, problem *Reject) {
	if p.owns(id) {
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
func (p *parser) finish(record Record, found facts, problem *Reject) {
	if record.Row && p.sharing == byPosition {
		problem = rejection("row among conversations", "under --shard, a message a row cannot stand amid whole conversations; put the rows in a file of their own")
	}
	if problem = cmp.Or(problem, found.problem, p.missingField()); problem != nil {
		p.rejectFor(record.ID, problem)
		return
	}
	if !p.describeTicket(&record, found) {
		record, p.turns, p.skips = Record{ID: record.ID, Row: true}, nil, skips{skipWhere: 1}
	}
	if len(p.turns) == 0 && !record.Row {
		p.skips[skipEmptyConversation]++
	}
	if len(p.turns)+len(p.notes) > 0 && (p.owns(record.ID) || p.rules.GroupBy != "") {
		record.Turns, record.Notes, record.Place = p.turns, p.notes, Place{p.file.name, p.line}
		p.batch.Records = append(p.batch.Records, record)
	}
	if p.owns(record.ID) {
		p.countRecord()
	}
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
