package synth

import (
	"cmp"
	"io"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"dogear/ingest"
)

// record is a conversation in the shape of a chat completion request, which ingest reads back.
type record struct {
	ID       string    `json:"id"`
	Messages []message `json:"messages"`
}

type message struct {
	ID      string      `json:"id,omitempty"`
	Role    string      `json:"role"`
	Content string      `json:"content"`
	Time    ingest.Time `json:"timestamp,omitzero"`
}

// WriteConversations writes one JSON line a conversation.
func (c Corpus) WriteConversations(w io.Writer) error {
	enc := jsontext.NewEncoder(w)
	for _, conversation := range c.Conversations {
		line := record{ID: conversation.ID}
		for _, turn := range conversation.Turns {
			line.Messages = append(line.Messages, message{ID: turn.ID, Role: speaker(turn), Content: turn.Text, Time: turn.Time})
		}
		if err := json.MarshalEncode(enc, line); err != nil {
			return err
		}
	}
	return nil
}

// speaker renames a kept turn that would be left out as a system prompt on reading, since the
// evidence would then no longer be where the probes say.
func speaker(turn ingest.Turn) string {
	if name := strings.ToLower(turn.Speaker); name == "system" || name == "developer" {
		return ingest.Assistant.String()
	}
	return cmp.Or(turn.Speaker, turn.Role.String())
}

// WriteProbes writes one JSON line a probe.
func (c Corpus) WriteProbes(w io.Writer) error {
	enc := jsontext.NewEncoder(w)
	for _, p := range c.Probes {
		if err := json.MarshalEncode(enc, p); err != nil {
			return err
		}
	}
	return nil
}
