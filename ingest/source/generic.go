package source

import (
	"cmp"
	"slices"
	"strings"

	"dogear/ingest/internal/fields"
	"dogear/ingest/internal/value"
)

// readConversation reads a record that holds a whole conversation, in list or else as a transcript.
func (c *collector) readConversation(s *fields.Set, list *Value) {
	c.Kind, c.taken[fields.Messages] = Whole, list
	if c.identify(c.idOf(s)); s.Deleted {
		c.Count(deleted, max(1, list.Count()))
		return
	}
	if c.ID == "" && list.First().Is(value.Array) && list.First().First().Is(value.Object) && c.paths.Named[fields.Messages] == "" {
		c.fail(value.Problemf(value.NoID, "%s holds lists of messages, and the record has no id; if it is one conversation, give --field messages=%[1]s", list.Name.Shown()))
	}
	c.addPrompt(s.At[fields.System])
	if list == nil {
		c.readTranscript(s)
	} else {
		c.readList(list)
		c.readOpening(s, list)
	}
	if c.Source == "" && c.paths.Named[fields.Messages] == "" && c.options.Fields["id"] == "" {
		c.checkMixture(list)
	}
	if len(c.Texts)+len(c.Messages) == 0 && list.First().IsContainer() && slices.Contains(c.Skips, emptyMessage) {
		c.fail(noText(list.First()))
	}
	// A logged request has the model's reply beside its messages.
	if response, n := s.At[fields.Response], len(c.Messages); !response.Blank() && !fields.IsParty(response) && n > 0 &&
		(c.Messages[n-1].Role == User || c.Messages[n-1].Role == Tool) {
		c.readHalf(Message{}, Assistant, response)
	}
	c.readNotes(s.At[fields.Notes])
	if n := len(c.Messages); (c.options.Grouped || list == nil) && n > 0 && c.Messages[0].Time == 0 && c.Messages[n-1].Time == 0 {
		c.Messages[0].Time = c.timeIn(s.At[fields.Time], s.At[fields.Date])
	}
	c.finishGeneric(s)
}

// readOpening puts first a message that stands outside the list, unless the list repeats it: the
// body of a post, or the description of a ticket that has comments.
func (c *collector) readOpening(s *fields.Set, list *Value) {
	text := s.At[fields.Text]
	if post := s.Of.Get("post|submission"); post.Is(value.Object) {
		s = new(fields.Set)
		s.Gather(post, &c.paths)
		text = s.At[fields.Text]
	}
	if !text.IsString() {
		text = s.Of.Get("description")
	}
	repeated := text.IsString() && (c.repeats(text.Text) && !isPost(s) || len(c.Messages) > 0 && c.Messages[0].Text == text.Text)
	if !text.IsString() && text.Get("content") == nil || text.Blank() || text.Used || repeated {
		return
	}
	if !isPost(s) && !isPieceOfTicket(list) {
		c.Count(otherText, 1)
		return
	}
	opening, later := *s, c.Messages
	if opening.At[fields.Text], c.Messages = text, nil; !isPost(s) {
		// The flags, the type and the name beside a description are the ticket's.
		opening = fields.Set{Of: s.Of}
		opening.At[fields.Text], opening.At[fields.Time] = text, s.At[fields.Time]
		opening.At[fields.Speaker] = cmp.Or(s.At[fields.Speaker], s.Of.Get("requester|reporter|user|customer"))
	}
	c.readFields(&opening)
	c.Messages = append(c.Messages, later...)
}

// readNotes handles internal notes that stand in a list of their own.
func (c *collector) readNotes(notes *Value) {
	if notes.Unpack().Is(value.Array) {
		c.each(notes, func(note *Value) { c.asNote(true, func() { c.readMessage(note) }) })
		if c.options.Private {
			c.sortByTime()
		}
	}
}

// readSingle reads a record that is one message, or one prompt with its response.
func (c *collector) readSingle(s *fields.Set, found shape) {
	id := c.rowID(s)
	c.OwnID, c.ReplyTo = s.At[fields.OwnID].Label(), s.At[fields.ReplyTo]
	switch text := s.Said(); {
	case found == oneRow:
		c.Kind = Row
		if c.identify(id); c.ID == "" {
			c.fail(value.Problemf(value.NoID, "%s is empty", id.Name.Shown()))
		}
		// Helpdesks call the kind of channel, such as e-mail, by an id too.
		if id.Name.Folded == "channelid" && c.paths.Named[fields.ID] == "" {
			s.Rival[fields.ID] = s.Of.Get("customer_id|contact_id|visitor_id|requester_id")
		}
		c.checkRival(s, fields.ID)
	case found == onePair && !c.namesNoField():
		c.Kind = Exchange
		c.identify(c.idOf(s))
	case text != nil && fields.Of(text) == fields.Messages && !s.HasSpeaker():
		c.Kind = Whole // The user named a dialogue as the text.
		c.identify(c.idOf(s))
	default:
		c.Kind = Loose
	}
	c.readFields(s)
	c.finishGeneric(s)
}

