package ingest

import (
	"slices"
	"strings"
	"sync"
	"unicode"
)

// name is a field's name and what it stands for.
type name struct {
	text, folded string
	meaning
}

type meaning struct {
	field field
	// rank orders the names of one field, from 0 for the best.
	rank uint8
}

// unnamed is the name of array elements and of whole records.
var unnamed name

var meanings = sync.OnceValue(func() map[string]meaning {
	table := map[string]meaning{}
	for f, names := range namesOf() {
		for rank, folded := range strings.Fields(names) {
			table[folded] = meaning{f, uint8(rank)}
		}
	}
	for rank, subject := range strings.Fields(conversationWords) {
		for id := range strings.FieldsSeq(idWords) {
			table[subject+id] = meaning{fieldID, uint8(rank)}
		}
		table["id"+subject] = meaning{fieldID, uint8(rank)}
	}
	return table
})

// affixedRank is added to the rank of a name that is known only without its prefix or suffix.
const affixedRank = 64

func newName(text string) *name {
	n := &name{text: text, folded: fold(text)}
	var known bool
	if n.meaning, known = meanings()[n.folded]; known || len(text) > 64 {
		return n
	}
	if n.meaning = meaningOfWords(wordsOf(text)); n.field != fieldNone {
		n.rank += affixedRank
	}
	return n
}

func meaningOfWords(words []string) meaning {
	if m, ok := meanings()[strings.Join(words, "")]; ok || len(words) == 0 {
		return m
	}
	last := len(words) - 1
	switch flag := privacyFlagNamed(words); {
	case flag.field != fieldNone:
		return flag
	case last > 0 && slices.Contains(words, "timestamp") && !hasAnyWord("updated update edited modified last read deleted closed end", words):
		return meaning{fieldTime, affixedRank}
	case last == 0 || last > 5:
		return meaning{}
	case hasWord(suffixWords, words[last]):
		if m := meaningOfWords(words[:last]); m.field != fieldNone {
			return asContentOf(m, words[last])
		}
	}
	m := meaningOfWords(words[1:])
	switch {
	case m.field == fieldOwnID, m.field == fieldPerson && words[last] == "name":
		return meaning{} // "event_id" and "chat_name" say nothing about the message.
	case hasWord(prefixWords, words[0]) && (m.field != fieldKind || !hasWord(conversationWords, words[0])):
		return m // "chat_type: private" is a direct chat, not a note.
	case m.field == fieldID && !hasWord("parent previous prev next related linked merged tool function last first", words[0]):
		return m // "zendesk_ticket_id"
	case words[last] == "type":
		return meaning{field: fieldLabel} // "Update type: Internal note"
	}
	return meaning{}
}

// asContentOf makes "chat_text" a text, where "chat_json" stays a list of messages.
func asContentOf(m meaning, suffix string) meaning {
	if m.field == fieldMessages && (suffix == "text" || suffix == "content") {
		return meaning{field: fieldText}
	}
	return m
}

// hasWord reports whether word is in a list separated by spaces.
func hasWord(list, word string) bool {
	for item := range strings.SplitSeq(list, " ") {
		if item == word {
			return true
		}
	}
	return false
}

func hasAnyWord(list string, words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return hasWord(list, word) })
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

// fold keeps a name's letters and digits, in lower case.
func fold(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, strings.ReplaceAll(s, "#", "no"))
}

// isData reports a key that is more likely an id or chat text than the name of a field.
func (n *name) isData() bool {
	return len(n.text) > 40 || strings.ContainsAny(n.text, "0123456789@") || strings.Count(n.text, " ") > 2
}

// shown gives the name for a reject, which may hold no id or chat text.
func (n *name) shown() string {
	const digits = "0123456789"
	// "speaker_1" is a name, where "c17" may be an id.
	stem := strings.TrimRight(n.text, digits)
	if n.isData() && (len(stem) < 5 || len(n.text)-len(stem) > 1 || (&name{text: stem}).isData()) {
		return "*"
	}
	return strings.ToValidUTF8(n.text, "?")
}

// looksLikeID reports a name that may tell conversations apart, such as "customer_id", "ref" or "room".
func (n *name) looksLikeID() bool {
	words := wordsOf(n.text)
	return len(words) > 0 && hasWord(idWords+" "+conversationWords+" cid customer client contact phone group", words[len(words)-1]) &&
		!hasAnyWord("parent reply tool call request response turn run trace model prompt line seq sequence", words)
}

// nameCache finds what a name stands for without folding it each time.
type nameCache struct {
	recent [256]*name
	all    map[string]*name
}

func (c *nameCache) lookUp(text string) *name {
	slot := &c.recent[cacheSlot(text)]
	if n := *slot; n != nil && n.text == text {
		return n
	}
	n := c.all[text]
	if n == nil {
		// Objects keyed by id would otherwise fill the cache without end.
		if c.all == nil || len(c.all) > 4096 {
			c.all = map[string]*name{}
		}
		n = newName(strings.Clone(text))
		c.all[n.text] = n
	}
	*slot = n
	return n
}

func cacheSlot(s string) uint8 {
	if s == "" {
		return 0
	}
	return uint8(len(s))*37 + s[0]*11 + s[len(s)/2]*5 + s[len(s)-1]
}
