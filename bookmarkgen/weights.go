package bookmarkgen

import (
	"errors"
	"fmt"
	"maps"

	"github.com/go-json-experiment/json"

	"dogear/bookmarkgen/internal/offline"
	"dogear/ingest"
)

// WeightsFormat changes whenever the weights of one version would mislead another.
const WeightsFormat = 1

// Weights are added to the built-in weights of the strategy "distinct". Package learn makes them.
// A weight is in hundredths of a natural logarithm of odds. Do not change them once they are in use.
type Weights struct {
	Format int `json:"format"`
	// Features has, for each way of sorting sentences and words into kinds, the weight of each kind.
	Features map[string][]int16 `json:"features"`
	// Words has up to seven weights for the first six letters of a stem: as the word that is scored, as the word before it, as
	// the word after it, anywhere in its sentence, and at the start, middle and end of its phrase.
	Words map[string][]int16 `json:"words"`
}

// ParseWeights reads what Weights.MarshalJSON wrote.
func ParseWeights(data []byte) (*Weights, error) {
	var w Weights
	switch err := json.Unmarshal(data, &w); {
	case err != nil:
		return nil, fmt.Errorf("not a file that dogear learn wrote: %w", err)
	case w.Format == 0 || w.Features == nil:
		return nil, errors.New("not a file that dogear learn wrote: it has no format or no features")
	case w.Format != WeightsFormat:
		return nil, fmt.Errorf("these weights have format %d, and this version reads %d; run dogear learn again", w.Format, WeightsFormat)
	}
	return &w, nil
}

// MarshalJSON writes the same bytes for the same weights.
func (w Weights) MarshalJSON() ([]byte, error) {
	type fields Weights
	return json.Marshal(fields(w), json.Deterministic(true))
}

// Without returns a copy that lacks the words of the forgotten turns. It spares those in staying,
// as Common.Without does.
func (w *Weights) Without(forgotten []ingest.Turn, staying *Common) *Weights {
	if w == nil {
		return nil
	}
	gone, left := offline.NewTraces(forgotten, (*offline.Common)(staying)), *w
	left.Words = maps.Clone(w.Words)
	maps.DeleteFunc(left.Words, func(key string, _ []int16) bool { return gone.HasKey(key) })
	return &left
}

func (w *Weights) model() *offline.Model {
	if w == nil {
		return offline.BuiltInModel()
	}
	return offline.NewModel(offline.BuiltIn(), (*offline.Weights)(w))
}
