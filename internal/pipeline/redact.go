package pipeline

import (
	"dogear/ingest"
	"dogear/internal/text"
)

const redacted = text.Secrets | text.Contacts

// redact masks the turns of one conversation in place.
func redact(turns []ingest.Turn) { redactWith(&text.Detector{Kinds: redacted}, turns) }

func redactWith(detector *text.Detector, turns []ingest.Turn) {
	for i := range turns {
		names := text.Detector{Kinds: redacted}
		turns[i].Speaker, turns[i].Text = names.Mask(turns[i].Speaker), detector.Mask(turns[i].Text)
	}
}

// redactRows masks the rows among records in time order. The detector first reads the stored turn
// before them, which may have asked for a secret.
func redactRows(stored []ingest.Turn, records []ingest.Record) {
	rows := ingest.ByTime(records)
	if len(rows) == 0 {
		return
	}
	detector := &text.Detector{Kinds: redacted}
	first := rows[0].Turns[0]
	for i := len(stored) - 1; i >= 0; i-- {
		if first.Time == 0 || stored[i].Time < first.Time {
			detector.Mask(stored[i].Text)
			break
		}
	}
	for _, row := range rows {
		redactWith(detector, row.Turns)
	}
}
