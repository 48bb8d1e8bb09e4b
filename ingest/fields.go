package ingest

import (
	"slices"
	"strings"
)

// fields is the members of one object, by what they stand for.
type fields struct {
	of *node
	at [fieldEnvelope]*node
	// sense is what the object's type says, and kindWord is the value that says it.
	sense    sense
	kindWord string
	private  bool
	hidden   bool
	// unclear is a privacy flag that is neither true nor false.
	unclear *node
	// repeated is a field that stands twice with different values.
	repeated *node
}

// gather fills f, which is zero, from v and from the paths that the user named.
func (p *parser) gather(f *fields, v *node) {
	p.gatherMembers(f, v)
	if !p.rules.mapped {
		return
	}
	for i, path := range p.rules.paths {
		if path == nil {
			continue
		}
		found, target := p.follow(v, path), mappedFields[i]
		if f.at[target] = found; found != nil {
			p.found[i] = true
		}
		if target == fieldText && found != nil {
			f.at[fieldResponse] = nil
		}
	}
}

func (p *parser) gatherMembers(f *fields, v *node) {
	f.of = v
	nested := false
	for c := range v.children() {
		switch target := c.name.field; target {
		case fieldNone, fieldPartOfOwn:
		case fieldEnvelope, fieldMetadata:
			nested = true
		case fieldMessages:
			f.putMessages(c)
		case fieldKind:
			p.noteKind(f, c)
		case fieldPrivate, fieldPublic, fieldAudience, fieldHidden:
			p.noteFlag(f, c)
		default:
			nested = nested || c.kind == kindObject
			f.put(target, c)
		}
	}
	if nested {
		p.gatherNested(f, v)
	}
}

// put keeps the best-named value of a field that is not blank.
func (f *fields) put(target field, c *node) {
	old := f.at[target]
	switch {
	case old == nil:
		f.at[target] = c
	case old.blank() != c.blank():
		if old.blank() {
			f.at[target] = c
		}
	case old.name.text == c.name.text && old.text != c.text && target <= fieldDate:
		f.repeated = c
	case rankAs(target, c) < rankAs(target, old):
		f.at[target] = c
	}
}

// rankAs puts a name that is borrowed from another field after all the field's own.
func rankAs(target field, n *node) int {
	if n.name.field != target {
		return 1<<8 + int(n.name.rank)
	}
	return int(n.name.rank)
}

// putMessages sorts out a name such as "conversation", which may hold the messages or the id.
func (f *fields) putMessages(c *node) {
	names := !c.is(kindArray) && c.name.folded != "transcript" && hasWord(conversationWords, c.name.folded)
	switch {
	case c.isContainer() || c.isPacked() || c.blank():
		f.put(fieldMessages, c)
		if id := c.member("id", "uuid"); id != nil && names {
			f.put(fieldID, id)
		}
	case names:
		f.put(fieldID, c)
	case c.isString():
		f.put(fieldProse, c)
	}
}

func (p *parser) noteKind(f *fields, c *node) {
	if !c.isString() || c.blank() {
		return
	}
	f.put(fieldKind, c)
	s := p.senses.of(c.text)
	switch {
	case s == senseNote || s == senseNone && namesNote(c.text):
		f.private = true
	case s != senseNone && s < senseTrue && f.sense == senseNone && c.name.folded != "channel":
		f.sense, f.kindWord = s, c.text
	}
}

func (p *parser) noteFlag(f *fields, c *node) {
	if c.is(kindArray) && c.name.field == fieldPrivate {
		f.put(fieldNotes, c)
	}
	text := strings.TrimSpace(c.str())
	if c.name.field == fieldAudience {
		// Jira restricts a comment with an object that names a role or a group.
		restricted := c.name.folded == "visibility" && c.member("value") != nil
		f.private = f.private || restricted || isStaffAudience(text) || isStaffAudience(c.member("type").str())
		return
	}
	switch s := p.senses.of(text); {
	case meansNothing(text):
	case c.name.field == fieldHidden:
		f.hidden = f.hidden || s == senseTrue
	case s == senseTrue || s == senseFalse:
		f.private = f.private || (s == senseTrue) == (c.name.field == fieldPrivate)
	case holdsNoteText(c.name):
		f.put(fieldNotes, c)
	case isStaffAudience(text):
		f.private = true
	case !hasWord("public external", fold(text)):
		f.unclear = c
	}
}

// holdsNoteText tells "internal_note", which may hold the note itself, from "is_internal".
func holdsNoteText(n *name) bool {
	return n.field == fieldPrivate && !strings.HasPrefix(n.folded, "is") &&
		(strings.Contains(n.folded, "note") || strings.Contains(n.folded, "comment") || strings.Contains(n.folded, "message"))
}

