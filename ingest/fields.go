package ingest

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
		case fieldPrivate, fieldPublic, fieldAudience, fieldLabel, fieldHidden:
			p.noteFlag(f, c)
		default:
			nested = nested || c.kind == kindObject
			f.put(target, c)
		}
	}
	if nested || f.at[fieldRole] == nil && p.isPackedMessage(f, f.at[fieldText]) {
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

// gatherNested adds what v's envelopes and metadata say.
func (p *parser) gatherNested(f *fields, v *node) {
	for c := range v.children() {
		metadata := c.name.field == fieldMetadata
		if !metadata && !isEnvelope(c) && !p.isPackedMessage(f, c) {
			continue
		}
		value, _ := p.unpack(c)
		if !value.is(kindObject) {
			f.private = f.private || metadata && hasInternalProperty(value)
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

// isPackedMessage reports a whole message stored as a string of JSON, as in LangChain's SQL history.
// Beside a speaker, such a string is what someone typed.
func (p *parser) isPackedMessage(f *fields, c *node) bool {
	if c == nil || c.name.folded != "message" || f.hasSpeaker() || p.rules.pathOf(fieldSpeaker) != nil {
		return false
	}
	message, _ := p.unpack(c)
	return message.member("role", "type") != nil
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

// problem reports what makes the object unsafe to read.
func (f *fields) problem() *Reject {
	if f.repeated == nil {
		return nil
	}
	return rejection("repeated field", "%s stands twice with different values; remove or rename one", f.repeated.name.shown())
}
