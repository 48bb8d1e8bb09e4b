package source

import (
	"cmp"
	"strings"

	"dogear/ingest/internal/content"
	"dogear/ingest/internal/fields"
	"dogear/ingest/internal/value"
)

func roleOf(side fields.Sense) Role {
	switch side {
	case fields.IsUser:
		return User
	case fields.IsAssistant, fields.IsCall:
		return Assistant
	case fields.IsTool, fields.IsResult:
		return Tool
	case fields.IsSystem:
		return System
	}
	return Unknown
}

// readList reads a list of messages, of [speaker, text], or of [prompt, response].
func (c *collector) readList(list *Value) {
	if !isTupleList(list.Unpack()) || c.paths.Named[fields.Text] != "" {
		c.each(list, c.readMessage)
		return
	}
	hasSpeakers := startsWithSpeakers(list.Unpack())
	c.each(list, func(tuple *Value) {
		switch speaker := tuple.Use().First().Label(); {
		case tuple.Count() != 2 || !tuple.Is(value.Array):
			c.fail(value.Problemf(value.UnknownShape, "a message is a list, but not of two items; name their positions, as with --field speaker=0 --field text=1"))
		case hasSpeakers:
			side := fields.SenseOf(speaker)
			c.asNote(side == fields.IsNote, func() { c.addParts(Message{Speaker: speaker, Role: roleOf(side)}, tuple.At(1)) })
		default:
			c.readHalf(Message{}, User, tuple.First())
			c.readHalf(Message{}, Assistant, tuple.At(1))
		}
	})
}

func startsWithSpeakers(list *Value) bool {
	if roleOf(fields.SenseOf(list.First().First().Text)) != Unknown {
		return true
	}
	for tuple := range list.Children() {
		if first := tuple.First().Str(); len(first) > 40 || strings.Count(first, " ") > 2 || strings.ContainsAny(first, "?!？。") {
			return false
		}
	}
	return !strings.HasSuffix(list.Name.Folded, "history")
}

// readMessage reads one element of a list of messages, with the replies below it.
func (c *collector) readMessage(v *Value) {
	switch v = v.Unpack(); {
	case v.Blank():
		c.Count(emptyMessage, 1)
	case !v.IsContainer():
		c.addParts(Message{}, v)
	case v.Kind == value.Array && v.First().IsContainer():
		c.readList(v)
	default:
		if form := c.recognise(v); form != nil && form.kind == Row && form.read == nil {
			c.readForm(form, v)
			return
		}
		var s fields.Set
		s.Gather(v, &c.paths)
		if c.readFields(&s); s.At[fields.Messages].Is(value.Array) && c.paths.Named[fields.Messages] == "" {
			c.asNote(s.Private && !s.At[fields.Messages].Blank(), func() { c.readList(s.At[fields.Messages]) })
		}
	}
}

// readFields adds one message or pair, or counts why there is none.
func (c *collector) readFields(s *fields.Set) {
	c.fail(repeated(s))
	speaker, side := s.Who(&c.senses)
	switch {
	case s.Deleted:
		c.skip(deleted, s.Of)
	case s.Private || side == fields.IsNote || s.Comment && c.file.Habits().corresponds:
		c.asNote(true, func() { c.readSaid(s, speaker, side) })
	case s.Draft && side != fields.IsUser: // Beside a customer's words, it is something else that is a draft.
		c.skip(draft, s.Of)
	case s.Hidden || s.Sense == fields.IsHidden:
		c.skip(hidden, s.Of)
	case s.Sense == fields.IsReasoning || side == fields.IsReasoning:
		c.skip(reasoning, s.Of)
	case s.Sense == fields.IsEvent || s.IsNotice() || s.Sense == fields.MayBeEvent && (speaker == "" || side == fields.IsSystem || s.Said().Is(value.Object)):
		c.skip(event, s.Of)
	case s.Unclear != nil && !c.options.Private:
		c.fail(value.Problemf("unclear privacy flag", "%s does not say whether this is an internal note; "+
			"if it is one, mark it as with public=false, and if not, give --include private", s.Unclear.Name.Shown()))
	default:
		c.readSaid(s, speaker, side)
	}
}

