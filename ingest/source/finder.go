package source

import (
	"strings"

	"dogear/ingest/internal/fields"
	"dogear/ingest/internal/value"
)

// shape is what a value is, as far as chat goes.
type shape uint8

const (
	noChat         shape = iota
	oneMessage           // a message that names no conversation
	oneRow               // a message or pair that names its conversation
	onePair              // a prompt and its response that name no conversation
	messageList          // a bare list of messages
	oneChat              // an object that is, or wraps, one conversation
	recordList           // a list of records, or an object that wraps such lists
	chatsUnderKeys       // an object whose members are conversations, named by id
)

// searchDepth bounds how far below a record chat is looked for, and tries how far into a list.
const searchDepth, tries = 6, 16

// finder finds the chat in a value, without reading it.
type finder struct {
	*Rules
	paths fields.Paths
}

func (f *finder) shapeOf(v *Value, depth int) shape {
	switch {
	case depth > searchDepth || v.First() == nil:
		return noChat
	case v.Kind == value.Array:
		return f.shapeOfList(v, depth)
	}
	if form := f.recognise(v); form != nil {
		return form.shapeOf(v)
	}
	var s fields.Set
	s.Gather(v, &f.paths)
	if own, _ := f.ownShape(&s, depth); own != noChat {
		return own
	}
	return f.survey(&s, depth).shape
}

// shapeOf keeps a row that names its conversation a record of its own, whatever list it is in.
func (f *form) shapeOf(v *Value) shape {
	if f.kind == Row && f.messages == "" && v.Get(f.id) == nil {
		return oneMessage
	}
	return oneChat
}

// shapeOfList goes by the first of the leading elements that holds chat.
func (f *finder) shapeOfList(list *Value, depth int) shape {
	if isTupleList(list) && roleOf(fields.SenseOf(list.First().First().Text)) != Unknown {
		return messageList
	}
	left := tries
	for element := range list.Children() {
		switch found := f.shapeOf(element, depth+1); {
		case found == oneMessage:
			return messageList
		case found != noChat:
			return recordList
		}
		if left--; left == 0 {
			break
		}
	}
	return noChat
}

// ownShape judges an object by its known fields, without searching the others. It gives the list of messages too.
func (f *finder) ownShape(s *fields.Set, depth int) (shape, *Value) {
	prompt, _ := s.Pair()
	list := f.messagesOf(s, depth)
	switch {
	case list != nil && prompt == nil && f.idOf(s).Blank() && f.isRow(list.First()):
		return recordList, list
	case list != nil && prompt == nil, prompt == nil && f.transcriptOf(s) != nil:
		return oneChat, list
	case prompt != nil && (list != nil || f.rowID(s) == nil):
		return onePair, list
	case f.rowID(s) != nil && (prompt != nil || s.HasContent()):
		return oneRow, nil
	case s.HasContent() && (f.paths.Named[fields.Text] != "" || standsAlone(s)):
		return oneMessage, nil
	}
	return noChat, nil
}

// standsAlone reports an object that is plainly a message, with no list or id to say so.
// A setting has a name and a value, and a package has an author and files.
func standsAlone(s *fields.Set) bool {
	switch text := s.Said(); {
	case !s.HasSpeaker():
		return false
	case s.At[fields.Role] != nil || s.Sense != fields.Senseless:
		return true
	case text == nil:
		return s.At[fields.Calls] != nil || s.At[fields.Time] != nil
	default:
		return s.At[fields.Speaker] != nil || text.Name.Folded != "value"
	}
}

// messagesOf gives the list under one of the usual names for messages, if it is one.
func (f *finder) messagesOf(s *fields.Set, depth int) *Value {
	list := s.At[fields.Messages].Unpack()
	if list.Is(value.Object) {
		list = byRow(list)
		if inner := list.Get("data|items|nodes|edges|results|list"); inner.Is(value.Array) {
			list = inner
		}
	}
	if list.First() == nil || depth > searchDepth {
		return nil
	}
	left := tries
	for element := range list.Children() {
		if is, sure := f.isMessage(element.Unpack(), list, depth); is || f.paths.Named[fields.Messages] != "" {
			return list
		} else if left--; sure || left == 0 {
			break
		}
	}
	return nil
}

// isMessage judges an element of a list whose name promises messages, so a text is enough.
func (f *finder) isMessage(element, list *Value, depth int) (is, sure bool) {
	switch {
	case list.Kind == value.Object && (!element.Is(value.Object) || fields.Of(element) != fields.None):
		return false, true
	case element.Is(value.Array) && element.First().Is(value.Object):
		// "turns" may hold a list for each exchange, where "conversations" holds one for each conversation.
		return !value.In("conversations threads", list.Name.Folded) && f.shapeOfList(element, depth+1) == messageList, true
	case element.IsString() || element.Is(value.Array):
		return element.IsString() || element.First().IsString(), true
	}
	if form := f.recognise(element); form != nil {
		return form.shapeOf(element) == oneMessage, true
	}
	var s fields.Set
	s.Gather(element, &f.paths)
	if !isPost(&s) && f.messagesOf(&s, depth+1) != nil || f.transcriptOf(&s) != nil {
		return false, true
	}
	prompt, _ := s.Pair()
	is = prompt != nil || s.HasContent()
	return is, is
}

