package ingest

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"

	"dogear/ingest/internal/container"
	"dogear/ingest/internal/timeparse"
	"dogear/ingest/source"
)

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
	// The rows of a ticket all follow the latest one that has the field.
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
func FieldRoles() []string { return source.Roles() }

// Sources lists the values of Options.Source.
func Sources() []string { return source.Names() }

// Validate reports a mistake of usage.
func (o Options) Validate() error {
	_, err := o.compile()
	return err
}

// rules is Options, checked and ready for use.
type rules struct {
	Options
	sources  *source.Rules
	selected []selector
	files    container.Options
}

func (o Options) compile() (r *rules, err error) {
	r = &rules{Options: o}
	r.files = container.Options{Stdin: o.Stdin, Scratch: o.Scratch, Exclude: o.Exclude}
	if r.files.Clock, err = timeparse.New(o.TimeFormat, o.Timezone); err != nil {
		return nil, err
	}
	if r.files.Encoding, err = encodingNamed(o.Encoding); err != nil {
		return nil, err
	}
	if r.selected, err = o.selectors(); err != nil {
		return nil, err
	}
	meaning := source.Options{Source: o.Source, Fields: o.Fields, Clock: r.files.Clock, Private: o.Private, System: o.System, Grouped: o.GroupBy != ""}
	for _, s := range r.selected {
		meaning.Selected = append(meaning.Selected, s.path)
	}
	r.sources, err = source.Compile(meaning)
	r.files.Guide = r.sources
	return r, cmp.Or(err, o.Shard.validate())
}

func encodingNamed(name string) (encoding.Encoding, error) {
	named, err := htmlindex.Get(cmp.Or(name, "utf-8"))
	if err != nil {
		named, err = htmlindex.Get(strings.ReplaceAll(name, "-", ""))
	}
	if err != nil {
		return nil, fmt.Errorf("--encoding %q is not known; try one such as windows-1252, utf-16le, shift_jis or gbk", name)
	}
	return named, nil
}
