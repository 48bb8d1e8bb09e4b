package update

import (
	"dogear/bookmarkgen"
	"dogear/export"
	"dogear/ingest"
)

// Common is what an archive has learnt to be common in its corpus.
type Common struct {
	// Full is set once it comes from a whole sample. Until then, updates learn it again.
	Full  bool                `json:"full"`
	Words *bookmarkgen.Common `json:"common"`
}

// CommonOf returns the zero value if the archive has learnt nothing.
func CommonOf(v *export.View) (Common, error) { return export.ReadNote[Common](v, export.CommonNote) }

// Labelling gives the options that an archive labels with.
func Labelling(v *export.View) (bookmarkgen.Options, error) {
	common, err := CommonOf(v)
	o := v.Manifest.Options
	return bookmarkgen.Options{Strategy: o.Strategy, Tokens: o.BookmarkTokens, Common: common.Words}, err
}

type erasedWords struct{ turns []ingest.Turn }

func (e *erasedWords) add(turns []ingest.Turn) { e.turns = append(e.turns, turns...) }

func (e *Editor) unlearn(change *export.Change, drop []export.Stored) error { return nil } // TODO