func (f *finder) isRow(message *Value) bool {
	var s fields.Set
	s.Gather(message, &f.paths)
	return !f.rowID(&s).Blank()
}

// idOf gives the field that names a whole record. Its plain id is surer than a session or
// a channel, which several conversations may share.
func (f *finder) idOf(s *fields.Set) *Value {
	id, own := s.At[fields.ID], s.At[fields.OwnID]
	if f.paths.Named[fields.ID] != "" || own.Blank() || !id.Blank() && strings.HasPrefix(id.Name.Folded, "conv") {
		return id
	}
	return own
}

// rowID gives the field in which a message names its conversation.
func (f *finder) rowID(s *fields.Set) *Value {
	id := s.At[fields.ID]
	if id == nil || f.namesNoField() || id.Name.Folded == "callid" && s.UsesTool() {
		return nil
	}
	return id
}

// namesNoField reports that the user gave WholeFile or ReplyChains for the id.
func (f *finder) namesNoField() bool {
	return f.paths.Named[fields.ID] == "" && f.options.Fields["id"] != ""
}

// holdings is the chat found in the members of an object that has none of its own.
type holdings struct {
	shape shape
	// members hold chat, and lists counts those that are bare lists of messages.
	members []*Value
	lists   int
}

func (f *finder) survey(s *fields.Set, depth int) (h holdings) {
	named, scalars, singles := !f.idOf(s).Blank(), false, 0
	for member := range s.Of.Children() {
		scalars = scalars || !member.IsContainer()
		found := f.shapeOf(member, depth+1)
		if found == recordList && named && member.Kind == value.Array {
			if first := f.shapeOf(member.First(), depth+2); first == oneRow || first == onePair {
				found = messageList
			}
		}
		if found < messageList || fields.IsAside(member) {
			continue
		}
		if h.members = append(h.members, member); found <= oneChat {
			singles++
		}
		if found == messageList {
			h.lists++
		}
	}
	switch {
	case len(h.members) == 0:
	case singles > 0 && !named && (h.members[0].Name.IsData() || singles > 1 && !scalars && s.Of.Get("chosen") == nil):
		h.shape = chatsUnderKeys
	case singles == len(h.members) && (singles == 1 || h.lists > 0):
		h.shape = oneChat
	default:
		h.shape = recordList
	}
	return h
}

// Wraps judges from its start whether a large value holds records, and whether they stand under
// their ids. If the value is too large to hold (forced), one with no chat in sight may do so too.
func (r *Rules) Wraps(start *Value, forced bool) (wraps, keyed bool) {
	f := finder{r, r.paths}
	var s fields.Set
	s.Gather(start, &f.paths)
	if !forced && (fields.IsAside(start) || !f.idOf(&s).Blank()) {
		return false, false
	}
	found := f.shapeOf(start, 0)
	return found >= recordList || found == noChat && forced, found == chatsUnderKeys
}

// isPost reports a record that is itself the first message, as a post is before its comments.
func isPost(s *fields.Set) bool {
	return (s.At[fields.Speaker] != nil || s.At[fields.Role] != nil) && s.At[fields.Text].IsString()
}

// isTupleList reports a list such as [["agent", "Hi"], ...].
func isTupleList(list *Value) bool {
	first := list.First()
	return first.Is(value.Array) && first.At(1) != nil && first.First().IsString()
}

// byRow gives a list of objects for a table stored by column: {"role": ["user"], "text": ["Hi"]} as
// Hugging Face keeps turns, or {"role": {"0": "user"}, "text": {"0": "Hi"}} as pandas writes a frame.
// It gives any other value back as it is.
func byRow(v *Value) *Value {
	first := v.First()
	if !v.Is(value.Object) || first.First() == nil || first.Kind == value.Object && !value.AllDigits(first.First().Name.Text) {
		return v
	}
	rows, speaker, text, other := first.Count(), false, false, false
	for column := range v.Children() {
		if column.Kind != first.Kind || column.Count() != rows || column.First().Name.Text != first.First().Name.Text {
			return v
		}
		f := fields.Of(column)
		speaker = speaker || f == fields.Role || f == fields.Speaker
		text = text || f == fields.Text && !column.First().IsContainer()
		other = other || f == fields.Messages || f == fields.Response
	}
	if speaker && text || first.Kind == value.Object && v.At(1) != nil && (text || other) {
		return v.Use().ByRow()
	}
	return v
}
