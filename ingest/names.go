package ingest

import (
	"slices"
	"strings"
	"sync"
	"unicode"
)

// field is what a name stands for in a record.
type field uint8

const (
	fieldNone      field = iota
	fieldID              // the conversation's id
	fieldOwnID           // the id of whatever holds it, conversation or message
	fieldMessageID       // a message's id
	fieldMessages        // the list of messages
	fieldRole            // the side that the speaker is on
	fieldSpeaker         // who speaks
	fieldPerson          // who speaks, if nothing else says so
	fieldText            // what is said
	fieldProse           // a string under a name that usually holds a list, such as "comments"
	fieldTime
	fieldDate // a date whose time of day may be in another field
	fieldCalls
	fieldAttachments
	fieldReasoning
	fieldSystem
	fieldTree      // ChatGPT's mapping
	fieldNotes     // a list of internal notes
	fieldKind      // a word that says what sort of message this is
	fieldByUser    // true if the customer speaks
	fieldByAgent   // true if the answering party speaks
	fieldPrompt    // the first half of a pair
	fieldResponse  // the second half
	fieldEnvelope  // an object whose fields count as the holder's
	fieldMetadata  // an object that may hold the conversation's id, a time or a privacy flag
	fieldPrivate   // true for an internal note
	fieldPublic    // false for an internal note
	fieldAudience  // a word that says who may see the message
	fieldHidden    // true for what the user never saw
	fieldPartOfOwn // read by one shape alone; listed so that Parquet loads it
	fieldCount
)

// The words that make up ids: a conversation word and then an id word, as in "Ticket No.".
const (
	conversationWords = "conversation convo conv chat thread ticket session dialogue dialog case interaction " +
		"transcript discussion meeting room channel issue engagement sample call"
	idWords = "id uuid guid sid key identifier number num no nr ref reference hash"
)

// namesOf gives each field's names, folded, best first. A name may also carry the prefixes
// and suffixes below.
func namesOf() map[field]string {
	return map[field]string{
		fieldOwnID:     "uuid id guid uid customid",
		fieldMessageID: "messageid msgid messageuuid messagesid commentid utteranceid diaid partid conversationpartid chatmessageid clientmsgid",
		fieldMessages: "messages chatmessages conversationparts conversations conversation turns utterances dialogue dialog msgs " +
			"comments contents chat transcript thread threads exchanges replies chatlog chathistory messagehistory history " +
			"convo conv ticket session case",
		fieldRole: "role speakerrole senderrole authorrole participantrole userrole speakertype sendertype authortype " +
			"participanttype actortype fromtype fromrole usertype",
		fieldSpeaker: "speaker sender from author speakername sendername authorname fromname participant participantname " +
			"actor who party sentby createdby postedby writtenby by fromuser speakerlabel absender remitente expéditeur",
		fieldPerson: "name username displayname nickname nick user person character speakerid senderid authorid fromid " +
			"participantid actorid userid senderemail authoremail fromemail",
		fieldText: "content text bodytext textbody body message parts utterance value msg plainbody bodyplain plaintext " +
			"comment txt sentence said htmlbody bodyhtml contenthtml html refusal nachricht mensaje texto texte",
		fieldTime: "timestamp createdat sentat createtime createdtime creationtime senttime sendtime datetime time ts " +
			"created sent createdon senton postedat createddate createddatetime creationdate datecreated datesent sentdate " +
			"timesent timecreated createdtimestamp senttimestamp occurredat receivedat insertedat loggedat dateunixtime dateandtime " +
			"unixtime epoch absolutetime startedat starttime when at zeit uhrzeit zeitstempel",
		fieldDate:        "date datum fecha",
		fieldCalls:       "toolcalls functioncall",
		fieldAttachments: "attachments files images",
		fieldReasoning:   "reasoningcontent reasoning thinking",
		fieldSystem:      "system systemprompt systeminstruction systemmessage",
		fieldTree:        "mapping",
		fieldNotes:       "notes internalnotes privatenotes agentnotes staffnotes internalcomments privatecomments internalmessages privatemessages",
		fieldKind: "type parttype messagetype msgtype commenttype contenttype eventtype entrytype itemtype posttype notetype " +
			"replytype activitytype subtype kind direction event channel",
		fieldByUser:  "incoming inbound isincoming isinbound isuser iscustomer fromcustomer isfromcustomer ishuman iscreatedbyuser",
		fieldByAgent: "outgoing outbound isoutgoing isoutbound isagent isbot isassistant isstaff fromagent isfromagent",
		fieldPrompt: "prompt usermessage userinput userquery userprompt usertext userutterance customermessage customerquery " +
			"customertext humanmessage question query instruction input inputs request human customer",
		fieldResponse: "response assistantresponse assistantmessage assistantreply assistanttext botresponse botmessage botreply bottext " +
			"agentresponse agentmessage agentreply agenttext airesponse aimessage modelresponse modeloutput llmresponse systemresponse " +
			"systemutterance completion answer reply output outputs choices assistant bot ai gpt agent",
		fieldEnvelope: "data kwargs payload attributes node",
		fieldMetadata: "metadata meta properties props flags extra extras additionalkwargs options context",
		fieldPublic: "public ispublic publicflag publiccomment ispubliccomment publicreply ispublicreply publiclyvisible ispublished jsdpublic " +
			"visible isvisible customervisible iscustomervisible visibletocustomer isvisibletocustomer visibletouser uservisible " +
			"clientvisible visibletoclient visibletorequester visibletoenduser customerfacing iscustomerfacing showtocustomer",
		fieldAudience: "visibility audience privacy visibleto scope access",
		fieldHidden:   "hidden ishidden isvisuallyhiddenfromconversation ismeta thought",
		fieldPartOfOwn: "currentnode parent source conversationmessage description descriptiontext requesterid page firstturn " +
			"arguments args blipcaption imgurl email",
	}
}

// Words around a name that do not change its meaning, as in "Message Text" or "created_at_utc".
const (
	prefixWords = "message msg chat comment conversation ticket turn utterance event part entry post row " +
		"raw original full clean cleaned metadata meta data fields properties attributes payload"
	suffixWords = "utc gmt local iso ms us ns millis micros nanos sec secs seconds unix epoch json str string raw " +
		"list array text content value flag clean cleaned redacted"
)

// A name says "internal note" if it has one of the first words and nothing but these two kinds.
const (
	privateWords = "private internal whisper confidential note staffonly agentonly agentsonly"
	fillerWords  = "is only agent agents staff team admin comment message msg reply flag marked as use visible to hidden from customer"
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
	switch {
	case saysPrivate(words):
		return meaning{field: fieldPrivate}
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

func saysPrivate(words []string) bool {
	private := false
	for i, word := range words {
		switch {
		case hasWord(privateWords, word), i > 0 && hasWord(privateWords, words[i-1]+word), word == "hidden" && len(words) > 2:
			private = true
		case strings.HasPrefix(word, "is") && hasWord(privateWords, word[2:]), word == "internalnote", word == "privatenote":
			private = true
		case !hasWord(fillerWords, word):
			return false
		}
	}
	return private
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

// looksLikeID reports a name such as "customer_id" or "ref".
func (n *name) looksLikeID() bool {
	words := wordsOf(n.text)
	return len(words) > 0 && hasWord(idWords+" cid", words[len(words)-1]) &&
		!slices.ContainsFunc(words, func(word string) bool {
			return hasWord("parent reply tool call request response turn run trace model prompt line seq sequence", word)
		})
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