// checkRival refuses to choose between two fields.
func (c *collector) checkRival(s *fields.Set, f fields.Field) {
	if rival := s.Rival[f]; rival != nil {
		c.fail(value.Problemf("two possible fields", "the %s could be %s or %s; choose with --field %[1]s=%[2]s or --field %[1]s=%[3]s",
			Roles()[f-1], unspaced(s.At[f].Name.Shown()), unspaced(rival.Name.Shown())))
	}
}

// finishGeneric takes the title, and accounts for the members that were not read.
func (c *collector) finishGeneric(s *fields.Set) {
	c.fail(repeated(s))
	if title := s.At[fields.Title]; title.IsString() && !title.Used && !value.MeansNothing(title.Text) {
		c.Title = strings.TrimSpace(c.take(fields.Title, title).Text)
	}
	for member := range s.Of.Children() {
		if member.Used || member == s.At[fields.Messages] || member == c.taken[fields.Messages] || member.Blank() {
			continue
		}
		c.Spare = c.Spare || fields.MayHoldProse(member)
		found := c.shapeOf(member.Unpack(), 1)
		switch {
		case found == noChat || isPartlyUsed(member):
		case found < messageList && !c.repeats(member.Unpack().Get("text|content|body|message").Str()):
			c.Count(otherText, 1)
		case found >= messageList && c.Kind != Whole && !fields.IsAside(member) && c.paths.Named[fields.Text] == "":
			c.fail(leftOut(member))
		case found >= messageList && c.paths.Named[fields.Messages] == "" && isPieceOfTicket(member) && isPieceOfTicket(s.At[fields.Messages]):
			c.fail(twoLists(member, s.At[fields.Messages]))
		case found >= messageList:
			c.Count(otherList, 1)
		}
	}
}

// isPieceOfTicket reports a list whose name does not promise all of the conversation.
func isPieceOfTicket(list *Value) bool {
	return list != nil && value.In("comments replies threads", list.Name.Folded)
}

func leftOut(list *Value) *Problem {
	return value.Problemf("unread text", "%s holds messages that would be left out; read them with --field messages=%[1]s", list.Name.Shown())
}

func repeated(s *fields.Set) *Problem {
	if s.Repeated == nil {
		return nil
	}
	return value.Problemf("repeated field", "%s stands twice with different values; remove or rename one", s.Repeated.Name.Shown())
}

// readWithoutChat accounts for an object in which no message was found.
func (c *collector) readWithoutChat(s *fields.Set) {
	list, hasNotes := s.At[fields.Messages].Unpack(), c.shapeOf(s.At[fields.Notes], 0) == messageList
	c.fail(list.Damage())
	switch single := c.file.Habits().Singles > 0; {
	case hasNotes, list != nil && list.Blank() && !hasUnknownList(s.Of):
		c.readConversation(s, nil)
	case list.Is(value.Array) && list.First().Is(value.Object):
		c.fail(noText(list.First()))
	case s.At[fields.Prose] != nil:
		c.fail(noText(s.Of))
	case s.Sense == fields.IsEvent || s.Sense == fields.MayBeEvent && !s.HasSpeaker():
		c.Count(event, 1)
	case single && s.HasContent():
		c.readSingle(s, oneMessage)
	case single && (s.HasSpeaker() || s.At[fields.Kind] != nil):
		c.readFields(s)
	case s.HasSpeaker() && (s.At[fields.ID] != nil || s.At[fields.Person] == nil):
		c.fail(noText(s.Of))
	default:
		c.fail(unknown(s.Of))
	}
}

func hasUnknownList(v *Value) bool {
	for member := range v.Children() {
		if fields.Of(member) == fields.None && member.Is(value.Array) && member.First().IsContainer() && wordBytes(member) > 0 {
			return true
		}
	}
	return false
}

// wordBytes adds up the strings in v that have more than one word.
func wordBytes(v *Value) (size int) {
	for c := range v.Children() {
		size += wordBytes(c)
	}
	if v.IsString() && strings.ContainsFunc(v.Text, func(r rune) bool { return r == ' ' || r >= 0x80 }) {
		return len(v.Text)
	}
	return size
}

// noText suggests the field that has the most words, or else the longest string.
func noText(message *Value) *Problem {
	suggestion, most := "PATH", 0
	for c := range message.Children() {
		f, size := fields.Of(c), wordBytes(c)<<16+len(c.Text)
		if (f == fields.None || f == fields.Messages || f == fields.Text) && size > most && c.Name.Shown() != "*" && c.Name.Text != "" {
			suggestion, most = c.Name.Shown(), size
		}
	}
	return value.Problemf("no text", "no text in this message (%s); try --field text=%s", message.Outline(), unspaced(suggestion))
}
