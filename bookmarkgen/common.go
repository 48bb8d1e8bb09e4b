package bookmarkgen

import (
	"iter"
	"maps"

	"github.com/go-json-experiment/json"

	"dogear/bookmarkgen/internal/offline"
	"dogear/ingest"
)

// Common is what many conversations of a corpus say. It holds no speaker's name, no secret and no
// code. Do not change it once it is in use. A nil Common holds nothing.
type Common struct {
	// Conversations is the size of the sample, and Windows the runs of 20 turns that were counted.
	Conversations int `json:"conversations"`
	Windows       int `json:"windows"`
	// Unspaced counts those of the windows that are mostly in a script without spaces. A term is
	// judged among the windows of its own kind, so that a minority language has common words too.
	Unspaced int `json:"unspaced_windows"`
	// Terms gives the number of windows that hold each term.
	Terms map[string]int `json:"terms"`
	// Sentences gives the number of conversations that hold each canned sentence, by its hash.
	Sentences map[uint64]int `json:"sentences"`
}

// Learn finds the terms and sentences that five or more conversations of a sample share. The order
// of the sample does not matter.
func Learn(sample []ingest.Conversation) *Common { return (*Common)(offline.Learn(sample)) }

// MarshalJSON writes the same bytes for the same counts.
func (c Common) MarshalJSON() ([]byte, error) {
	type fields Common
	return json.Marshal(fields(c), json.Deterministic(true))
}

// Canned yields, in order, the start and end in bytes of each sentence of a turn that many
// conversations hold word for word, such as a macro or a bot's greeting. It is safe for concurrent
// use. Mind that customers too repeat each other: "Where is my order?"
func (c *Common) Canned(turn string) iter.Seq2[int, int] { return (*offline.Common)(c).Canned(turn) }

// Without returns a copy that lacks the words and sentences of the forgotten turns. It spares those
// in staying, which may be nil: what is common in the conversations that stay is nobody's own.
func (c *Common) Without(forgotten []ingest.Turn, staying *Common) *Common {
	if c == nil {
		return nil
	}
	gone, left := offline.NewTraces(forgotten, (*offline.Common)(staying)), *c
	left.Terms, left.Sentences = maps.Clone(c.Terms), maps.Clone(c.Sentences)
	maps.DeleteFunc(left.Terms, func(stem string, _ int) bool { return gone.HasStem(stem) })
	maps.DeleteFunc(left.Sentences, func(hash uint64, _ int) bool { return gone.HasSentence(hash) })
	return &left
}
