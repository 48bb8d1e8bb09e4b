package bookmarkgen

import (
	"github.com/go-json-experiment/json"

	"dogear/bookmarkgen/internal/offline"
	"dogear/ingest"
)

// Common is what many conversations of a corpus say. It holds no speaker's name, no secret and no
// code. Do not change it once it is in use.
type Common struct {
	// Conversations is the size of the sample, and Windows the runs of turns of it that were counted.
	Conversations int `json:"conversations"`
	Windows       int `json:"windows"`
	// Unspaced counts those of the windows that are mostly in a script without spaces. A term is
	// judged among the windows of its own kind, so that a minority language has common words too.
	Unspaced int `json:"unspaced_windows"`
	// Terms gives the number of windows that hold each term.
	Terms map[string]int `json:"terms"`
}

// Learn finds what is common in a sample. The order of the sample does not matter.
func Learn(sample []ingest.Conversation) *Common { return (*Common)(offline.Learn(sample)) }

// MarshalJSON writes the same bytes for the same counts.
func (c Common) MarshalJSON() ([]byte, error) {
	type fields Common
	return json.Marshal(fields(c), json.Deterministic(true))
}
