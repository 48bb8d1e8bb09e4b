package ingest

import "strings"

// form is what a value is, as far as chat goes.
type form uint8

const (
	formNone         form = iota
	formMessage           // one message that names no conversation
	formRow               // one message or pair that names its conversation
	formPair              // a prompt and its response that name no conversation
	formMessages          // a bare list of messages
	formConversation      // an object that is, or wraps, one conversation
	formCollection        // a list of records, or an object that wraps such lists
	formKeyed             // an object whose members are conversations, named by id
)

// searchDepth bounds how far below a record chat is looked for.
const searchDepth = 6

func (p *parser) formOf(v *node, depth int) form {
	switch {
	case depth > searchDepth || v.blank():
		return formNone
	case v.kind == kindArray:
		return p.formOfList(v, depth)
	case v.kind != kindObject:
		return formNone
	}
	var f fields
	p.gather(&f, v)
	if own := p.ownForm(&f, depth); own != formNone {
		return own
	}
	return p.survey(&f, depth).form
}

// formOfList goes by the first of the leading elements that holds chat.
func (p *parser) formOfList(list *node, depth int) form {
	if isTupleList(list) && p.senses.of(list.at(0).at(0).text).role() != Unknown {
		return formMessages
	}
	tries := 16
	for element := range list.children() {
		switch p.formOf(element, depth+1) {
		case formMessage:
			return formMessages
		case formNone:
			if tries--; tries == 0 {
				return formNone
			}
		default:
			return formCollection
		}
	}
	return formNone
}

// ownForm judges an object by its known fields, without searching the others.
func (p *parser) ownForm(f *fields, depth int) form {
	if isSpecial(f) {
		return formConversation
	}
	prompt, _ := f.pair()
	list := p.messagesOf(f, depth)
	switch {
	case list != nil && prompt == nil:
		if p.idField(f).blank() && p.namesConversations(list) {
			return formCollection
		}
		return formConversation
	case prompt != nil && (list != nil || p.rowID(f) == nil):
		return formPair
	case p.rowID(f) != nil && (prompt != nil || f.hasContent()):
		return formRow
	case f.hasContent() && (p.rules.pathOf(fieldText) != nil || standsAlone(f)):
		return formMessage
	}
	return formNone
}

// standsAlone reports an object that is plainly a message, with no list or id to say so.
// A setting has a name and a value, and a package has an author and files.
func standsAlone(f *fields) bool {
	text := f.text()
	switch {
	case !f.hasSpeaker():
		return false
	case f.at[fieldRole] != nil || f.sense != senseNone:
		return true
	case text == nil:
		return f.at[fieldCalls] != nil || f.at[fieldTime] != nil
	}
	return f.at[fieldSpeaker] != nil || text.name.folded != "value"
}

// messagesOf gives the list under one of the usual names for messages, if it is one.
func (p *parser) messagesOf(f *fields, depth int) *node {
	list, _ := p.unpack(f.at[fieldMessages])
	if list.is(kindObject) {
		list = p.byRow(list)
		if inner := list.member("data", "items", "nodes", "edges", "results", "list"); inner.is(kindArray) {
			list = inner
		}
	}
	if list.blank() || !list.isContainer() || depth > searchDepth {
		return nil
	}
	if p.rules.pathOf(fieldMessages) != nil {
		return list
	}
	tries := 16
	for element := range list.children() {
		if is, sure := p.isMessage(element, list, depth); sure {
			if is {
				return list
			}
			break
		}
		if tries--; tries == 0 {
			break
		}
	}
	return nil
}

// isMessage judges an element of a list whose name promises messages, so a text is enough.
func (p *parser) isMessage(element, list *node, depth int) (is, sure bool) {
	element, _ = p.unpack(element)
	switch {
	case list.kind == kindObject && (!element.is(kindObject) || element.name.field != fieldNone):
		return false, true
	case element.isString():
		return true, true
	case element.is(kindArray):
		return element.at(0).isString(), true
	}
	var f fields
	p.gather(&f, element)
	if isSpecial(&f) || !isOpening(&f) && p.messagesOf(&f, depth+1) != nil {
		return false, true
	}
	prompt, _ := f.pair()
	is = prompt != nil || f.hasContent()
	return is, is
}

// namesConversations reports a list of rows: messages that say which conversation they are in.
func (p *parser) namesConversations(list *node) bool {
	var f fields
	p.gather(&f, list.at(0))
	return !p.rowID(&f).blank()
}

// idField gives the field that names a whole record. Its plain id is surer than a session or
// a channel, which several conversations may share.
func (p *parser) idField(f *fields) *node {
	id, own := f.at[fieldID], f.at[fieldOwnID]
	if p.rules.pathOf(fieldID) != nil || own.blank() || !id.blank() && strings.HasPrefix(id.name.folded, "conv") {
		return id
	}
	return own
}

// rowID gives the field in which a message names its conversation.
func (p *parser) rowID(f *fields) *node {
	id := f.at[fieldID]
	if p.rules.fileIsID || id != nil && id.name.folded == "callid" && (f.sense == senseCall || f.sense == senseResult) {
		return nil
	}
	return id
}

// holdings is the chat found in the members of an object that has none of its own.
type holdings struct {
	form form
	// members hold chat, and lists counts those that are bare lists of messages.
	members []*node
	lists   int
}

func (p *parser) survey(f *fields, depth int) holdings {
	var h holdings
	named, scalars, singles := !p.idField(f).blank(), false, 0
	for member := range f.of.children() {
		scalars = scalars || !member.isContainer()
		switch p.formOfMember(member, named, depth) {
		case formMessages:
			h.lists++
			singles++
		case formConversation:
			singles++
		case formCollection, formKeyed:
		default:
			continue
		}
		h.members = append(h.members, member)
	}
	switch {
	case len(h.members) == 0:
	case singles > 0 && !named && (h.members[0].name.isData() || singles > 1 && !scalars && f.of.member("chosen") == nil):
		h.form = formKeyed
	case singles == len(h.members) && (singles == 1 || h.lists > 0):
		h.form = formConversation
	default:
		h.form = formCollection
	}
	return h
}

// formOfMember is formOf for a member of an object, which may have an id (named).
func (p *parser) formOfMember(member *node, named bool, depth int) form {
	if !member.isContainer() || isAside(member.name) {
		return formNone
	}
	found := p.formOf(member, depth+1)
	if found == formCollection && named && member.kind == kindArray {
		if first := p.formOf(member.at(0), depth+2); first == formRow || first == formPair {
			return formMessages
		}
	}
	return found
}

// isAside reports a member that is never the conversation, though it may look like one.
func isAside(n *name) bool {
	switch n.field {
	case fieldNotes, fieldPrivate, fieldAttachments, fieldMetadata, fieldSystem:
		return true
	}
	return n.field == fieldNone && namesNote(n.text)
}

// isOpening reports a record that is itself the first message, as a post is before its comments.
func isOpening(f *fields) bool { return f.at[fieldSpeaker] != nil && f.at[fieldText].isString() }

// isTupleList reports a list such as [["agent", "Hi"], ...].
func isTupleList(list *node) bool {
	first := list.at(0)
	return first.is(kindArray) && first.size > 2 && first.at(0).isString()
}
