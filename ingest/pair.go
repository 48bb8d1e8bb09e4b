package ingest

import (
	"cmp"
	"strings"
)

// pair gives the halves of a record that holds a prompt and its response, or two nils.
func (f *fields) pair() (prompt, response *node) {
	prompt, response, text := f.at[fieldPrompt], f.at[fieldResponse], f.at[fieldText]
	if response == nil && text == nil && f.at[fieldPerson] != nil {
		response = f.at[fieldSystem]
	}
	if response == nil || f.sense == senseCall || f.sense == senseResult || f.hasOwnMessages() {
		return nil, nil
	}
	if text != nil && !f.answersText(response) {
		return nil, nil
	}
	if prompt == nil || isParty(prompt) {
		prompt = cmp.Or(text, prompt, f.of.named("", "user"))
	}
	if prompt == nil || isParty(prompt) && (prompt.isContainer() || f.namesPeople(prompt, response)) {
		return nil, nil
	}
	return prompt, response
}

// hasOwnMessages reports a list that is the whole conversation, so that a question and an answer
// beside it only repeat it. A history, by contrast, comes before them.
func (f *fields) hasOwnMessages() bool {
	list := f.at[fieldMessages]
	return isList(list) && !list.blank() && (!strings.HasSuffix(list.name.folded, "history") || f.at[fieldResponse] == nil || isParty(f.at[fieldResponse]))
}

func isList(n *node) bool { return n.is(kindArray) || n.isPacked() }

// answersText reports whether response is the reply to the record's text. Beside a speaker,
// "reply" is more often a flag or an id, and "agent" is always a person.
func (f *fields) answersText(response *node) bool {
	if isParty(response) || !response.isString() && !response.blank() {
		return false
	}
	if f.at[fieldRole] == nil && f.at[fieldSpeaker] == nil {
		return true
	}
	return !meansNothing(response.text) && !allDigits(response.text) && !hasWord("true false", strings.ToLower(response.text))
}

// namesPeople reports a ticket whose "customer" and "agent" are names: it has a longer text elsewhere.
func (f *fields) namesPeople(prompt, response *node) bool {
	if prompt.name.folded != "customer" {
		return false
	}
	for member := range f.of.children() {
		if member.name.field != fieldTime && member.isString() && len(member.text) > len(prompt.text)+len(response.text) && holdsProse(member) {
			return true
		}
	}
	return false
}

func isParty(n *node) bool {
	return hasWord("user human customer assistant bot ai gpt agent system", n.name.folded)
}

// readPair adds a prompt and its response. turn holds the time and the id that they share.
func (p *parser) readPair(f *fields, turn Turn, prompt, response *node) *Reject {
	if system := f.at[fieldSystem]; system != response {
		p.readSystemPrompt(system)
	}
	if history := f.at[fieldMessages]; isList(history) {
		if problem := p.readList(history); problem != nil {
			return problem
		}
	}
	first := len(p.turns)
	if problem := p.readHalf(turn, User, prompt); problem != nil {
		return problem
	}
	// Alpaca and Dolly split the prompt in two.
	input := f.of.member("input")
	if input == nil && prompt.name.folded == "instruction" {
		input = f.of.member("context")
	}
	if input.isString() && input != prompt && len(p.turns) > first {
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
	if messages := half.member("messages", "contents"); messages != nil {
		half = messages
	}
	switch {
	case half.is(kindArray) && half.at(0).member("role", "from", "parts") != nil:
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
