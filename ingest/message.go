package ingest

import (
	"strings"
	"unicode/utf8"
)

// readMessage adds the turns of one element of a list of messages.
func (p *parser) readMessage(v *node) *Reject {
	v, _ = p.unpack(v)
	switch {
	case v.blank():
		p.skips[skipEmptyMessage]++
		return nil
	case !v.isContainer():
		p.addTurn(Turn{Text: v.text})
		return nil
	}
	var f fields
	p.gather(&f, v)
	if problem := p.readFields(&f); problem != nil {
		return problem
	}
	if replies := f.at[fieldMessages]; replies.is(kindArray) && !p.rules.mapped && (!f.private || p.rules.Private) {
		return p.readList(replies)
	}
	return nil
}

// readFields adds the turns of one message or pair, or counts why it has none.
func (p *parser) readFields(f *fields) *Reject {
	if problem := f.problem(); problem != nil {
		return problem
	}
	var turn Turn
	said := p.identify(f, &turn)
	if reason, left := p.leftOut(f, said); left && reason == skipNote {
		p.readNote(func() { p.readFields(f) })
		return nil
	} else if left {
		p.skips[reason]++
		return nil
	}
	if f.unclear != nil && !p.rules.Private {
		return rejection("unclear privacy flag", "%s is neither true nor false; mend it, or keep notes with --include private", f.unclear.name.shown())
	}
	prompt, response := f.pair()
	if prompt == nil && !f.hasContent() {
		return p.withoutText(f)
	}
	var problem *Reject
	if turn.Time, problem = p.timeOf(f); problem != nil {
		return problem
	}
	turn.ID = p.messageID(f)
	if p.texts++; p.scout != nil {
		p.scout.sawExtras(f.of)
	}
	if prompt != nil {
		return p.readPair(f, turn, prompt, response)
	}
	p.readContent(f, &turn)
	p.readNoteBeside(f, turn)
	return nil
}

func (p *parser) leftOut(f *fields, said sense) (skip, bool) {
	switch {
	case (f.private || said == senseNote) && !p.keepsNotes():
		return skipNote, true
	case f.hidden || f.sense == senseHidden:
		return skipHidden, true
	case f.sense == senseReasoning || said == senseReasoning:
		return skipReasoning, true
	}
	return skipEvent, f.sense == senseEvent
}

// withoutText decides about a message that has no field for its text. Exports leave null
// fields out, so it is empty, unless it has a string under a name that messages with text lack.
func (p *parser) withoutText(f *fields) *Reject {
	if f.at[fieldKind] != nil && !f.hasSpeaker() {
		p.skips[skipEvent]++
		return nil
	}
	for c := range f.of.children() {
		if c.name.field == fieldNone && p.rules.pathOf(fieldText) == nil && p.mayBeText(f, c) {
			return noText(f.of)
		}
	}
	if f.at[fieldMessages] == nil {
		p.skips[skipEmptyMessage]++
	}
	return nil
}

// mayBeText judges a member whose name is not known. Events have types, and words of their own.
func (p *parser) mayBeText(f *fields, member *node) bool {
	isWord := member.isString() && !member.blank() && f.at[fieldKind] == nil && !member.name.looksLikeID()
	return (isWord || holdsProse(member)) && !p.fileHead().extras[member.name.text]
}

func holdsProse(n *node) bool {
	for c := range n.children() {
		if holdsProse(c) {
			return true
		}
	}
	return n.isString() && strings.ContainsFunc(n.text, func(r rune) bool { return r == ' ' || r >= utf8.RuneSelf })
}

func noText(message *node) *Reject {
	suggestion, longest := "PATH", 0
	for c := range message.children() {
		if c.name.field == fieldNone && len(c.str()) > longest && !c.name.isData() && c.name.text != "" {
			suggestion, longest = c.name.shown(), len(c.text)
		}
	}
	return rejection("no text", "no text in this message (%s); try --field text=%s", listFields(message), suggestion)
}

// addTurn keeps a turn unless it is empty.
func (p *parser) addTurn(turn Turn) {
	if strings.TrimSpace(turn.Text) == "" {
		p.skips[skipEmptyMessage]++
		return
	}
	p.turns = append(p.turns, turn)
}

// readSystemPrompt handles a prompt that stands beside the messages.
func (p *parser) readSystemPrompt(prompt *node) {
	switch {
	case prompt.blank():
	case p.rules.System:
		p.addTurn(Turn{Speaker: "system", Text: p.render(prompt)})
	default:
		p.skips[skipSystem]++
	}
}
