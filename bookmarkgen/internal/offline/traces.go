package offline

import (
	"slices"

	"dogear/ingest"
	"dogear/internal/text"
)

// Traces are the stems and sentences that some turns could have left in Common or in Weights.
type Traces struct {
	lex       *text.Lexicon
	stems     map[string]bool
	keys      map[string]bool
	sentences map[uint64]bool
	spared    Common
}

// NewTraces reads the turns. What spared holds, if it is not nil, is no trace of them.
func NewTraces(turns []ingest.Turn, spared *Common) *Traces {
	t := &Traces{lex: text.NewLexicon(), stems: map[string]bool{}, keys: map[string]bool{}, sentences: map[uint64]bool{}}
	if spared != nil {
		t.spared = *spared
	}
	for _, turn := range turns {
		for _, stem := range t.stemsOf(turn.Speaker + "\n" + turn.Text) {
			t.stems[stem], t.keys[keyOf(stem)] = true, t.keys[keyOf(stem)] || t.spared.Terms[stem] == 0
		}
		for start, end := range text.Sentences(turn.Text) {
			t.sentences[hashSentence(turn.Text[start:end])] = true
		}
	}
	return t
}

// stemsOf leaves out function words and fillers, which tell nothing of anyone.
func (t *Traces) stemsOf(s string) (stems []string) {
	for _, w := range t.lex.Scan(nil, s) {
		if w.HasTerm() && !w.Shape.Has(skipped) {
			stems = append(stems, t.lex.TermText(w.Term))
		}
	}
	return stems
}

// HasStem also knows a stem as an earlier version wrote it, with its accents or its particle.
func (t *Traces) HasStem(stem string) bool {
	forms := append(t.stemsOf(stem), stem)
	return slices.ContainsFunc(forms, func(form string) bool { return t.stems[form] && t.spared.Terms[form] == 0 })
}

// HasKey takes a key of Weights.Words.
func (t *Traces) HasKey(key string) bool { return t.keys[key] }

// HasSentence takes a key of Common.Sentences.
func (t *Traces) HasSentence(hash uint64) bool {
	return t.sentences[hash] && t.spared.Sentences[hash] == 0
}
