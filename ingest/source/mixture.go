package source

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"dogear/ingest/internal/fields"
	"dogear/ingest/internal/value"
)

// Mixture gathers signs that messages which name no conversation are those of several.
type Mixture struct {
	// speakers holds, for each field that looks like an id, the first speaker seen with each value.
	speakers map[string]map[string]string
	// shared holds the fields of which one value has two speakers, so that it is not a speaker's own id.
	// repeated holds those of which one value stands twice, so that it is not a message's own id.
	shared, repeated map[string]bool
	// own holds the messages' own ids. A parent that is one of them is a message, not a ticket.
	own   map[string]bool
	count int
}

// HasSigns reports whether more messages might show a mixture.
func (x *Mixture) HasSigns() bool { return x.count > 0 }

// Add takes in a message.
func (x *Mixture) Add(message *Value) {
	var s fields.Set
	s.Gather(message, &fields.Paths{})
	if x.own == nil {
		x.speakers, x.shared, x.repeated, x.own = map[string]map[string]string{}, map[string]bool{}, map[string]bool{}, map[string]bool{}
	}
	x.own[cmp.Or(s.At[fields.MessageID], s.At[fields.OwnID]).Label()] = true
	speaker, side := s.Who(nil)
	ids := appendIDs(nil, message, "")
	if ids == nil || roleOf(side) == Tool { // A tool has the ids of the run that called it.
		return
	}
	x.count++
	speaker += roleOf(side).String() // A log may put the user's name on the bot's answers.
	for _, id := range ids {
		if x.speakers[id.path] == nil {
			x.speakers[id.path] = map[string]string{}
		}
		first, seen := x.speakers[id.path][id.text]
		x.speakers[id.path][id.text] = cmp.Or(first, speaker)
		x.shared[id.path] = x.shared[id.path] || seen && (first != speaker || speaker == "")
		x.repeated[id.path] = x.repeated[id.path] || seen && roleOf(side) != Assistant // A run may give several answers.
	}
}

type idField struct{ path, text string }

// between stands for the path of the two addresses between which a message went.
const between = "sender and recipient"

// appendIDs looks also into metadata, and into an object such as "space" for its id or name.
func appendIDs(ids []idField, holder *Value, prefix string) []idField {
	for member := range holder.Children() {
		switch f := fields.Of(member); {
		case member.Blank(), prefix == "" && (f == fields.OwnID || f == fields.MessageID):
		case member.Name.Folded == "to" || member.Name.Folded == "recipient":
			// Programs that pass messages among themselves go by names, not addresses.
			to, from := cmp.Or(member.Get("id"), member).Label(), holder.Get("from.id|sender.id|from|sender").Label()
			if from != "" && (strings.ContainsAny(to, "+@") || member.Get("id") != nil) {
				ids = append(ids, idField{between, min(to, from) + " " + max(to, from)})
			}
		case member.Is(value.Object) && prefix == "" && (f == fields.Metadata || fields.LooksLikeID(member)):
			ids = appendIDs(ids, member, member.Name.Shown()+".")
		case fields.LooksLikeID(member) || prefix != "" && member.Name.Folded == "name" && fields.Of(holder) != fields.Metadata:
			ids = append(ids, idField{prefix + member.Name.Shown(), member.Label()})
		}
	}
	return ids
}

// Doubt gives the reason not to read the messages as one conversation, if there is one. remedy is the flag that says they are.
func (x *Mixture) Doubt(remedy string) *Problem {
	for _, path := range slices.Sorted(maps.Keys(x.speakers)) {
		speakers := len(slices.Compact(slices.Sorted(maps.Values(x.speakers[path]))))
		switch values, name := len(x.speakers[path]), value.Fold(path); {
		case values < 2, strings.Contains(name, "parent") && x.links(path):
		case path == between:
			return Mixed(path, "PATH", remedy)
		case x.shared[path], x.repeated[path] && speakers < values, dividingField.MatchString(name),
			value.In("email phone", name) && values*4 >= x.count*3: // In a contact form's table, hardly anyone writes twice.
			return Mixed(path, path, remedy)
		}
	}
	return nil
}

func (x *Mixture) links(path string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(x.speakers[path])), func(id string) bool { return x.own[id] })
}

// dividingField matches the folded names that tell customers or places apart, whoever speaks.
var dividingField = regexp.MustCompile(`^(customer|contact|visitor|requester|wa|issue|ticket|conversation|chat|channel|room|stream|space)(id|email|phone|url)$`)

// Mixed is the problem of messages that sign may tell apart, as it would with --field id=path.
func Mixed(sign, path, remedy string) *Problem {
	return value.Problemf(value.NoID, "going by %s, the messages may be those of several conversations; try --field id=%s, or %s if they are one", sign, unspaced(path), remedy)
}

// unspaced respells a name so that a shell takes it as one word.
func unspaced(name string) string { return strings.ReplaceAll(name, " ", "_") }

// checkMixture refuses a list whose messages seem to be those of several conversations. If the record
// has an id, which may be that of an export, it takes their own ids for a conversation to show that.
func (c *collector) checkMixture(list *Value) {
	if c.ID == "" && slices.ContainsFunc(c.Texts, func(message *Value) bool { return appendIDs(nil, message, "") != nil }) {
		var x Mixture
		for _, message := range c.Texts {
			x.Add(message)
		}
		c.fail(x.Doubt("--field id=" + WholeFile))
	} else if id := list.First().Get("conversation_id|ticket_id"); c.ID != "" && id != nil && slices.ContainsFunc(c.Texts, func(message *Value) bool {
		return cmp.Or(message.Get(id.Name.Text), id).Label() != id.Label()
	}) {
		c.fail(Mixed(id.Name.Text, id.Name.Text, "--field messages="+list.Name.Shown()))
	}
}