func (c *collector) readSaid(s *fields.Set, speaker string, side fields.Sense) {
	prompt, response := s.Pair()
	if prompt == nil && !s.HasContent() {
		c.withoutText(s)
		return
	}
	if who := s.At[fields.Speaker]; speaker == "" && who.Unpack().Is(value.Object) && who.Unpack().First().Str() != "" {
		c.fail(value.Problemf("no speaker", "no name or role is known in %s (%s); try --field speaker=%[1]s.FIELD", who.Name.Shown(), who.Unpack().Outline()))
	}
	c.checkRival(s, fields.Text)
	c.Texts, c.Spare = append(c.Texts, s.Of), c.Spare || s.Spare
	c.take(fields.Speaker, cmp.Or(s.At[fields.Speaker], s.At[fields.Role], s.At[fields.Person]))
	id := s.At[fields.MessageID]
	if id == nil && s.At[fields.OwnID] != s.At[fields.ID] && c.paths.Named[fields.MessageID] == "" {
		id = s.At[fields.OwnID]
	}
	m := Message{Speaker: speaker, Role: roleOf(side), Time: c.timeIn(s.At[fields.Time], s.At[fields.Date]), ID: c.messageID(id)}
	if prompt != nil {
		c.readPair(s, m, prompt, response)
		return
	}
	c.readContent(s, m)
	if note := s.At[fields.Notes]; note.IsString() && !note.Blank() {
		c.asNote(true, func() { c.add(Message{Speaker: note.Name.Text, Text: note.Use().Text, Time: m.Time}) })
	}
}

func (c *collector) readContent(s *fields.Set, m Message) {
	if !s.At[fields.Reasoning].Blank() {
		c.skip(reasoning, s.At[fields.Reasoning])
	}
	said := c.take(fields.Text, s.Said())
	if said.IsString() && s.At[fields.Calls] == nil && s.At[fields.Attachments] == nil && s.Sense != fields.IsCall && !content.IsHTML(s) {
		m.Text = said.Text
		c.add(m)
		return
	}
	text := c.newText()
	text.AddMessage(s, m.Role == Tool)
	c.addText(m, &text)
}

// withoutText decides about a message that has no field for its text. Exports leave null fields
// out, so it is empty, unless it has a string under a name that messages with text lack.
// Events have types, and single words of their own.
func (c *collector) withoutText(s *fields.Set) {
	typed := s.At[fields.Kind] != nil
	if typed && !s.HasSpeaker() {
		c.Count(event, 1)
		return
	}
	for member := range s.Of.Children() {
		if fields.Of(member) != fields.None || c.paths.Named[fields.Text] != "" {
			continue
		}
		if wordBytes(member) > 0 || member.IsString() && !member.Blank() && !typed && !fields.LooksLikeID(member) {
			if !c.file.Habits().names[member.Name.Text] {
				c.fail(noText(s.Of))
			}
		}
	}
	if s.At[fields.Messages] == nil {
		c.Count(emptyMessage, 1)
	}
}

// readPair adds a prompt and its response. m holds the time and the id that they share.
func (c *collector) readPair(s *fields.Set, m Message, prompt, response *Value) {
	if system := s.At[fields.System]; system != response {
		c.addPrompt(system)
	}
	if history := s.At[fields.Messages]; history.Is(value.Array) || history.IsPacked() {
		c.readList(history)
	}
	first := len(c.Messages)
	c.readHalf(m, User, prompt)
	// Alpaca and Dolly split the prompt in two.
	input := s.Of.Get("input")
	if input == nil && prompt.Name.Folded == "instruction" {
		input = s.Of.Get("context")
	}
	if input.IsString() && input != prompt && len(c.Messages) > first {
		c.Messages[len(c.Messages)-1].Text += "\n\n" + input.Use().Text
	}
	if c.readHalf(m, Assistant, response); len(c.Messages) == first+2 {
		c.Messages[first+1].answers = true
	}
}

// readHalf adds one side of a pair: a text, a list of messages, or an API's reply.
func (c *collector) readHalf(m Message, role Role, half *Value) {
	if half = cmp.Or(half.Use().Get("choices|candidates"), half); half.Is(value.Array) && value.In("choices candidates", half.Name.Folded) {
		half = half.First().Get("message|content|text")
	}
	switch half = cmp.Or(half.Get("messages|contents"), half); {
	case half == nil:
	case half.Is(value.Array) && half.First().Get("role|from|parts") != nil:
		c.readList(half)
	case half.Get("role") != nil:
		c.readMessage(half)
	case role == User && half.Name.Folded == "request" && half.Is(value.Object) && half.Get("content|text|body|message|parts") == nil:
		c.fail(noText(half)) // The words are somewhere in the call of an API that is not known.
	default:
		if m.Speaker, m.Role = role.String(), role; fields.IsParty(half) {
			m.Speaker = half.Name.Text
		}
		c.addParts(m, half)
	}
}

// readStamped reads a message of an LLM's API, whose id and time stand outside it.
func (c *collector) readStamped(message, id, when *Value) {
	first := len(c.Messages)
	c.readMessage(message)
	for i := range c.Messages[first:] {
		c.Messages[first+i].ID, c.Messages[first+i].Time = c.messageID(id), c.timeIn(when, nil)
	}
}
