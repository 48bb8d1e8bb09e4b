package ingest

import (
	"cmp"
	"slices"
	"strings"
)

// readConversation reads a record that holds a whole conversation, whose messages are list.
func (p *parser) readConversation(f *fields, list *node, s scope) {
	p.turns = make([]Turn, 0, list.count())
	problem := cmp.Or(f.problem(), p.readMessages(f, list))
	p.describe("a conversation a record", f, list)
	p.finishWhole(f, s, false, problem)
}

func (p *parser) readMessages(f *fields, list *node) *Reject {
	p.readSystemPrompt(f.at[fieldSystem])
	if problem := p.readOpening(f, list); problem != nil {
		return problem
	}
	if problem := p.readInOrder(list); problem != nil {
		return problem
	}
	if p.texts == 0 && len(p.turns) == 0 && list.at(0).isContainer() && p.skips[skipEmptyMessage] > 0 {
		return noText(list.at(0))
	}
	// A logged request has the model's reply beside its messages.
	if response := f.at[fieldResponse]; !response.blank() && !isParty(response) && p.awaitsReply() {
		if problem := p.readHalf(Turn{}, Assistant, response); problem != nil {
			return problem
		}
	}
	p.countOtherLists(f, list)
	return p.readNotes(f.at[fieldNotes])
}

func (p *parser) awaitsReply() bool {
	return len(p.turns) > 0 && (p.turns[len(p.turns)-1].Role == User || p.turns[len(p.turns)-1].Role == Tool)
}

// countOtherLists counts a second list of messages, so that it is not passed over in silence.
func (p *parser) countOtherLists(f *fields, list *node) {
	for member := range f.of.children() {
		if member != list && member.name.field == fieldMessages && member.is(kindArray) && p.formOfList(member, 0) != formNone {
			p.skips[skipOtherList]++
		}
	}
}

// readInOrder reads a list, and reverses it if its times run backwards.
func (p *parser) readInOrder(list *node) *Reject {
	first := len(p.turns)
	problem := p.readList(list)
	p.reverseIfBackwards(first)
	return problem
}

func (p *parser) readList(list *node) *Reject {
	list, problem := p.unpack(list)
	if problem != nil || !list.isContainer() {
		return problem
	}
	read := p.readMessage
	if isTupleList(list) && p.rules.pathOf(fieldText) == nil {
		read = p.readExchange
		if p.startsWithSpeakers(list) {
			read = p.readTuple
		}
	}
	for message := range list.children() {
		if problem := read(message); problem != nil {
			return problem
		}
	}
	return nil
}

// startsWithSpeakers tells [speaker, text] from [prompt, response].
func (p *parser) startsWithSpeakers(list *node) bool {
	if p.senses.of(list.at(0).at(0).text).role() != Unknown {
		return true
	}
	for tuple := range list.children() {
		first := tuple.at(0).str()
		if len(first) > 40 || strings.Count(first, " ") > 2 || strings.ContainsAny(first, "?!？。") {
			return false
		}
	}
	return !strings.HasSuffix(list.name.folded, "history")
}

func (p *parser) readTuple(tuple *node) *Reject {
	if tuple.count() != 2 || !tuple.is(kindArray) {
		return notTwo()
	}
	speaker := label(tuple.at(0))
	if said := p.senses.of(speaker); said == senseNote && !p.keepsNotes() {
		p.readNote(func() { p.readTuple(tuple) })
	} else {
		p.addTurn(Turn{Speaker: speaker, Role: said.role(), Text: p.render(tuple.at(1))})
	}
	return nil
}

func (p *parser) readExchange(tuple *node) *Reject {
	if tuple.count() != 2 || !tuple.is(kindArray) {
		return notTwo()
	}
	return cmp.Or(p.readHalf(Turn{}, User, tuple.at(0)), p.readHalf(Turn{}, Assistant, tuple.at(1)))
}

func notTwo() *Reject {
	return rejection(unknownShape, "a message is a list, but not of two items; name their positions, as with --field speaker=0 --field text=1")
}

// readNotes handles internal notes that stand in a list of their own.
func (p *parser) readNotes(notes *node) *Reject {
	if notes, _ = p.unpack(notes); !notes.is(kindArray) {
		return nil
	}
	if !p.rules.Private {
		for note := range notes.children() {
			p.readNote(func() { p.readMessage(note) })
		}
		return nil
	}
	problem := p.readInOrder(notes)
	if !slices.ContainsFunc(p.turns, func(t Turn) bool { return t.Time == 0 }) {
		slices.SortStableFunc(p.turns, func(a, b Turn) int { return cmp.Compare(a.Time, b.Time) })
	}
	return problem
}

// reverseIfBackwards turns p.turns[first:] round if its times fall and never rise.
// A prompt stays before its response.
func (p *parser) reverseIfBackwards(first int) {
	turns, fell := p.turns[first:], false
	var last Time
	for i := range turns {
		if when := turns[i].Time; when != 0 {
			if last != 0 && when > last {
				return
			}
			fell, last = fell || when < last, when
		}
	}
	if !fell {
		return
	}
	for _, i := range p.pairs {
		if i >= first {
			p.turns[i], p.turns[i+1] = p.turns[i+1], p.turns[i]
		}
	}
	slices.Reverse(turns)
}

// parties follows who speaks in one conversation, to tell whether "system" is the answering party.
type parties struct {
	// other is the first speaker who is not the system.
	other string
	// asked is set once someone else has spoken, and replied once the system has spoken after that.
	asked, replied bool
	// rival is set if someone other than the system answers.
	rival bool
}

func (s *parties) hear(turn *Turn) {
	switch {
	case turn.Role == roleSystem:
		s.replied = s.replied || s.asked
	case turn.Role == Tool:
	case turn.Role == Assistant, s.asked && turn.Role == Unknown && turn.Speaker != s.other:
		s.rival = true
	case !s.asked:
		s.asked, s.other = true, turn.Speaker
	}
}

func (s *parties) systemAnswers() bool { return s.replied && !s.rival }

func isNickname(speaker string) bool {
	return fold(speaker) == "developer" || isVariedSystem(speaker)
}

// isVariedSystem reports what chat rooms make of a nickname that is taken.
func isVariedSystem(speaker string) bool {
	return len(speaker) > len("system") && strings.EqualFold(strings.Trim(speaker, "_-|^`"), "system")
}

func isSystem(turn Turn) bool { return turn.Role == roleSystem }

// settleSystem keeps the system's turns as answers, or treats them as prompts.
func (p *parser) settleSystem(answers bool) {
	if !answers && !p.rules.System {
		before := len(p.turns)
		p.turns = slices.DeleteFunc(p.turns, isSystem)
		p.skips[skipSystem] += before - len(p.turns)
		return
	}
	role := Unknown
	if answers {
		role = Assistant
	}
	for i := range p.turns {
		if p.turns[i].Role == roleSystem {
			p.turns[i].Role = role
		}
	}
}

// settleSystemOfWhole is settleSystem for a conversation that is all at hand.
func (p *parser) settleSystemOfWhole() {
	if !slices.ContainsFunc(p.turns, isSystem) {
		return
	}
	// Among people who go by their names, "developer" or "system_" is one of them.
	named := slices.ContainsFunc(p.turns, func(t Turn) bool { return t.Role == Unknown && t.Speaker != "system" })
	var s parties
	for i := range p.turns {
		if named && isSystem(p.turns[i]) && isNickname(p.turns[i].Speaker) {
			p.turns[i].Role = Unknown
		}
		s.hear(&p.turns[i])
	}
	p.settleSystem(s.systemAnswers())
}
