package fields

import (
	"cmp"
	"strings"

	"dogear/ingest/internal/value"
)

// Pair gives the halves of a record that holds a prompt and its response, or two nils.
func (s *Set) Pair() (prompt, response *value.Node) {
	prompt, response, text := s.At[Prompt], s.At[Response], s.At[Text]
	if response == nil && text == nil && s.At[Person] != nil {
		response = s.At[System]
	}
	if response == nil || s.UsesTool() || s.hasOwnMessages() || text != nil && !s.answersText(response) {
		return nil, nil
	}
	if prompt == nil || IsParty(prompt) {
		prompt = cmp.Or(text, prompt, s.Of.Find("user"))
	}
	if prompt == nil || IsParty(prompt) && (prompt.IsContainer() || s.namesPeople(prompt, response)) {
		return nil, nil
	}
	return prompt, response
}

// hasOwnMessages reports a list that is the whole conversation, so that a question and an answer
// beside it only repeat it. A history, by contrast, comes before them.
func (s *Set) hasOwnMessages() bool {
	list := s.At[Messages]
	return (list.Is(value.Array) || list.IsPacked()) && !list.Blank() &&
		(!strings.HasSuffix(list.Name.Folded, "history") || s.At[Response] == nil || IsParty(s.At[Response]))
}

// answersText reports whether response is the reply to the record's text. Beside a speaker,
// "reply" is more often a flag or an id, and "agent" is always a person.
func (s *Set) answersText(response *value.Node) bool {
	if IsParty(response) || !response.IsString() && !response.Blank() {
		return false
	}
	return s.At[Role] == nil && s.At[Speaker] == nil ||
		!value.MeansNothing(response.Text) && !value.AllDigits(response.Text) && !value.In("true false", strings.ToLower(response.Text))
}

// namesPeople reports a ticket whose "customer" and "agent" are names: it has a longer text elsewhere.
func (s *Set) namesPeople(prompt, response *value.Node) bool {
	for member := range s.Of.Children() {
		if prompt.Name.Folded == "customer" && Of(member) != Time && len(member.Text) > len(prompt.Text)+len(response.Text) && strings.Contains(member.Text, " ") {
			return true
		}
	}
	return false
}

// IsParty reports a member that is named after who speaks.
func IsParty(n *value.Node) bool {
	return value.In("user human customer assistant bot ai gpt agent system", n.Name.Folded)
}
