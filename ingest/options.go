package ingest

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
)

// The limits on one record. They are far above real use, and keep memory bounded on any input.
const (
	maxRecordBytes  = 256 << 20
	maxRecordValues = 16 << 20
	maxDepth        = 200
)

// wholeFile, as the path of the id, says that each file of messages is one conversation.
const wholeFile = "@file"

// Options says how to read the input. The zero value detects everything.
type Options struct {
	// Fields maps a role (see FieldRoles) to the dotted path that holds it.
	Fields map[string]string
	// Source names the product that wrote the files, instead of detecting it.
	Source string
	// GroupBy lists, with commas, the dotted paths of the fields whose values make Record.Owner.
	GroupBy string
	// Keep lists the dotted paths of the fields that make Record.Attributes.
	Keep []string
	// Where lists conditions FIELD=VALUE. A record is read if each field has one of its values.
	// A row that lacks the field follows the other rows of its ticket.
	Where []string
	// Stored, if set, reports whether an earlier run kept a ticket. It decides for the rows of a ticket
	// that has a field of Where nowhere in this input. It is called from many goroutines.
	Stored func(ticket string) bool
	// Encoding applies to text files without a byte-order mark.
	Encoding string
	// TimeFormat is day-first, month-first, or a pattern such as %d/%m/%Y or DD/MM/YYYY.
	TimeFormat string
	// Timezone applies to times that name no zone.
	Timezone string
	// Private keeps internal notes, and System keeps system prompts.
	Private, System bool
	Shard           Shard
	// Stdin is read for the input "-".
	Stdin io.Reader
	// Scratch gives a folder, which the caller removes, for copies of input that cannot be read twice.
	// When it is nil the system's temporary folder is used.
	Scratch func() (string, error)
	// Exclude is a folder that is never read while walking: the archive being written.
	Exclude string
}

// FieldRoles lists the keys of Options.Fields.
func FieldRoles() []string {
	return []string{"id", "messages", "speaker", "text", "time", "message-id", "title"}
}

// mappedFields holds the field for each of FieldRoles.
var mappedFields = [...]field{fieldID, fieldMessages, fieldSpeaker, fieldText, fieldTime, fieldMessageID, fieldTitle}

// Validate reports a mistake of usage.
func (o Options) Validate() error {
	_, err := o.compile()
	return err
}

// rules is Options, checked and ready for use.
type rules struct {
	Options
	paths    [len(mappedFields)]fieldPath
	mapped   bool
	fileIsID bool
	selected []selector
	encoding encoding.Encoding // nil for UTF-8
	clock    clock
}

func (o Options) compile() (*rules, error) {
	r := &rules{Options: o, fileIsID: o.Fields["id"] == wholeFile}
	if err := r.compileFields(); err != nil {
		return nil, err
	}
	if err := o.Shard.validate(); err != nil {
		return nil, err
	}
	var err error
	if r.selected, err = o.selectors(); err != nil {
		return nil, err
	}
	if r.encoding, err = encodingNamed(o.Encoding); err != nil {
		return nil, err
	}
	r.clock, err = newClock(o.TimeFormat, o.Timezone)
	return r, err
}

func (r *rules) compileFields() error {
	for _, role := range slices.Sorted(maps.Keys(r.Fields)) {
		i, path := slices.Index(FieldRoles(), role), r.Fields[role]
		switch {
		case i < 0:
			return fmt.Errorf("--field has no role %q; the roles are %s", role, strings.Join(FieldRoles(), ", "))
		case len(parsePath(path)) == 0:
			return fmt.Errorf("--field %s needs a path, as in --field text=message.body", role)
		case role == "id" && r.fileIsID:
			continue
		case role != "id" && role != "title" && role != "messages" && r.Fields["messages"] != "":
			// A message's field may be written from the top of the record.
			path = strings.TrimPrefix(strings.ReplaceAll(path, "[]", ""), r.Fields["messages"]+".")
		}
		r.paths[i], r.mapped = parsePath(path), true
	}
	return nil
}

// pathOf gives the path that the user named for f, or nil.
func (r *rules) pathOf(f field) fieldPath {
	return r.paths[slices.Index(mappedFields[:], f)]
}

func encodingNamed(name string) (encoding.Encoding, error) {
	if name == "" {
		return nil, nil
	}
	named, err := htmlindex.Get(name)
	if err != nil {
		named, err = htmlindex.Get(strings.ReplaceAll(name, "-", ""))
	}
	if err != nil {
		return nil, fmt.Errorf("--encoding %q is not known; try one such as windows-1252, utf-16le, shift_jis or gbk", name)
	}
	if named == unicode.UTF8 {
		return nil, nil
	}
	return named, nil
}
