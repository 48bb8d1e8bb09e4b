package export

import (
	"bytes"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
)

// scrubOrigins keeps the names of only those input files that still have a conversation in the
// archive and are not named after a forgotten one.
func (f *forgetting) scrubOrigins(w *Writer, change *Change) error {
	origins, err := f.view.Origins()
	if err != nil || len(origins) == 0 {
		return err
	}
	gone := map[Key]bool{}
	for id, left := range f.remains {
		gone[KeyOf(id)] = left == nil
	}
	kept := Origins{}
	for _, p := range f.view.parts {
		cards, _ := p.cards() // read by OpenView
		for _, c := range cards {
			if c.kind == conversationCard && origins[c.source] != "" && !gone[c.key] {
				kept[c.source] = origins[c.source]
			}
		}
	}
	files := slices.DeleteFunc(kept.Files(), func(file string) bool { return f.scrub(file) != file })
	return SetNote(w, change, OriginsNote, files)
}

// scrubRejects takes the ids out of the paths that the rejects note names.
func (f *forgetting) scrubRejects(w *Writer, change *Change) error {
	path := f.view.Manifest.Notes[RejectsNote]
	if path == "" {
		return nil
	}
	data, err := f.view.Manifest.file(path).read(w.dir)
	if err != nil {
		return err
	}
	staged, err := w.StageNoteFrom(RejectsNote, func(out io.Writer) error {
		for raw := range bytes.Lines(data) {
			var line RejectLine
			if err := json.Unmarshal(raw, &line); err != nil {
				return err
			}
			line.File, line.Detail = f.scrub(line.File), f.scrub(line.Detail)
			if err := line.Write(out); err != nil {
				return err
			}
		}
		return nil
	})
	change.PutNote(RejectsNote, staged)
	return err
}

// scrub replaces the forgotten ids in s. A short id counts only where it is a word of its own.
func (f *forgetting) scrub(s string) string {
	const shortID, mark = 5, "[forgotten]"
	for _, id := range f.names {
		if id == "" || !strings.Contains(s, id) {
			continue
		}
		pieces := strings.Split(s, id)
		s = pieces[0]
		for _, rest := range pieces[1:] {
			before, _ := utf8.DecodeLastRuneInString(s)
			after, _ := utf8.DecodeRuneInString(rest)
			if len(id) <= shortID && (inWord(before) || inWord(after)) {
				s += id + rest
			} else {
				s += mark + rest
			}
		}
	}
	return s
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
