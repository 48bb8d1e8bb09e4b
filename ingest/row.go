package ingest

import (
	"slices"
)

// readRow reads one message or pair that names its conversation.
func (p *parser) readRow(f *fields, s scope) {
	id, problem := idOf(f.at[fieldID])
	if problem == nil && id == "" {
		problem = rejection(noID, "%s is empty", f.at[fieldID].name.shown())
	}
	if problem == nil {
		problem = p.readFields(f)
	}
	if len(p.turns) == 1 && isSystem(p.turns[0]) && isVariedSystem(p.turns[0].Speaker) {
		p.turns[0].Role = Unknown
	}
	if p.scout != nil {
		p.scout.sawRow(id, p.turns)
	}
	if i := slices.IndexFunc(p.turns, isSystem); i >= 0 {
		p.settleSystem(p.scout == nil && p.file.systemAnswers(id, p.turns[i].Speaker))
	}
	for i := range p.turns {
		if p.turns[i].ID == id && f.at[fieldMessageID] == nil && p.fileHead().messageIDsRepeat {
			p.turns[i].ID = ""
		}
	}
	p.describe("a message a row", f, nil)
	p.finish(Record{ID: id, Row: true}, p.factsOf(f, s), problem)
}

// readUnnamed reads a message or a pair that has no field for a conversation.
func (p *parser) readUnnamed(f *fields, s scope) {
	prompt, _ := f.pair()
	if p.scout != nil {
		p.scout.sawUnnamed(p, f, prompt != nil)
	}
	switch head := p.fileHead(); {
	case head.plainIDNames && f.at[fieldOwnID] != nil && f.at[fieldMessages].blank():
		f.at[fieldID] = f.at[fieldOwnID]
		p.readRow(f, s)
	case prompt != nil && !p.rules.fileIsID:
		f.at[fieldMessageID] = &node{name: &unnamed, size: 1}
		problem := p.readFields(f)
		p.describe("a prompt and response a record", f, nil)
		p.finishWhole(f, s, false, problem)
	case p.scout != nil:
		p.readFields(f)
		p.factsOf(f, s)
	case !head.oneConversation || s.listed:
		p.reject(rejection(noID, "this message names no conversation (%s); try --field id=PATH", listFields(f.of)))
	default:
		p.describe("a conversation a file", f, nil)
		p.addLoose(f, s)
	}
}

// loose is the messages so far of a file that is one conversation.
type loose struct {
	turns, notes []Turn
	pairs        []int
	skips        skips
	facts        facts
	open         bool
	// list numbers the top-level JSON array that the messages are in. Of several, each is a conversation.
	list    int32
	several bool
}

func (p *parser) addLoose(f *fields, s scope) {
	if p.loose.open && p.loose.list != p.piece.list {
		p.loose.several = true
		p.finishLoose()
		p.loose.several = true
	}
	l := &p.loose
	p.turns, p.notes, p.pairs, p.skips = l.turns, l.notes, l.pairs, l.skips
	if problem := p.readFields(f); problem != nil {
		p.reject(problem)
	} else {
		l.turns, l.notes, l.pairs, l.skips = p.turns, p.notes, p.pairs, p.skips
	}
	found := p.factsOf(f, s)
	if !l.open {
		l.facts = found
	}
	for i, values := range found.values {
		if l.facts.values[i] == nil {
			l.facts.values[i] = values
		}
	}
	l.open, l.list = true, p.piece.list
	p.turns, p.pairs = nil, nil
}

// finishLoose makes one record of a file of messages.
func (p *parser) finishLoose() {
	l := p.loose
	if p.loose = (loose{}); !l.open {
		return
	}
	line := p.line
	p.turns, p.notes, p.pairs, p.skips, p.line = l.turns, l.notes, l.pairs, l.skips, 0
	p.reverseIfBackwards(0)
	p.settleSystemOfWhole()
	id := p.file.id
	if l.several || id == "" {
		id = contentID(p.turns)
	}
	p.finish(Record{ID: id}, l.facts, p.fileHead().doubt)
	p.line = line
}
