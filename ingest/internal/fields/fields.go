package fields

import (
	"cmp"
	"strings"

	"dogear/ingest/internal/value"
)

// Set is the members of one object, by what they stand for.
type Set struct {
	Of *value.Node
	At [Envelope]*value.Node
	// Sense is what the object's type says, and KindWord is the value that says it.
	Sense    Sense
	KindWord string
	// Private marks an internal note. Spare is set if a member of unknown name may hold prose.
	Private, Hidden, Draft, Deleted, Spare bool
	// Comment is set for the type "comment", which is a note in some products and a reply in others.
	Comment bool
	// Unclear is a privacy flag that is neither true nor false.
	Unclear *value.Node
	// Rival is a field that might be the id, or the text, as well as the one that was taken.
	Rival [Time]*value.Node
	// Repeated is a field that stands twice with different values.
	Repeated *value.Node
}

// Paths holds the path that the user named for each field, and whether an object had it.
type Paths struct {
	Named [Title + 1]string
	Found [Title + 1]bool
	Any   bool
}

// Find gives the value at the path that the user named for f.
func (p *Paths) Find(f Field, v *value.Node) *value.Node {
	if p.Named[f] == "" {
		return nil
	}
	found := v.Follow(p.Named[f])
	p.Found[f] = p.Found[f] || found != nil
	return found
}

// Gather fills s, which is zero, from v.
func (s *Set) Gather(v *value.Node, paths *Paths) {
	s.gatherMembers(v, paths.Named[Speaker] != "")
	for f := Title; paths.Any && f > None; f-- {
		if paths.Named[f] != "" {
			s.override(f, paths.Find(f, v))
		}
	}
}

// override gives a field the value that the user named, which then stands for nothing else.
func (s *Set) override(f Field, found *value.Node) {
	if f == Text && found != nil {
		for _, other := range []Field{ID, OwnID, Title, Messages} {
			if s.At[other] == found {
				s.At[other] = nil
			}
		}
		s.At[Response] = nil
	}
	if s.At[f] = found; f < Time {
		s.Rival[f] = nil
	}
}

func (s *Set) gatherMembers(v *value.Node, hasSpeaker bool) {
	s.Of = v
	nested := false
	for c := range v.Children() {
		switch target := Of(c); {
		case target == None:
			s.Spare = s.Spare || MayHoldProse(c)
			if c.Kind == value.Object {
				s.noteTypeInside(c)
			}
		case target == Envelope || target == Metadata:
			nested = true
		case target == Messages, target == Text && c.Kind == value.Array && namesSpeaker(c.First()):
			s.putMessages(c)
		case target == Kind:
			s.noteKind(c)
		case target >= private:
			s.noteFlag(c)
		default:
			nested = nested || c.Kind == value.Object
			s.put(target, c)
		}
	}
	// A whole message may be stored as a string of JSON, as in LangChain's SQL history.
	// Beside a speaker, such a string is what someone typed.
	if text := s.At[Text]; s.At[Role] == nil && !hasSpeaker && text.IsPacked() && text.Name.Folded == "message" && !s.HasSpeaker() && text.Unpack().Get("role|type") != nil {
		s.open(text)
	}
	for c := range v.Children() {
		if !nested {
			break
		}
		if f := Of(c); f == Envelope || f == Metadata || f == Text && c.Kind == value.Object && value.In("message msg body comment", c.Name.Folded) {
			s.open(c)
		}
	}
}

// namesSpeaker tells a message from a part, in a list under a name such as "content".
func namesSpeaker(v *value.Node) bool {
	for c := range v.Children() {
		if f := Of(c); (f == Role || f == Speaker) && !c.Blank() {
			return true
		}
	}
	return false
}

// put keeps the best-named value of a field that is not blank.
func (s *Set) put(target Field, c *value.Node) {
	switch old := s.At[target]; {
	case old == nil, old.Blank() && !c.Blank():
		s.At[target] = c
	case c.Blank() && !old.Blank():
	case old.Name.Text == c.Name.Text && target <= Date && old.JSON() != c.JSON():
		s.Repeated = c
	default:
		if rankAs(target, c) < rankAs(target, old) {
			s.At[target], old, c = c, c, old
		}
		if target == ID && rivalIDs(old, c) || target == Text && rivalTexts(old, c) {
			s.Rival[target] = c
		}
	}
}

// rivalIDs reports two ids of which neither is plainly the conversation's: those of a chat and of a
// ticket, say. "conversation_id" settles it, and a channel gives way to anything narrower.
func rivalIDs(best, other *value.Node) bool {
	const firstDoubtful = 3 // the ranks below it are the words for "conversation" itself
	a, b := rankAs(ID, best), rankAs(ID, other)
	return a >= firstDoubtful && a != b && a/affixedRank == b/affixedRank && a < looseRank-1 && best.Label() != other.Label()
}

// rivalTexts reports two plain names for a text, with values of which neither is a form of the other.
func rivalTexts(a, b *value.Node) bool {
	const plain = "content text body message utterance msg"
	return value.In(plain, a.Name.Folded) && value.In(plain, b.Name.Folded) && a.IsString() && b.IsString() && !a.IsPacked() && !b.IsPacked() &&
		!strings.Contains(a.Text, b.Text) && !strings.Contains(b.Text, a.Text) && !strings.Contains(a.Text+b.Text, "</")
}

