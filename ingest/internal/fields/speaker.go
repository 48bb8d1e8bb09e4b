package fields

import (
	"cmp"
	"strings"

	"dogear/ingest/internal/value"
)

// Who gives the speaker's name, and the sense of the word or flag that tells their side.
func (s *Set) Who(cache *SenseCache) (speaker string, side Sense) {
	role, who := s.At[Role], s.At[Speaker]
	// The name beside a tool's call or result is the tool's.
	if person := s.At[Person]; person != nil && who.Blank() && s.Sense != IsCall &&
		(role.Blank() || person.IsString() && !person.Blank() && strings.HasSuffix(person.Name.Folded, "name") && SenseOf(role.Str()) != IsTool) {
		who = person
	}
	if who = who.Use().Unpack(); who.Is(value.Object) {
		role, who = describePerson(who, role)
	}
	if role.Use().Is(value.Object) {
		role = role.Get("name|type")
	}
	word := role.Label()
	if side = cache.of(word); side == IsNote && strings.EqualFold(word, "internal") && strings.HasSuffix(role.Name.Folded, "type") {
		side = IsAssistant // An internal sender is staff; the message may well be public.
	}
	if strings.EqualFold(word, "supervisor") && strings.HasSuffix(role.Name.Folded, "type") {
		s.Unclear = role // In most helpdesks, only the agent hears a supervisor.
	}
	if speaker = who.Label(); speaker == "" {
		speaker = word
	} else if side == Senseless {
		side = cache.of(speaker)
	}
	if side >= IsUser && side <= IsNote || side == IsCall || side == IsResult || side == IsReasoning {
		return speaker, side
	}
	word, side = s.inferSide()
	return cmp.Or(speaker, word), side
}

func describePerson(person, role *value.Node) (_, who *value.Node) {
	if role.Blank() {
		role = person.Get("role|type|kind")
	}
	switch who = person.Get("name|display_name|full_name|username|nickname|first_name|login"); {
	case role.Str() == "tool":
		return role, nil
	case who == nil && person.Get("user|application").Is(value.Object):
		return describePerson(person.Get("user|application"), role)
	case who == nil && role.Blank():
		who = person.Get("id|user_id|account_id|uuid|email|address|handle|phone|oid")
	}
	return role, who
}

// inferSide falls back on the message's type and on flags such as "incoming".
func (s *Set) inferSide() (word string, side Sense) {
	if s.Sense == Senseless && s.At[ByUser] == nil && s.At[ByAgent] == nil && s.At[OwnID] == nil {
		return "", Senseless
	}
	word, side = s.KindWord, s.Sense
	if class := s.At[OwnID]; class.Is(value.Array) {
		word = class.At(class.Count() - 1).Str() // LangChain gives the path of the message's class as its id.
		side = SenseOf(word)
	}
	switch byUser, byAgent := Truth(s.At[ByUser].Use()), Truth(s.At[ByAgent].Use()); {
	case side >= IsUser && side <= IsSystem || side == IsCall || side == IsResult:
		return word, side
	case byUser == IsTrue, byAgent == IsFalse && byUser != IsFalse:
		return "user", IsUser
	case byAgent == IsTrue, byUser == IsFalse:
		return "assistant", IsAssistant
	}
	return "", Senseless
}
