// Package source says what each product's export means. A named source is recognised by fields that
// only it has, and is read by its own schema. Anything else goes to the generic reader, which knows
// the usual names and shapes and refuses what it is not sure of. Either way, every message of a
// record is kept or counted by reason, or the record has a Problem.
package source

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"dogear/ingest/internal/fields"
	"dogear/ingest/internal/timeparse"
	"dogear/ingest/internal/value"
)

// sources is the table of named sources. Of two that recognise a record, the first reads it.
var sources = []source{
	dogearPages,
	zendesk,
	intercom,
	freshdesk,
	helpScout,
	chatwoot,
	front,
	hubSpot,
	salesforce,
	amazonConnect,
	liveChat,
	drift,
	tawk,
	requestTracker,
	rasa,
	chatGPT,
	claudeAI,
	claudeCode,
	codex,
	responses,
	langfuse,
	langSmith,
	slack,
	discord,
	mattermost,
	rocketChat,
	telegram,
	whatsApp,
	messenger,
	loCoMo,
	longMemEval,
}

// source is one product, and the forms that its records take.
type source struct {
	name  string
	forms []form
}

// Generic is the Options.Source that reads every record by its field names.
const Generic = "generic"

// Names lists the values of Options.Source.
func Names() (names []string) {
	for _, s := range sources {
		names = append(names, s.name)
	}
	return append(names, Generic)
}

// Roles lists the keys of Options.Fields.
func Roles() []string {
	return []string{"id", "messages", "speaker", "text", "time", "message-id", "title"}
}

// The paths that name no field.
const (
	// WholeFile, as the id, says that each file of messages is one conversation.
	WholeFile = "@file"
	// ReplyChains, as the id, says that a message belongs to the conversation of the one it replies to.
	ReplyChains = "@replies"
	// Owner, for Record.Field, is the field in which a named source has the customer.
	Owner = "@owner"
)

// Clock reads times as --time-format and --timezone say.
type Clock = timeparse.Clock

// Options are those of ingest.Options that concern what a record means.
type Options struct {
	Source string
	Fields map[string]string
	// Selected lists the paths that will be asked of Record.Field.
	Selected        []string
	Clock           Clock
	Private, System bool
	// Grouped gives a ticket's own time to its first turn if the turns have none, as tickets are put in order by time.
	Grouped bool
}

// Rules is Options, checked and ready for use by many goroutines.
type Rules struct {
	options Options
	paths   fields.Paths
	forms   []form
	// marks holds the alternatives of all forms' marks by their first field, whose folded name markers numbers from 2.
	marks   [][]mark
	markers map[string]uint16
}

type mark struct {
	form  int
	tests []string
}

// Compile reports a mistake of usage.
func Compile(o Options) (*Rules, error) {
	r := &Rules{options: o, marks: make([][]mark, 2), markers: map[string]uint16{}}
	if o.Source != "" && !slices.Contains(Names(), o.Source) {
		return nil, fmt.Errorf("there is no --source %q; choose from %s", o.Source, strings.Join(Names(), ", "))
	}
	for _, role := range slices.Sorted(maps.Keys(o.Fields)) {
		if err := r.addPath(role, value.CleanPath(o.Fields[role])); err != nil {
			return nil, err
		}
	}
	for _, s := range sources {
		// A user who names the list of messages reads it by field names.
		if s.name == o.Source || o.Source == "" && o.Fields["messages"] == "" {
			r.addSource(s)
		}
	}
	return r, nil
}

func (r *Rules) addPath(role, path string) error {
	f := fields.Field(slices.Index(Roles(), role) + 1)
	switch {
	case f == fields.None:
		return fmt.Errorf("--field has no role %q; the roles are %s", role, strings.Join(Roles(), ", "))
	case path == "":
		return fmt.Errorf("--field %s needs a path, as in --field text=message.body", role)
	case f == fields.ID && (path == WholeFile || path == ReplyChains):
		return nil
	case f > fields.Messages && f != fields.Title:
		// A message's field may be written from the top of the record.
		path = strings.TrimPrefix(path, value.CleanPath(r.options.Fields["messages"])+".")
	}
	r.paths.Named[f], r.paths.Any = path, true
	return nil
}

