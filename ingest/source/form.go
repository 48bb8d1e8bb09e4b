package source

import (
	"cmp"
	"slices"
	"strings"

	"dogear/ingest/internal/content"
	"dogear/ingest/internal/fields"
	"dogear/ingest/internal/value"
)

// form declares one kind of record of a source. Its strings are paths or conditions.
//
// A path is dotted, as for --field. Of "a|b", the first that has a value counts.
//
// A condition is tests joined by "and" and "or". "a" holds if the field exists, "a=x|y*" if its value
// is x or starts with y, and "a!=x|y" if it has some other value. true and false match every spelling.
type form struct {
	source string
	// marks is the condition that only this source's records meet. Each alternative starts with its rarest field.
	marks string
	// kind is Whole, or Row for a piece of a conversation. A Row that has no id is Loose.
	kind             Kind
	id, title, owner string
	// opening is a first message that stands outside the list, with paths from the record.
	opening layout
	// messages is the list. Without one, the record is itself a message.
	messages string
	layout   layout
	// read, if set, takes the place of opening and layout.
	read func(c *collector, record *Value)
}

// layout declares where a message has its parts, and what sort of message it is.
type layout struct {
	// In speaker, "first+last" joins two fields. html is read if there is no text.
	id, time, speaker, text, html, files string
	// These are conditions. A speaker who meets neither user nor assistant has the role others.
	draft, deleted, event, note, user, assistant string
	others                                       Role
	// finish, if set, adds what no path can say.
	finish func(c *collector, v *Value, m *Message)
}

func holds(v *Value, condition string) bool {
	if condition == "" {
		return false
	}
	for alternative := range strings.SplitSeq(condition, " or ") {
		met := true
		for test := range strings.SplitSeq(alternative, " and ") {
			met = met && passes(v, test, true)
		}
		if met {
			return true
		}
	}
	return false
}

// passes makes one test. If it is part of reading, the field that it compares counts as read.
func passes(v *Value, test string, reading bool) bool {
	path, values, compares := strings.Cut(test, "=")
	if !compares {
		return v.Find(path) != nil
	}
	path, negated := strings.CutSuffix(path, "!")
	field := v.Get(path)
	if reading {
		field.Use()
	}
	for want := range strings.SplitSeq(values, "|") {
		start, isStart := strings.CutSuffix(want, "*")
		if field != nil && (field.Label() == want || isStart && strings.HasPrefix(field.Text, start) ||
			(want == "true" || want == "false") && fields.Truth(field) == fields.SenseOf(want)) {
			return !negated
		}
	}
	return negated && field != nil
}

// readForm reads the messages of a named source's record.
func (c *collector) readForm(f *form, v *Value) {
	c.Source = f.source
	if v.Get(f.opening.text+"|"+f.opening.html+"|"+f.opening.files) != nil {
		c.readBy(&f.opening, v)
	}
	switch list := v.Get(f.messages); {
	case f.read != nil:
		f.read(c, v)
	case f.messages == "":
		c.readBy(&f.layout, v)
	case list == nil:
		for member := range v.Children() {
			if c.shapeOf(member.Unpack(), 1) == messageList && !fields.IsAside(member) {
				c.fail(leftOut(member))
			}
		}
	default:
		c.taken[fields.Messages] = list
		c.each(list, func(message *Value) { c.readBy(&f.layout, message) })
	}
}

// readBy reads one message by its layout, but for the fields that the user named.
func (c *collector) readBy(l *layout, v *Value) {
	switch {
	case holds(v, l.draft):
		c.skip(draft, v)
	case holds(v, l.deleted):
		c.skip(deleted, v)
	case holds(v, l.event):
		c.skip(event, v)
	default:
		c.Texts = append(c.Texts, v)
		c.asNote(holds(v, l.note), func() { c.addBy(l, v) })
	}
}

func (c *collector) addBy(l *layout, v *Value) {
	at := func(f fields.Field, path string) *Value { return cmp.Or(c.paths.Find(f, v), v.Get(path)) }
	m := Message{ID: c.messageID(at(fields.MessageID, l.id)), Time: c.timeIn(at(fields.Time, l.time), nil), Role: l.others}
	if holds(v, l.user) {
		m.Role = User
	} else if holds(v, l.assistant) {
		m.Role = Assistant
	}
	m.Speaker = c.nameAt(v, l.speaker)
	text := c.newText()
	if said := c.take(fields.Text, at(fields.Text, l.text)); said == nil {
		m.Text = content.FromHTML(c.take(fields.Text, v.Get(l.html)).Str())
	} else if m.Text = said.Text; said.Is(value.Binary) {
		text.Invalid = said
	}
	if l.finish != nil {
		l.finish(c, v, &m)
	}
	m.Speaker = cmp.Or(c.paths.Find(fields.Speaker, v).Label(), m.Speaker, m.Role.String())
	text.Add(m.Text)
	for files := range strings.SplitSeq(l.files, "|") {
		text.AddFiles(v.Get(files))
	}
	c.addText(m, &text)
	// A record that only looks like the source's must not lose its text to the layout.
	if other := v.Get("text|content|body|message"); m.Text == "" && other.IsString() && !other.Used {
		c.fail(noText(v))
	}
}

func (c *collector) nameAt(v *Value, paths string) string {
	for path := range strings.SplitSeq(paths, "|") {
		first, last, _ := strings.Cut(path, "+")
		if name := lines(" ", c.take(fields.Speaker, v.Get(first)).Label(), v.Get(last).Use().Label()); name != "" {
			return name
		}
	}
	return ""
}

// lines joins the pieces that are not empty.
func lines(separator string, pieces ...string) string {
	return strings.Join(slices.DeleteFunc(pieces, func(piece string) bool { return piece == "" }), separator)
}

// currentBranch gives the nodes from the root of a tree to its leaf, and takes them out of the tree.
func currentBranch(tree map[string]*Value, leaf, parent string) (branch []*Value) {
	for n := tree[leaf]; n != nil; n = tree[leaf] {
		delete(tree, leaf)
		branch, leaf = append(branch, n), n.Get(parent).Str()
	}
	slices.Reverse(branch)
	return branch
}
