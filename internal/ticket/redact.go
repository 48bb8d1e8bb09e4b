package ticket

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"dogear/ingest"
	"dogear/internal/secret"
)

const redacted = secret.Secrets | secret.Contacts

func newDetector() *secret.Detector { return &secret.Detector{Kinds: redacted} }

// redact masks the thread's records in place. Masking depends on the turns around one, and an
// earlier run may have seen others. So what is already stored gets its stored text.
func (t *thread) redact() {
	ofRows := t.redactRows()
	for _, r := range t.records {
		detector := ofRows
		if !r.Row {
			detector = t.redactWhole(r)
		}
		if r.Title != "" {
			r.Title = asStored(r.Title, detector.MaskAside(r.Title), t.Title)
		}
		r.Attributes = secret.MaskFields(redacted, r.Attributes)
	}
}

func (t *thread) redactWhole(r *Record) *secret.Detector {
	detector := newDetector()
	detector.MaskAside(r.Title)
	for i := range r.Turns {
		var stored []ingest.Turn
		if i < len(t.Turns) {
			stored = t.Turns[i : i+1]
		}
		maskTurn(detector, &r.Turns[i], stored)
	}
	return detector
}

// masked gives a copy of turns to compare with stored ones, before it is known which ticket they are of.
func masked(turns []ingest.Turn) []ingest.Turn {
	detector, turns := newDetector(), slices.Clone(turns)
	for i := range turns {
		maskTurn(detector, &turns[i], nil)
	}
	return turns
}

// redactRows goes in time order. The detector first reads the stored turns before the rows, which
// may have asked for a secret.
func (t *thread) redactRows() *secret.Detector {
	const context = 4
	detector, rows := newDetector(), inTimeOrder(t.rows())
	if len(rows) == 0 {
		return detector
	}
	end := len(t.Turns)
	for first := rows[0].Time; first != 0 && end > 0 && t.Turns[end-1].Time >= first; {
		end--
	}
	detector.MaskAside(rows[0].record.Title)
	for _, turn := range t.Turns[max(end-context, 0):end] {
		detector.Mask(turn.Text)
	}
	stored := map[message][]ingest.Turn{}
	for _, turn := range t.Turns {
		if !bare(&turn) {
			stored[whateverSpeaker(&turn)] = append(stored[whateverSpeaker(&turn)], turn)
		}
	}
	for _, row := range rows {
		maskTurn(detector, row.Turn, stored[whateverSpeaker(row.Turn)])
	}
	return detector
}

// whateverSpeaker knows a row before its speaker is masked.
func whateverSpeaker(turn *ingest.Turn) message {
	if turn.ID != "" {
		return message{id: turn.ID}
	}
	return message{second: turn.Time / second}
}

// maskTurn masks a turn, or gives it the text of the stored turn that it is.
func maskTurn(detector *secret.Detector, turn *ingest.Turn, stored []ingest.Turn) {
	raw := turn.Text
	turn.Speaker, turn.Text = detector.MaskTurn(turn.Speaker, turn.Text)
	if slices.ContainsFunc(stored, func(s ingest.Turn) bool { return s.Text == turn.Text }) {
		return
	}
	if i := slices.IndexFunc(stored, func(s ingest.Turn) bool { return s.Speaker == turn.Speaker && unmasks(raw, s.Text) }); i >= 0 {
		turn.Text = stored[i].Text
	}
}

func asStored(raw, masked, stored string) string {
	if masked != stored && unmasks(raw, stored) {
		return stored
	}
	return masked
}

var maskPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\\\[[a-z-]+\\\]`) })

// unmasks reports whether raw is masked with something in the place of each mask. A mask alone would
// fit any text, so there it takes one word with a digit.
func unmasks(raw, masked string) bool {
	if !strings.Contains(masked, "[") {
		return raw == masked
	}
	pattern := maskPattern().ReplaceAllLiteralString(regexp.QuoteMeta(masked), `.+`)
	if pattern == `.+` {
		pattern = `\S*\d\S*`
	}
	matches, err := regexp.MatchString(`(?s)^`+pattern+`$`, raw)
	return err == nil && matches
}