// gatherNested adds what v's envelopes and metadata say.
func (p *parser) gatherNested(f *fields, v *node) {
	for c := range v.children() {
		metadata := c.name.field == fieldMetadata
		if !metadata && !isEnvelope(c) {
			continue
		}
		value, _ := p.unpack(c)
		if !value.is(kindObject) {
			continue
		}
		var inner fields
		p.gatherMembers(&inner, value)
		f.private, f.hidden = f.private || inner.private, f.hidden || inner.hidden
		if f.unclear == nil {
			f.unclear = inner.unclear
		}
		if metadata {
			f.borrow(&inner, fieldID, fieldTime, fieldCalls)
		} else {
			f.open(c, &inner)
		}
	}
}

// isEnvelope reports a member such as "message" or "data" whose fields belong to its holder.
func isEnvelope(c *node) bool {
	return c.name.field == fieldEnvelope ||
		c.name.field == fieldText && c.kind == kindObject && hasWord("message msg body comment", c.name.folded)
}

// open takes the fields of an envelope, unless the holder has a text of its own.
func (f *fields) open(envelope *node, inner *fields) {
	text := f.at[fieldText]
	if !text.blank() && text != envelope || inner.at[fieldText] == nil && inner.at[fieldMessages] == nil && inner.at[fieldCalls] == nil {
		return
	}
	f.at[fieldText] = nil
	if inner.at[fieldRole] != nil {
		f.at[fieldRole] = nil
	}
	for target := range fieldEnvelope {
		f.borrow(inner, target)
	}
	if f.sense == senseNone || f.sense == senseEvent {
		f.sense, f.kindWord = inner.sense, inner.kindWord
	}
	if f.repeated == nil {
		f.repeated = inner.repeated
	}
}

func (f *fields) borrow(inner *fields, targets ...field) {
	for _, target := range targets {
		if f.at[target].blank() && inner.at[target] != nil {
			f.at[target] = inner.at[target]
		}
	}
}

// hasSpeaker reports whether anything says who speaks.
func (f *fields) hasSpeaker() bool {
	return f.at[fieldRole] != nil || f.at[fieldSpeaker] != nil || f.at[fieldPerson] != nil ||
		f.at[fieldByUser] != nil || f.at[fieldByAgent] != nil || f.sense.role() != Unknown
}

// text gives what is said.
func (f *fields) text() *node {
	if f.at[fieldText] == nil && f.hasSpeaker() {
		return f.at[fieldProse]
	}
	return f.at[fieldText]
}

// hasContent reports whether the object has a field for anything that makes a turn.
func (f *fields) hasContent() bool {
	return f.text() != nil || f.at[fieldCalls] != nil || f.sense == senseCall || f.sense == senseResult ||
		f.hasSpeaker() && !f.at[fieldAttachments].blank()
}

// pair gives the halves of a record that holds a prompt and its response, or two nils.
func (f *fields) pair() (prompt, response *node) {
	prompt, response = f.at[fieldPrompt], f.at[fieldResponse]
	if response == nil && f.at[fieldText] == nil && f.at[fieldPerson] != nil {
		response = f.at[fieldSystem]
	}
	if response == nil || f.sense == senseCall || f.sense == senseResult {
		return nil, nil
	}
	// Beside a text, "agent" and "customer" are people, and a blank response is a spare column.
	if text := f.at[fieldText]; text != nil {
		if isParty(response) || !response.isString() && !response.blank() || response.blank() && f.hasSpeaker() {
			return nil, nil
		}
		if prompt == nil || isParty(prompt) {
			prompt = text
		}
	}
	if prompt == nil || isParty(prompt) && !isParty(response) {
		if user := f.of.named("", "user"); prompt == nil && user != nil {
			prompt = user
		}
	}
	if prompt == nil || isParty(prompt) && prompt.isContainer() || f.at[fieldMessages].isContainer() && isParty(response) {
		return nil, nil
	}
	return prompt, response
}

func isParty(n *node) bool {
	return hasWord("user human customer assistant bot ai gpt agent system", n.name.folded)
}

// problem reports what makes the object unsafe to read.
func (f *fields) problem() *Reject {
	if f.repeated == nil {
		return nil
	}
	return rejection("repeated field", "%s stands twice with different values; remove or rename one", f.repeated.name.shown())
}

// listFields names v's fields for a reject, with those of the objects and lists inside it.
func listFields(v *node) string {
	const most = 16
	names := appendFieldNames(nil, v, "", 3)
	if len(names) == 0 {
		return "no fields"
	}
	if len(names) > most {
		names = append(names[:most], "...")
	}
	return "fields: " + strings.Join(names, ", ")
}

func appendFieldNames(names []string, v *node, prefix string, depth int) []string {
	for v.is(kindArray) {
		v = v.at(0)
	}
	var deeper []string
	for c := range v.children() {
		path := prefix + c.name.shown()
		if len(names) > 64 || slices.Contains(names, path) {
			continue
		}
		if names = append(names, path); depth > 1 {
			deeper = appendFieldNames(deeper, c, path+".", depth-1)
		}
	}
	return append(names, deeper...)
}
