package compare

import (
	"slices"

	"dogear/ingest"
	"dogear/internal/secret"
)

const private = secret.Secrets | secret.Contacts

// scrub copies the opening turns of a conversation, with secrets and contact details masked.
func scrub(turns []ingest.Turn) []ingest.Turn {
	turns = slices.Clone(turns)
	detector := secret.Detector{Kinds: private}
	for i := range turns {
		turns[i].Speaker, turns[i].Text = detector.MaskTurn(turns[i].Speaker, turns[i].Text)
	}
	return turns
}

// maskAfter masks texts about a conversation, and knows the secrets that its turns gave away.
func maskAfter(turns []ingest.Turn, kinds secret.Kinds) func(string) string {
	detector := &secret.Detector{Kinds: kinds}
	for _, turn := range turns {
		detector.Find(nil, turn.Text)
	}
	return detector.Mask
}

// maskForModel is maskAfter for text from the user's other files that a model will read, if any will.
func (s *comparison) maskForModel(turns []ingest.Turn) func(string) string {
	if s.Raw || !s.Answers && s.Reader != modelReader {
		return func(same string) string { return same }
	}
	return maskAfter(turns, secret.Secrets)
}
