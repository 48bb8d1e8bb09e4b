package pipeline

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"dogear/ingest"
	"dogear/internal/secret"
)

const redacted = secret.Secrets | secret.Contacts

// redact masks the turns of one conversation in place.
func redact(turns []ingest.Turn) { redactWith(&secret.Detector{Kinds: redacted}, turns) }

func redactWith(detector *secret.Detector, turns []ingest.Turn) {
	for i := range turns {
		turns[i].Speaker, turns[i].Text = detector.MaskTurn(turns[i].Speaker, turns[i].Text)
	}
}

// redactRows masks the rows among records in time order. The detector first reads the stored turns
// before them, which may have asked for a secret.
func redactRows(stored []ingest.Turn, records []ingest.Record) {
	const context = 4
	rows := ingest.ByTime(records)
	if len(rows) == 0 {
		return
	}
	detector := &secret.Detector{Kinds: redacted}
	end := len(stored)
	for first := rows[0].Turns[0].Time; first != 0 && end > 0 && stored[end-1].Time >= first; {
		end--
	}
	for _, turn := range stored[max(end-context, 0):end] {
		detector.Mask(turn.Text)
	}
	held := momentsOf(stored)
	for _, row := range rows {
		for i := range row.Turns {
			raw := row.Turns[i].Text
			redactWith(detector, row.Turns[i:i+1])
			held.maskAsBefore(&row.Turns[i], raw)
		}
	}
}

// A moment is what tells a row from others, but for its text.
type moment struct {
	id, speaker string
	time        ingest.Time
}

func momentOf(turn *ingest.Turn) moment {
	if turn.ID != "" {
		return moment{id: turn.ID, speaker: turn.Speaker}
	}
	return moment{speaker: turn.Speaker, time: turn.Time}
}

// moments has the stored texts of each moment.
type moments map[moment][]string

func momentsOf(turns []ingest.Turn) moments {
	held := moments{}
	for i := range turns {
		if m := momentOf(&turns[i]); m.id != "" || m.time != 0 {
			held[m] = append(held[m], turns[i].Text)
		}
	}
	return held
}

// maskAsBefore gives a row that is already stored its stored text. Masking depends on the turns
// around a row, and another run may have seen others.
func (held moments) maskAsBefore(row *ingest.Turn, raw string) {
	texts := held[momentOf(row)]
	if slices.Contains(texts, row.Text) {
		return
	}
	if i := slices.IndexFunc(texts, func(masked string) bool { return unmasks(raw, masked) }); i >= 0 {
		row.Text = texts[i]
	}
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
