package ingest

import "cmp"

// specialShape is a kind of record that the tables of names cannot describe.
type specialShape struct {
	name string
	// read adds the record's turns to the parser's.
	read func(p *parser, f *fields) *Reject
	// row is set if a record is only a piece of its conversation.
	row bool
}

// specialShapeOf is the table of such shapes. It gives the zero value for any other record.
func specialShapeOf(f *fields) specialShape {
	switch {
	case isChatGPT(f):
		return specialShape{"ChatGPT export", (*parser).readChatGPT, false}
	case isIntercom(f):
		return specialShape{"Intercom", (*parser).readIntercom, false}
	case isAudit(f):
		return specialShape{"Zendesk audits", (*parser).readAudit, true}
	case isFreshdeskExport(f):
		return specialShape{"Freshdesk account export", (*parser).readFreshdeskExport, false}
	case isLoCoMo(f):
		return specialShape{"LoCoMo", (*parser).readLoCoMo, false}
	case isPage(f):
		return specialShape{"dogear pages", (*parser).readPage, true}
	}
	return specialShape{}
}

func isSpecial(f *fields) bool { return specialShapeOf(f).read != nil }

// readSpecial takes f by value, which keeps the fields of all other records off the heap.
func (p *parser) readSpecial(f fields, s scope) {
	shape := specialShapeOf(&f)
	problem := cmp.Or(f.problem(), shape.read(p, &f))
	p.describe(shape.name, &f, nil)
	if shape.row {
		f.at[fieldOwnID] = nil // It names the piece, not the conversation.
	}
	p.finishWhole(&f, s, shape.row, problem)
}

// scope is what a record inherits from the values around it.
type scope struct {
	// id names the conversation unless the record has an id of its own.
	id *node
	// outer holds the objects around the record, innermost first.
	outer []*node
	// listed is set inside a wrapper, where a message cannot be part of a file of messages.
	listed bool
	depth  int
}

// readValue reads every record in v.
func (p *parser) readValue(v *node, s scope) {
	p.beginRecord(v)
	if v.isPacked() {
		v, _ = p.unpack(v)
	}
	switch v = p.byRow(v); {
	case v.is(kindObject) && !v.blank():
		p.readObject(v, s)
	case v.blank() && !v.isString():
		p.skipRecord(skipEmptyRecord)
	case !v.is(kindArray):
		p.reject(rejection(unknownShape, "the record is a single value, not an object with fields"))
	case p.formOfList(v, s.depth) == formMessages:
		p.readConversation(&fields{}, v, s)
	default:
		p.readElements(v, s)
	}
}

func (p *parser) readElements(list *node, s scope) {
	if p.formOfList(list, s.depth) == formNone {
		p.reject(unknown(list))
		return
	}
	for element := range list.children() {
		p.readValue(element, scope{outer: s.outer, listed: true, depth: s.depth + 1})
	}
}

func (p *parser) readObject(v *node, s scope) {
	var f fields
	p.gather(&f, v)
	if isSpecial(&f) {
		p.readSpecial(f, s)
		return
	}
	switch p.ownForm(&f, s.depth) {
	case formConversation:
		p.readConversation(&f, p.messagesOf(&f, s.depth), s)
	case formCollection:
		p.readElements(p.messagesOf(&f, s.depth), p.inside(&f, s))
	case formRow:
		p.readRow(&f, s)
	case formPair, formMessage:
		p.readUnnamed(&f, s)
	default:
		p.readHolder(&f, s)
	}
}

// inside gives the scope of the members of f.
func (p *parser) inside(f *fields, s scope) scope {
	return scope{outer: append([]*node{f.of}, s.outer...), listed: true, depth: s.depth + 1}
}

// readHolder reads an object whose chat, if it has any, is under names that are not known.
func (p *parser) readHolder(f *fields, s scope) {
	h, inner := p.survey(f, s.depth), p.inside(f, s)
	switch {
	case h.form == formNone:
		p.readWithoutChat(f)
	case h.form == formKeyed:
		for member := range f.of.children() {
			p.readKeyed(member, member.name.text, inner)
		}
	case h.form == formCollection:
		for _, member := range h.members {
			p.readValue(member, inner)
		}
	case len(h.members) > 1:
		p.reject(rejection("several lists of messages", "both %s and %s hold messages; choose one, as with --field messages=%[1]s",
			h.members[0].name.shown(), h.members[1].name.shown()))
	case h.lists == 1:
		p.readConversation(f, h.members[0], s)
	default:
		inner.id = cmp.Or(unlessBlank(p.idField(f)), s.id)
		p.readValue(h.members[0], inner)
	}
}

// readKeyed reads one member of an object whose keys are ids.
func (p *parser) readKeyed(member *node, key string, s scope) {
	if member.isContainer() && !isAside(p.names.lookUp(key)) {
		s.id = &node{text: key, name: &unnamed, size: 1, kind: kindString}
		p.readValue(member, s)
	}
}

func unlessBlank(n *node) *node {
	if n.blank() {
		return nil
	}
	return n
}

// readWithoutChat accounts for an object in which no message was found.
func (p *parser) readWithoutChat(f *fields) {
	list, problem := p.unpack(f.at[fieldMessages])
	switch {
	case problem != nil:
		p.reject(problem)
	case list.is(kindArray) && list.at(0).is(kindObject) && p.formOf(f.at[fieldNotes], 0) == formNone:
		p.reject(noText(list.at(0)))
	case list != nil && list.blank() && !hasUnknownList(f.of), p.formOf(f.at[fieldNotes], 0) == formMessages:
		p.readConversation(f, nil, scope{})
	case f.sense == senseEvent:
		p.skipRecord(skipEvent)
	case (f.hasSpeaker() || f.at[fieldKind] != nil) && p.fileHead().messages > 0:
		p.finishEmpty(p.readFields(f))
	case f.hasSpeaker() && (f.at[fieldID] != nil || f.at[fieldPerson] == nil):
		p.reject(noText(f.of))
	default:
		p.reject(unknown(f.of))
	}
}

func hasUnknownList(v *node) bool {
	for member := range v.children() {
		if member.name.field == fieldNone && member.is(kindArray) && member.at(0).isContainer() && holdsProse(member) {
			return true
		}
	}
	return false
}

func unknown(v *node) *Reject {
	return rejection(unknownShape, "no messages found (%s); name them, as with --field messages=PATH --field speaker=PATH --field text=PATH", listFields(v))
}

// isPage reports a line that `dogear export` wrote, or a row of an archive's pages.
func isPage(f *fields) bool {
	return f.at[fieldID] != nil && f.at[fieldMessages] != nil && f.at[fieldMessages].name.text == "turns" && f.of.member("firstturn") != nil
}

// readPage takes the turns as they stand: what to leave out was settled when the page was made.
func (p *parser) readPage(f *fields) *Reject {
	for turn := range f.at[fieldMessages].children() {
		when, problem := p.timeIn(turn.member("time"), nil)
		if problem != nil {
			return problem
		}
		p.addTurn(Turn{turn.member("speaker").str(), RoleNamed(turn.member("role").str()), turn.member("text").str(), when, turn.member("id").str()})
	}
	return nil
}
