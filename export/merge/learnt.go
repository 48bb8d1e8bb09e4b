package merge

import (
	"dogear/bookmarkgen"
	"dogear/export"
	"dogear/internal/update"
)

func (g *merging) labelling() (bookmarkgen.Options, error) { return update.Labelling(g.shards[0].View) }

func (g *merging) stageLearnt(change *export.Change) error {
	if g.target.Manifest.Notes[export.CommonNote] != "" {
		return nil
	}
	common, err := update.CommonOf(g.shards[0].View)
	if err != nil {
		return err
	}
	return export.SetNote(g.editor.Writer, change, export.CommonNote, common)
}
