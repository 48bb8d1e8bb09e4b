package ingest

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"dogear/ingest/internal/container"
	"dogear/ingest/source"
)

// Shape is what was detected in one file, going by its first record that has a turn.
type Shape struct {
	File string `json:"file"`
	// Container is the format, such as "JSONL (gzip)".
	Container string `json:"container"`
	// Source names the product whose export this is. It is empty if the file was read by its field names.
	Source string `json:"source,omitzero"`
	// Records says what a record is, such as "a message a row".
	Records string `json:"records"`
	// Fields gives the name of the field found for each of FieldRoles.
	Fields map[string]string `json:"fields"`
	// LeftOut lists the paths of the fields that are not read.
	LeftOut []string `json:"left_out,omitempty"`
}

// String gives the shape on one line, without LeftOut.
func (s Shape) String() string {
	var fields []string
	for _, role := range FieldRoles() {
		if name, ok := s.Fields[role]; ok {
			fields = append(fields, role+"="+name)
		}
	}
	if s.Source != "" {
		s.Container += " from " + s.Source
	}
	return strings.TrimSuffix(fmt.Sprintf("%s: %s, %s; %s", s.File, s.Container, s.Records, strings.Join(fields, " ")), "; ")
}

// Shapes gives what was detected in each file that has been parsed and holds chat.
func (in *Input) Shapes() (shapes []Shape) {
	for _, f := range in.files {
		f.describing.Lock()
		if f.shape != nil {
			shapes = append(shapes, *f.shape)
		}
		f.describing.Unlock()
	}
	return shapes
}

// describe notes the shape of a record, unless an earlier one has been seen. Line numbers order them.
func (f *file) describe(r *source.Record, line int64, from *container.Part) {
	f.describing.Lock()
	defer f.describing.Unlock()
	if f.shape != nil && f.shapeLine <= line {
		return
	}
	kinds := [...]string{source.Whole: "a conversation a record", source.Row: "a message a row", source.Loose: "a conversation a file", source.Exchange: ""}
	seen := &Shape{File: f.Path, Container: from.Format(), Source: r.Source, Records: kinds[r.Kind], Fields: r.FieldNames()}
	if r.Kind == source.Row && len(r.Messages) > 1 {
		seen.Records = "several messages a record"
	}
	maps.Copy(seen.Fields, f.input.rules.Fields)
	seen.LeftOut = slices.Clone(from.Unread[:min(len(from.Unread), 100)])
	r.LeftOut(func(path string, _ []string) {
		if len(seen.LeftOut) < 100 && !slices.Contains(seen.LeftOut, path) {
			seen.LeftOut = append(seen.LeftOut, path)
		}
	})
	f.shape, f.shapeLine = seen, line
}