// putMessages sorts out a name such as "conversation", which may hold the messages, a transcript or the id.
func (s *Set) putMessages(c *value.Node) {
	names := !c.Is(value.Array) && value.In(conversationWords, c.Name.Folded)
	switch {
	case c.IsContainer() || c.IsPacked() || c.Blank():
		if s.put(Messages, c); names && c.Get("id|uuid") != nil {
			s.put(ID, c.Get("id|uuid"))
			s.At[Title] = cmp.Or(s.At[Title], c.Get("subject|title"))
		}
	case names && len(c.Text) <= 128 && !strings.Contains(c.Text, "\n") && !strings.Contains(c.Text, ": ") && !IsProse(c.Text):
		s.put(ID, c)
	case c.IsString():
		s.put(Prose, c)
	}
}

func (s *Set) noteKind(c *value.Node) {
	if !c.IsString() || c.Blank() {
		return
	}
	s.put(Kind, c)
	sense := SenseOf(c.Text)
	if strings.HasSuffix(c.Name.Folded, "direction") {
		sense = cmp.Or(sense, directions[strings.ToLower(c.Text)])
	}
	switch {
	case sense == IsNote && value.In("type kind", c.Name.Folded) && strings.EqualFold(c.Text, "private"), c.Text == "N":
		s.Unclear = c // a direct chat, or a note; a code for "normal", or for "note"
	case sense == IsNote:
		s.Private = true
	case sense != Senseless && sense < IsTrue && s.Sense == Senseless:
		s.Sense, s.KindWord = sense, c.Use().Text
	case strings.EqualFold(c.Text, "draft"):
		s.Draft = true
	case strings.EqualFold(c.Text, "deleted"):
		s.Deleted = true
	case strings.EqualFold(c.Text, "comment"):
		s.Comment = true
	}
}

// open adds what an envelope or metadata says. An envelope's fields count unless the holder has a text of its own.
func (s *Set) open(holder *value.Node) {
	if !holder.Unpack().Is(value.Object) {
		// Jira Service Management has [{"key": "sd.public.comment", "value": {"internal": true}}].
		for property := range holder.Unpack().Children() {
			s.Private = s.Private || Of(holder) == Metadata && property.Get("value.internal").Str() == "true"
		}
		return
	}
	var inner Set
	inner.gatherMembers(holder.Unpack(), false)
	s.Private, s.Hidden, s.Draft = s.Private || inner.Private, s.Hidden || inner.Hidden, s.Draft || inner.Draft
	s.Deleted, s.Unclear = s.Deleted || inner.Deleted, cmp.Or(s.Unclear, inner.Unclear)
	switch text := s.At[Text]; {
	case Of(holder) == Metadata:
		if id := inner.At[ID]; !id.Blank() && !s.At[ID].Blank() && rankAs(ID, id) < rankAs(ID, s.At[ID]) && id.Label() != s.At[ID].Label() {
			s.Rival[ID] = id
		}
		s.borrow(&inner, ID, Time, Calls)
	case (text.Blank() || text == holder) && (inner.At[Text] != nil || inner.At[Messages] != nil || inner.At[Calls] != nil):
		s.takeOver(&inner)
	}
}

func (s *Set) takeOver(inner *Set) {
	if s.At[Text], s.Spare = nil, s.Spare || inner.Spare; inner.At[Role] != nil {
		s.At[Role] = nil
	}
	for target := range Envelope {
		s.borrow(inner, target)
	}
	if s.Sense == Senseless || s.Sense == IsEvent || s.Sense == MayBeEvent {
		s.Sense, s.KindWord = inner.Sense, inner.KindWord
	}
	s.Repeated = cmp.Or(s.Repeated, inner.Repeated)
}

func (s *Set) borrow(inner *Set, targets ...Field) {
	for _, target := range targets {
		if s.At[target].Blank() && inner.At[target] != nil {
			s.At[target] = inner.At[target]
		}
	}
}

// HasSpeaker reports whether the object has a field that says who speaks.
func (s *Set) HasSpeaker() bool {
	return s.At[Role] != nil || s.At[Speaker] != nil || s.At[Person] != nil || s.At[ByUser] != nil || s.At[ByAgent] != nil ||
		s.Sense >= IsUser && s.Sense <= IsSystem || s.UsesTool() || s.At[OwnID].Is(value.Array)
}

// IsNotice reports a message with the flag "system", which the product wrote in a person's name.
func (s *Set) IsNotice() bool {
	return s.At[System] != nil && s.At[Text] != nil && strings.EqualFold(s.At[System].Text, "true")
}

// UsesTool reports an object that is itself a tool's call or result.
func (s *Set) UsesTool() bool { return s.Sense == IsCall || s.Sense == IsResult }

// Said gives the text.
func (s *Set) Said() *value.Node {
	if s.At[Text] == nil && s.HasSpeaker() {
		return s.At[Prose]
	}
	return s.At[Text]
}

// HasContent reports whether the object has a field for anything that makes a turn.
func (s *Set) HasContent() bool {
	return s.Said() != nil || s.At[Calls] != nil || s.UsesTool() || s.HasSpeaker() && !s.At[Attachments].Blank()
}

// MayHoldProse reports a value that has prose, or a string of JSON, anywhere in it.
func MayHoldProse(v *value.Node) bool {
	for c := range v.Children() {
		if MayHoldProse(c) {
			return true
		}
	}
	return IsProse(v.Text) || v.IsPacked()
}

// IsProse reports a text of some words, as opposed to a name, an address or a code.
func IsProse(text string) bool {
	letters, spaces, foreign := 0, 0, 0
	for _, c := range []byte(text[:min(len(text), 400)]) {
		switch {
		case c == ' ':
			spaces++
		case c >= 0xe0:
			foreign++ // The scripts that have no spaces take three bytes a letter.
		case c >= 0x80 || (c|0x20)-'a' < 26:
			letters++
		}
	}
	return (spaces >= 4 || foreign >= 12) && (letters+spaces+foreign)*5 >= min(len(text), 400)*4
}
