package ingest

import "strings"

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
