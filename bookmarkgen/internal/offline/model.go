package offline

import (
	_ "embed"
	"sync"

	"github.com/go-json-experiment/json"
)

// Unit is the weight that multiplies the odds of a word by e. Weights and scores are integers, so
// every processor gives the same bookmarks.
const Unit = 100

// Weights is bookmarkgen.Weights, where its fields are described.
type Weights struct {
	Format   int                `json:"format"`
	Features map[string][]int16 `json:"features"`
	Words    map[string][]int16 `json:"words"`
}

// The places in which a word has a weight.
const (
	asItself  = iota
	asBefore  // the word before the one that is scored
	asAfter   // the word after it
	asContext // any word of its sentence
	asOpener  // the first word of a phrase that grew from a later one
	asInside  // the middle word of a phrase
	asCloser  // the last word of a phrase that grew from an earlier one
	places
)

// known is what a Model has for one word.
type known struct {
	weights [places]int16
	kind    kind
}

// Model is weights made ready for look-up. It never changes.
type Model struct {
	features [families][256]int16
	words    map[string]known // by keyOf
}

//go:embed weights.json
var builtIn []byte

// BuiltIn gives the weights that were learned from bookmarkgen/learn/lessons. Do not change them.
var BuiltIn = sync.OnceValue(func() *Weights {
	var w Weights
	if err := json.Unmarshal(builtIn, &w); err != nil {
		panic(err) // the file is embedded, so any test finds this
	}
	return &w
})

// BuiltInModel is NewModel of the built-in weights alone.
var BuiltInModel = sync.OnceValue(func() *Model { return NewModel(BuiltIn()) })

// NewModel adds up weights. It passes over those of features that it does not know.
func NewModel(parts ...*Weights) *Model {
	m := &Model{words: map[string]known{}}
	for key, k := range kinds() {
		m.words[key] = known{kind: k}
	}
	for _, part := range parts {
		for family, name := range familyNames {
			addTo(m.features[family][:], part.Features[name])
		}
		for key, weights := range part.Words {
			sum := m.words[key]
			addTo(sum.weights[:], weights)
			m.words[key] = sum
		}
	}
	return m
}

// limit bounds a weight and a score, so that neither overflows.
const limit = 100 * Unit

func bounded(n int32) int16 { return int16(max(-limit, min(n, limit))) }

func addTo(sums, weights []int16) {
	for i, weight := range weights[:min(len(weights), len(sums))] {
		sums[i] = bounded(int32(sums[i]) + int32(weight))
	}
}

// sum adds the weights of one value from each family, starting at first.
func (m *Model) sum(first int, values []uint8) (sum int32) {
	tables := m.features[first:][:len(values)]
	for i, value := range values {
		sum += int32(tables[i][value])
	}
	return sum
}
