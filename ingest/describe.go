package ingest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Shape is what was detected in one file, going by its first record.
type Shape struct {
	File string `json:"file"`
	// Container is the format, such as "JSONL (gzip)".
	Container string `json:"container"`
	// Source names the product whose export this is. It is empty if the file was read by its field names.
	Source string `json:"source,omitzero"`
	// LeftOut lists the fields of the first record that are not read.
	LeftOut []string `json:"left_out,omitempty"`
	// Records says what a record is, such as "a message a row".
	Records string `json:"records"`
	// Fields gives the name of the field found for each of FieldRoles.
	Fields map[string]string `json:"fields"`
}

// String gives the shape on one line.
func (s Shape) String() string {
	var fields []string
	for _, role := range FieldRoles() {
		if name, ok := s.Fields[role]; ok {
			fields = append(fields, role+"="+name)
		}
	}
	return strings.TrimSuffix(fmt.Sprintf("%s: %s, %s; %s", s.File, s.Container, s.Records, strings.Join(fields, " ")), "; ")
}

// sighting is a Shape in less memory, as there is one for every file.
type sighting struct {
	line    int64
	records string
	names   [len(mappedFields)]string
}

// Shapes gives what was detected in each file that has been parsed and holds chat.
func (in *Input) Shapes() []Shape {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	var shapes []Shape
	for _, f := range in.files {
		if f.sighting == nil {
			continue
		}
		shape := Shape{File: f.name, Container: f.container, Records: f.sighting.records, Fields: map[string]string{}}
		for i, role := range FieldRoles() {
			if name := cmp.Or(in.rules.Fields[role], f.sighting.names[i]); name != "" {
				shape.Fields[role] = name
			}
		}
		shapes = append(shapes, shape)
	}
	return shapes
}

// describe notes the shape of the first record of each part; the file keeps the earliest.
func (p *parser) describe(records string, record *fields, list *node) {
	if p.described {
		return
	}
	p.described = true
	id, message := p.rowID(record), record
	if list != nil || record.at[fieldMessages] != nil || record.at[fieldTree] != nil {
		id, message = p.idField(record), new(fields)
		p.gather(message, list.at(0))
	}
	if p.scout != nil {
		p.scout.fields = cmp.Or(p.scout.fields, listFields(record.of))
		return
	}
	seen := &sighting{line: p.line, records: records}
	speaker := cmp.Or(message.at[fieldSpeaker], message.at[fieldRole], message.at[fieldPerson])
	when, messageID := cmp.Or(message.at[fieldTime], message.at[fieldDate]), cmp.Or(message.at[fieldMessageID], message.at[fieldOwnID])
	for i, n := range []*node{id, list, speaker, message.text(), when, messageID, record.at[fieldTitle]} {
		if n != nil && (i == 0 || n != id) {
			seen.names[i] = n.name.text
		}
	}
	p.file.input.mutex.Lock()
	defer p.file.input.mutex.Unlock()
	if p.file.sighting == nil || seen.line < p.file.sighting.line {
		p.file.sighting = seen
	}
}

// listFields names v's fields for a reject, with those of the objects and lists inside it.
func listFields(v *node) string {
	const most = 16
	names := appendFieldNames(nil, v, "", 3)
	if len(names) == 0 {
		return "no fields"
	}
	if len(names) > most {
		names = append(names[:most], "...")
	}
	return "fields: " + strings.Join(names, ", ")
}

func appendFieldNames(names []string, v *node, prefix string, depth int) []string {
	for v.is(kindArray) {
		v = v.at(0)
	}
	var deeper []string
	for c := range v.children() {
		path := prefix + c.name.shown()
		if len(names) > 64 || slices.Contains(names, path) {
			continue
		}
		if names = append(names, path); depth > 1 {
			deeper = appendFieldNames(deeper, c, path+".", depth-1)
		}
	}
	return append(names, deeper...)
}
