package update

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"dogear/bookmarkgen"
	"dogear/export"
	"dogear/ingest"
)

// Learnt is what an archive knows of its corpus, and labels with.
type Learnt struct {
	// Full is set once Common comes from a whole sample. Until then, updates learn it again.
	Full   bool                `json:"full"`
	Common *bookmarkgen.Common `json:"common"`
	// Weights are those of --weights, if any. They have a note of their own.
	Weights *bookmarkgen.Weights `json:"-"`
}

// LearntBy returns the zero value if the archive has learnt nothing.
func LearntBy(v *export.View) (Learnt, error) {
	learnt, err := export.ReadNote[Learnt](v, export.CommonNote)
	weights, weightsErr := export.ReadNote[*bookmarkgen.Weights](v, export.WeightsNote)
	learnt.Weights = weights
	return learnt, cmp.Or(err, weightsErr)
}

// Labelling gives the options to label with.
func (l Learnt) Labelling(o export.Options) bookmarkgen.Options {
	return bookmarkgen.Options{Strategy: o.Strategy, Tokens: o.BookmarkTokens, Common: l.Common, Weights: l.Weights}
}

// Labelling gives the options that an archive labels with.
func Labelling(v *export.View) (bookmarkgen.Options, error) {
	learnt, err := LearntBy(v)
	return learnt.Labelling(v.Manifest.Options), err
}

// Stage makes it the notes of a change.
func (l Learnt) Stage(w *export.Writer, change *export.Change) error {
	if err := export.SetNote(w, change, export.CommonNote, l); err != nil || l.Weights != nil {
		return cmp.Or(err, export.SetNote(w, change, export.WeightsNote, l.Weights))
	}
	change.PutNote(export.WeightsNote, export.StagedNote{})
	return nil
}

// erasedWords are the words and canned sentences of the turns that have been erased, once each, so
// that they take little memory however much expires.
type erasedWords struct {
	common *bookmarkgen.Common
	texts  map[string]bool
}

func (e *erasedWords) add(turns []ingest.Turn) {
	note := func(s string) {
		if !e.texts[s] {
			e.texts[strings.Clone(s)] = true
		}
	}
	for _, turn := range turns {
		for word := range strings.FieldsSeq(turn.Text) {
			note(word)
		}
		for start, end := range e.common.Canned(turn.Text) {
			note(turn.Text[start:end])
		}
	}
}

// unlearn takes the erased words out of what the archive has learnt, but for those that are common
// among the conversations that the commit leaves alone.
func (e *Editor) unlearn(change *export.Change, drop []export.Stored) error {
	if len(e.erased.texts) == 0 {
		return nil
	}
	view, err := export.OpenLazily(e.Dir)
	if err != nil {
		return err
	}
	defer view.Close()
	leaving := map[export.Key]bool{}
	for _, s := range drop {
		leaving[s.Key()] = true
	}
	sample, sampleErr := Sample(view, func(s export.Stored) bool { return leaving[s.Key()] })
	learnt, err := LearntBy(view)
	if err = cmp.Or(sampleErr, err); err != nil || learnt.Common == nil {
		return err
	}
	var erased []ingest.Turn
	for _, text := range slices.Sorted(maps.Keys(e.erased.texts)) {
		erased = append(erased, ingest.Turn{Text: text})
	}
	staying := bookmarkgen.Learn(sample)
	learnt.Common, learnt.Weights = learnt.Common.Without(erased, staying), learnt.Weights.Without(erased, staying)
	return learnt.Stage(e.Writer, change)
}
