package forget

import (
	"bytes"
	"io"
	"slices"

	"dogear/export"
	"dogear/internal/update"
)

// scrubOrigins keeps the names of only those input files that still have a conversation in the
// archive and are not named after a forgotten one.
func (p *plan) scrubOrigins(editor *update.Editor, state *update.State, change *export.Change) error {
	if len(state.Origins) == 0 {
		return nil
	}
	kept := map[string]bool{}
	for _, batch := range state.Batches() {
		for _, s := range batch {
			if file := state.Origins.Place(s.Provenance().Origin).File; !kept[file] {
				_, goes := p.emptied.Load(s.Key())
				kept[file] = !goes
			}
		}
	}
	names := p.allNames()
	files := slices.DeleteFunc(state.Origins.Files(), func(file string) bool { return !kept[file] || update.Scrub(file, names) != file })
	return export.SetNote(editor.Writer, change, export.OriginsNote, files)
}

func (p *plan) allNames() []string {
	names := slices.Clone(p.names)
	for _, removal := range p.report.Removed {
		if _, goes := p.emptied.Load(export.KeyOf(removal.ConversationID)); goes {
			names = append(names, removal.ConversationID)
		}
	}
	return names
}

// scrubRejects takes the ids out of the paths that the rejects note names.
func (p *plan) scrubRejects(editor *update.Editor, state *update.State, change *export.Change) error {
	path := state.Manifest.Notes[export.RejectsNote]
	if path == "" {
		return nil
	}
	data, err := state.Manifest.File(path).Read(state.Dir)
	if err != nil {
		return err
	}
	staged, err := editor.StageNoteFrom(export.RejectsNote, func(out io.Writer) error {
		return update.CopyRejects(out, bytes.NewReader(data), p.allNames())
	})
	change.PutNote(export.RejectsNote, staged)
	return err
}
