package source

import (
	"cmp"
	"strings"

	"dogear/ingest/internal/fields"
	"dogear/ingest/internal/value"
)

// Reader finds the records in the values of one file. It is for one goroutine.
type Reader struct {
	c    collector
	emit func(*Record)
}

// NewReader makes a Reader that passes each record to emit.
func (r *Rules) NewReader(file File, emit func(*Record)) *Reader {
	return &Reader{collector{finder: finder{r, r.paths}, file: file, authors: map[string]Message{}}, emit}
}

// Unmatched gives a role whose path in Options.Fields no value has had so far, or "".
// A title does not count, as many tickets have none.
func (r *Reader) Unmatched() string {
	for f := fields.ID; f < fields.Title; f++ {
		if r.c.paths.Named[f] != "" && !r.c.paths.Found[f] {
			return Roles()[f-1]
		}
	}
	return ""
}

// scope is what a record inherits from the values around it.
type scope struct {
	// id names the conversation unless the record has an id of its own.
	id    string
	outer []*Value
	depth int
}

func (s scope) inside(holder *Value) scope {
	return scope{outer: append([]*Value{holder}, s.outer...), depth: s.depth + 1}
}

// Read reads every record in a line, row or element of the file.
func (r *Reader) Read(v *Value) { r.readValue(v, scope{}) }

// ReadMember reads a member of a wrapper that was too large to hold. If the wrapper is keyed, the
// member's name is its id. Otherwise it counts only if it holds chat.
func (r *Reader) ReadMember(member *Value, keyed bool) {
	switch {
	case !member.IsContainer():
	case keyed:
		r.readKeyed(member, scope{depth: 1})
	case !fields.IsAside(member) && r.c.shapeOf(member, 0) >= messageList:
		r.readValue(member, scope{depth: 1})
	default:
		r.record(member, scope{}, func() { r.c.Count(otherData, 1) })
	}
}

func (r *Reader) readKeyed(member *Value, in scope) {
	if in.id = member.Name.Text; member.IsContainer() && !fields.IsAside(member) {
		r.readValue(member, in)
	}
}

// record emits the one record that read fills.
func (r *Reader) record(v *Value, in scope, read func()) {
	c := &r.c
	c.Record = Record{Value: v, outer: in.outer, Listed: in.depth > 0, Messages: c.Messages[:0], Notes: c.Notes[:0], Texts: c.Texts[:0], Skips: c.Skips[:0]}
	if read(); c.ID == "" && (c.Kind == Whole || c.Kind == Exchange) {
		c.ID = in.id
	}
	if named := c.options.Source; named != "" && named != Generic && c.Source == "" && len(c.Texts) > 0 {
		c.Problem = value.Problemf(value.UnknownShape, "this is no record of %s (%s); leave --source out", named, v.Outline())
	}
	r.emit(&c.Record)
}

func (r *Reader) readValue(v *Value, in scope) {
	if v = byRow(v.Unpack()); v.Is(value.Object) && !v.Blank() {
		r.readObject(v, in)
		return
	}
	found := r.c.shapeOf(v, min(in.depth, 1))
	if found == recordList {
		r.readElements(v, in)
		return
	}
	r.record(v, in, func() {
		switch {
		case found == messageList:
			r.c.readConversation(&fields.Set{}, v)
		case v.Blank() && !v.IsString():
			r.c.Count(emptyRecord, 1)
		case v.IsContainer():
			r.c.fail(unknown(v))
		default:
			r.c.fail(value.Problemf(value.UnknownShape, "the record is a single value, not an object with fields"))
		}
	})
}

func (r *Reader) readElements(list *Value, in scope) {
	for element := range list.Children() {
		r.readValue(element, scope{outer: in.outer, depth: in.depth + 1})
	}
}

func (r *Reader) readObject(v *Value, in scope) {
	c := &r.c
	if form := c.recognise(v); form != nil {
		r.record(v, in, func() { c.readNamed(form, v) })
		return
	}
	var s fields.Set
	s.Gather(v, &c.paths)
	switch found, list := c.ownShape(&s, 0); found {
	case oneChat:
		r.record(v, in, func() { c.readConversation(&s, list) })
	case recordList:
		r.readElements(list, in.inside(v))
	case noChat:
		r.readHolder(&s, in)
	default:
		r.record(v, in, func() { c.readSingle(&s, found) })
	}
}

// readHolder reads an object whose chat, if it has any, is under names that are not known.
func (r *Reader) readHolder(s *fields.Set, in scope) {
	c := &r.c
	switch h, inner := c.survey(s, 0), in.inside(s.Of); {
	case h.shape == noChat:
		r.record(s.Of, in, func() { c.readWithoutChat(s) })
	case h.shape == chatsUnderKeys:
		for member := range s.Of.Children() {
			r.readKeyed(member, inner)
		}
	case h.shape == recordList:
		for _, member := range h.members {
			r.readValue(member, inner)
		}
	case h.lists > 0:
		r.record(s.Of, in, func() {
			if len(h.members) > 1 {
				c.fail(twoLists(h.members[0], h.members[1]))
			}
			c.readConversation(s, h.members[0])
		})
	default:
		inner.id = cmp.Or(c.idOf(s).Label(), in.id)
		r.readValue(h.members[0], inner)
	}
}

// readNamed reads a record of a named source.
func (c *collector) readNamed(f *form, v *Value) {
	clear(c.authors)
	c.Kind, c.owner, c.Title = f.kind, f.owner, v.Get(f.title).Str()
	c.identify(v.Get(f.id))
	c.take(fields.Title, v.Get(f.title))
	if c.readForm(f, v); c.paths.Named[fields.ID] != "" {
		c.identify(c.paths.Find(fields.ID, v))
	}
	if c.paths.Named[fields.Title] != "" {
		c.Title = c.paths.Find(fields.Title, v).Use().Str()
	}
	switch {
	case c.Kind != Whole && c.namesNoField():
		c.Kind, c.ID = Loose, ""
	case c.Kind == Row && c.ID == "" && f.messages != "":
		c.Kind = Whole
	case c.Kind == Row && c.ID == "" && len(c.Messages)+len(c.Notes) == 0:
		c.Kind = Nothing
	case c.Kind == Row && c.ID == "":
		c.Kind = Loose
	}
	c.Title, c.Spare = strings.TrimSpace(c.Title), false
}

func unknown(v *Value) *Problem {
	return value.Problemf(value.UnknownShape, "no messages found (%s); name them, as with --field messages=PATH --field speaker=PATH --field text=PATH", v.Outline())
}

func twoLists(a, b *Value) *Problem {
	return value.Problemf("several lists of messages", "both %s and %s hold messages; choose one, as with --field messages=%[1]s", a.Name.Shown(), b.Name.Shown())
}
