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
	if reason, left := p.leftOut(f, said); left {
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
	p.texts++
	if prompt != nil {
		return p.readPair(f, turn, prompt, response)
	}
	p.readContent(f, &turn)
	p.readNoteBeside(f, turn)
	return nil
}

func (p *parser) leftOut(f *fields, said sense) (skip, bool) {
	switch {
	case (f.private || said == senseNote) && !p.rules.Private:
		return skipNote, true
	case f.hidden || f.sense == senseHidden:
		return skipHidden, true
	case f.sense == senseReasoning || said == senseReasoning:
		return skipReasoning, true
	}
	return skipEvent, f.sense == senseEvent
}

// withoutText decides about a message that has no field for its text. Exports leave null
// fields out, so it is empty, unless it holds prose under a name that is not known.
func (p *parser) withoutText(f *fields) *Reject {
	if f.at[fieldKind] != nil && !f.hasSpeaker() {
		p.skips[skipEvent]++
		return nil
	}
	for c := range f.of.children() {
		if c.name.field == fieldNone && holdsProse(c) && p.rules.pathOf(fieldText) == nil {
			return noText(f.of)
		}
	}
	if f.at[fieldMessages] == nil {
		p.skips[skipEmptyMessage]++
	}
	return nil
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

// identify sets the turn's speaker and role, and gives the sense of the word that names them.
func (p *parser) identify(f *fields, turn *Turn) sense {
	side, who := f.at[fieldRole], f.at[fieldSpeaker]
	// The name beside a tool's call or result is the tool's.
	if person := f.at[fieldPerson]; person != nil && who.blank() && f.sense != senseCall &&
		(side.blank() || isPersonalName(person) && p.senses.of(side.str()) != senseTool) {
		who = person
	}
	if who, _ = p.unpack(who); who.is(kindObject) {
		side, who = describePerson(who, side)
	}
	if side.is(kindObject) {
		side = side.member("name", "type")
	}
	sideWord := label(side)
	said := p.senses.of(sideWord)
	if said == senseNote && fold(sideWord) == "internal" && strings.HasSuffix(side.name.folded, "type") {
		said = senseAssistant // An internal sender is staff; the message may well be public.
	}
	if turn.Speaker = label(who); turn.Speaker == "" {
		turn.Speaker = sideWord
	} else if said == senseNone {
		said = p.senses.of(turn.Speaker)
	}
	if turn.Role = said.role(); turn.Role == Unknown {
		p.inferRole(f, turn)
	}
	return said
}

func isPersonalName(n *node) bool {
	return n.isString() && !n.blank() && strings.HasSuffix(n.name.folded, "name")
}

// describePerson reads an author that is an object.
func describePerson(person, side *node) (role, who *node) {
	if side.blank() {
		side = person.member("role", "type", "kind")
	}
	if who = person.member("name", "displayname", "fullname", "username", "nickname", "firstname"); who != nil {
		if side.str() == "tool" {
			return side, nil
		}
		return side, who
	}
	if user := person.member("user"); user.is(kindObject) {
		return describePerson(user, side)
	}
	if side.blank() {
		who = person.member("id", "email", "oid")
	}
	return side, who
}

// inferRole falls back on the message's type and on flags such as "incoming".
func (p *parser) inferRole(f *fields, turn *Turn) {
	if f.sense == senseNone && f.at[fieldByUser] == nil && f.at[fieldByAgent] == nil && f.at[fieldOwnID] == nil {
		return
	}
	word, role := f.kindWord, f.sense.role()
	if class := f.at[fieldOwnID]; class.is(kindArray) {
		// LangChain gives the path of the message's class as its id.
		word = class.at(class.count() - 1).str()
		role = p.senses.of(word).role()
	}
	if role == Unknown {
		role = p.flaggedRole(f)
		word = role.String()
	}
	if turn.Role = role; turn.Speaker == "" {
		turn.Speaker = word
	}
}

func (p *parser) flaggedRole(f *fields) Role {
	byUser, byAgent := p.senses.of(f.at[fieldByUser].str()), p.senses.of(f.at[fieldByAgent].str())
	switch {
	case byUser == senseTrue:
		return User
	case byAgent == senseTrue, byUser == senseFalse:
		return Assistant
	case byAgent == senseFalse:
		return User
	}
	return Unknown
}

// label gives an id or a speaker as a string. pandas writes whole numbers as 12.0 once a
// column has a gap, and spreadsheets pad cells.
func label(n *node) string {
	if n.is(kindString) {
		return n.text
	}
	n = n.scalar()
	text := strings.TrimSpace(n.str())
	if whole, ok := strings.CutSuffix(text, ".0"); ok && allDigits(strings.TrimPrefix(whole, "-")) {
		return whole
	}
	return text
}

func allDigits(s string) bool { return s != "" && leadingDigits(s) == len(s) }

func leadingDigits(s string) int {
	n := 0
	for n < len(s) && isDigit(s[n]) {
		n++
	}
	return n
}

func (p *parser) messageID(f *fields) string {
	id := f.at[fieldMessageID]
	if id == nil && f.at[fieldOwnID] != f.at[fieldID] && p.rules.pathOf(fieldMessageID) == nil {
		id = f.at[fieldOwnID]
	}
	if id == nil {
		return ""
	}
	// An id that was rounded would make different messages one.
	text, _ := idOf(id)
	return text
}

// addTurn keeps a turn unless it is empty.
func (p *parser) addTurn(turn Turn) {
	if strings.TrimSpace(turn.Text) == "" {
		p.skips[skipEmptyMessage]++
		return
	}
	p.turns = append(p.turns, turn)
}

// readNoteBeside handles a note that stands in a field of its own beside the text.
func (p *parser) readNoteBeside(f *fields, turn Turn) {
	switch note := f.at[fieldNotes]; {
	case !note.isString() || note.blank():
	case p.rules.Private:
		p.addTurn(Turn{Speaker: note.name.text, Text: note.text, Time: turn.Time})
	default:
		p.skips[skipNote]++
	}
}

// readPair adds a prompt and its response. turn holds the time and the id that they share.
func (p *parser) readPair(f *fields, turn Turn, prompt, response *node) *Reject {
	if system := f.at[fieldSystem]; system != response {
		p.readSystemPrompt(system)
	}
	if problem := p.readList(f.at[fieldMessages]); problem != nil {
		return problem
	}
	first := len(p.turns)
	if problem := p.readHalf(turn, User, prompt); problem != nil {
		return problem
	}
	// Alpaca splits the prompt in two.
	if input := f.of.member("input"); input.isString() && input != prompt && len(p.turns) > first {
		p.turns[len(p.turns)-1].Text += "\n\n" + input.text
	}
	problem := p.readHalf(turn, Assistant, response)
	if len(p.turns) == first+2 {
		p.pairs = append(p.pairs, first)
	}
	return problem
}

// readHalf adds one side of a pair: a text, a list of messages, or an API's reply.
func (p *parser) readHalf(turn Turn, role Role, half *node) *Reject {
	if choices := half.member("choices", "candidates"); choices != nil {
		half = choices
	}
	if half.is(kindArray) && hasWord("choices candidates", half.name.folded) {
		if half = half.at(0).member("message", "content", "text"); half == nil {
			return nil
		}
	}
	if messages := half.member("messages"); messages != nil {
		half = messages
	}
	switch {
	case half.is(kindArray) && half.at(0).member("role", "from") != nil:
		return p.readList(half)
	case half.member("role") != nil:
		return p.readMessage(half)
	}
	turn.Speaker, turn.Role = role.String(), role
	if isParty(half) {
		turn.Speaker = half.name.text
	}
	turn.Text = p.render(half)
	p.addTurn(turn)
	return nil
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
