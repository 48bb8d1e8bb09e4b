package fields

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"dogear/ingest/internal/value"
)

// meaning is a field, and the rank of a name among that field's names, from 0 for the best.
type meaning struct {
	field Field
	rank  uint8
}

const (
	// affixedRank is added for a name that is known only without its prefix or suffix.
	affixedRank = 64
	// looseRank is added for an id by one of looseWords, and for a privacy flag whose name has other words too.
	looseRank = 128
	// idLike is the bit of a Name's Meaning, above its field and rank, for LooksLikeID.
	idLike = 1 << 15
)

var meanings = sync.OnceValue(func() map[string]meaning {
	table := map[string]meaning{}
	for f, names := range namesOf() {
		for rank, folded := range strings.Fields(names) {
			table[folded] = meaning{f, uint8(rank)}
		}
	}
	for rank, subject := range strings.Fields(conversationWords + " " + looseWords) {
		if value.In(looseWords, subject) {
			rank += looseRank
		}
		for id := range strings.FieldsSeq(idWords) {
			table[subject+id] = meaning{ID, uint8(rank)}
		}
		table["id"+subject] = meaning{ID, uint8(rank)}
	}
	return table
})

// Of gives what n's name stands for.
func Of(n *value.Node) Field {
	if n.Name.Meaning == 0 {
		learn(n.Name)
	}
	return Field(n.Name.Meaning&^idLike>>8 - 1)
}

// rankAs puts a name that is borrowed from another field after the field's own, but for the loose ones.
func rankAs(target Field, n *value.Node) int {
	if Of(n) != target {
		return looseRank - 1
	}
	return int(uint8(n.Name.Meaning))
}

func learn(name *value.Name) {
	m, known := meanings()[name.Folded]
	if !known && len(name.Text) <= 64 {
		m = meaningOfWords(wordsOf(name.Text))
		m.rank |= affixedRank
	}
	name.Meaning = uint16(m.field+1)<<8 | uint16(m.rank)
	if len(name.Text) <= 64 && namesID(wordsOf(name.Text)) {
		name.Meaning |= idLike
	}
}

func meaningOfWords(words []string) meaning {
	if m, ok := meanings()[strings.Join(words, "")]; ok || len(words) == 0 {
		return m
	}
	last := len(words) - 1
	switch flag := privacyFlagNamed(words); {
	case flag.field != None:
		return flag
	case last > 0 && slices.Contains(words, "timestamp") && !hasAny("updated update edited modified last read deleted closed end", words):
		return meaning{Time, looseRank}
	case last == 0 || last > 5:
		return meaning{}
	case value.In(suffixWords, words[last]):
		if m := meaningOfWords(words[:last]); m.field == Messages && value.In("text content", words[last]) {
			return meaning{field: Text} // "chat_text" is a text, where "chat_json" stays a list.
		} else if m.field != None {
			return m
		}
	}
	switch m := meaningOfWords(words[1:]); {
	case m.field == OwnID, m.field == Person && words[last] == "name":
		return meaning{} // "event_id" and "chat_name" say nothing about the message.
	case (m.field == Kind || m.field == label) && value.In(conversationWords, words[0]):
		return meaning{} // Nor does "chat_type: private".
	case value.In(prefixWords, words[0]):
		return m
	case m.field == ID && !value.In("parent previous prev next related linked merged tool function last first", words[0]):
		return m // "zendesk_ticket_id"
	case words[last] == "type":
		return meaning{field: label} // "Update type: Internal note"
	}
	return meaning{}
}

func hasAny(list string, words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return value.In(list, word) })
}

// wordsOf splits "Ticket ID", "ticket_id" and "ticketId" alike, in lower case. "#" is a word for number.
func wordsOf(s string) []string {
	var spaced []rune
	var previous rune
	for _, r := range strings.ReplaceAll(s, "#", " no ") {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced = append(spaced, ' ')
		}
		if previous = r; !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			r = ' '
		}
		spaced = append(spaced, unicode.ToLower(r))
	}
	return strings.Fields(string(spaced))
}

// LooksLikeID reports a name that may tell conversations apart, such as "customer_id", "csid", "issue_url" or "room".
func LooksLikeID(n *value.Node) bool {
	Of(n)
	return n.Name.Meaning&idLike != 0
}

func namesID(words []string) bool {
	const subjects = conversationWords + " " + looseWords + " space incident customer visitor requester client contact phone email group"
	if len(words) == 0 || hasAny("reply tool call response turn exchange pair round step span item agent model subtype prompt line seq sequence", words) {
		return false
	}
	last := words[len(words)-1]
	return value.In(idWords+" "+subjects+" slug cid rid tid jid csid", last) || value.In("url uri link href identity", last) && hasAny(subjects, words)
}

// IsAside reports a member that is never the conversation, though it may look like one.
func IsAside(n *value.Node) bool {
	switch Of(n) {
	case Notes, private, Attachments, Metadata, System:
		return true
	case None:
		return value.In("tools functions", n.Name.Folded) || hasAny("note notes internal private whisper whispers", wordsOf(n.Name.Text))
	}
	return false
}