// addSource files each form under the first field of each of its marks, so that a record is
// tested only for the forms whose first field it has.
func (r *Rules) addSource(s source) {
	for _, f := range s.forms {
		for alternative := range strings.SplitSeq(f.marks, " or ") {
			path := alternative[:strings.IndexAny(alternative+" ", " =!")]
			step, _, _ := strings.Cut(path, ".")
			for _, folded := range slices.Compact([]string{value.Fold(step), value.Fold(path)}) {
				if r.markers[folded] == 0 {
					r.markers[folded], r.marks = uint16(len(r.marks)), append(r.marks, nil)
				}
				r.marks[r.markers[folded]] = append(r.marks[r.markers[folded]], mark{len(r.forms), strings.Split(alternative, " and ")})
			}
		}
		f.source = s.name
		r.forms = append(r.forms, f)
	}
}

// recognise gives the form that an object has, or nil. Under Options.Source, it is enough that the
// object has the form's messages or text.
func (r *Rules) recognise(v *Value) *form {
	first := len(r.forms)
	for member := range v.Children() {
		if member.Name.Forms == 0 {
			member.Name.Forms = max(r.markers[member.Name.Folded], 1)
		}
		for _, m := range r.marks[member.Name.Forms] {
			if m.form < first && !slices.ContainsFunc(m.tests, func(test string) bool { return !passes(v, test, false) }) {
				first = m.form
			}
		}
	}
	if first < len(r.forms) {
		return &r.forms[first]
	}
	for i := 0; r.options.Source != "" && i < len(r.forms); i++ {
		if f := &r.forms[i]; f.messages != "" && v.Get(f.messages).Unpack().IsContainer() || f.messages == "" && v.Get(f.layout.text+"|"+f.layout.html) != nil {
			return f
		}
	}
	return nil
}

// Header judges a row of a table as its header. It counts the kinds of field that the row names, and
// the columns up to the last that is read.
func (r *Rules) Header(columns *Value) (kinds, needed int, hasText bool) {
	var seen []fields.Field
	position := 0
	for column := range columns.Children() {
		f := fields.Of(column)
		at := r.indexOfPath(column)
		if at > 0 && at <= int(fields.Title) {
			f = fields.Field(at)
		}
		if position++; f != fields.None || at > 0 {
			needed = position
		}
		if f != fields.None && !slices.Contains(seen, f) {
			seen = append(seen, f)
		}
	}
	hasText = slices.ContainsFunc(seen, func(f fields.Field) bool { return f == fields.Text || f == fields.Messages || f == fields.Response }) &&
		(len(seen) > 1 || position == 1 || r.paths.Any || seen[0] == fields.Messages)
	return len(seen), needed, hasText || r.recognise(columns) != nil
}

// indexOfPath gives the first of the named, and then the selected, paths that starts at a column, or -1.
func (r *Rules) indexOfPath(column *Value) int {
	return slices.IndexFunc(append(r.paths.Named[:], r.options.Selected...), func(path string) bool {
		step, _, _ := strings.Cut(path, ".")
		return path != "" && (step == column.Name.Text || column.Name.Is(step) || column.Name.Is(path))
	})
}

// Spares reports whether a table can be read without a column, going by a row that has been read.
func (r *Rules) Spares(column *Value) bool {
	// The generic reader may look at these in one row and not in another.
	const lookedUp = "description context requester reporter post submission chosen audio to recipient"
	named := fields.Of(column) != fields.None || fields.LooksLikeID(column) || value.In(lookedUp, column.Name.Folded) ||
		r.markers[column.Name.Folded] != 0 || r.indexOfPath(column) >= 0
	if named || column.Used || isPartlyUsed(column) || !column.IsPacked() && fields.IsProse(column.Text) {
		return false
	}
	// In a later row, a type inside the column may say "note".
	typed := slices.ContainsFunc(column.Paths("", 1), func(name string) bool { return strings.HasSuffix(value.Fold(name), "type") })
	return !typed && (&finder{r, r.paths}).shapeOf(column.Unpack(), 1) == noChat
}
