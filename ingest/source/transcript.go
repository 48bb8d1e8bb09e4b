package source

import (
	"cmp"
	"strings"
	"unicode"

	"dogear/ingest/internal/fields"
)

// cutLabel splits a line such as "Agent: Hello", "**Agent:** Hello" or "[10:02] Agent: Hello".
func cutLabel(line string) (label, rest string) {
	if stamp, after, ok := strings.Cut(line, "] "); ok && strings.HasPrefix(stamp, "[") && len(stamp) < 32 {
		line = after
	}
	colon := strings.IndexAny(line[:min(len(line), 48)], ":：")
	if colon < 0 {
		return "", line
	}
	label, rest = line[:colon], line[colon+1:]
	if line[colon] != ':' {
		rest = line[colon+len("："):]
	}
	if strings.HasPrefix(label, "**") {
		rest = strings.TrimPrefix(rest, "**")
	}
	label = strings.Trim(label, "* ")
	if strings.Count(label, " ") > 2 || !strings.ContainsFunc(label, unicode.IsLetter) || strings.ContainsAny(label, `,!?"{`) ||
		line[colon] == ':' && rest != "" && !unicode.IsSpace(rune(rest[0])) {
		return "", line
	}
	return label, strings.TrimLeft(rest, " \t")
}

// transcriptOf gives the labels of the speakers, if a record is a whole dialogue in one string.
// Under a name such as "text", a label or two may as well be part of one message, so it takes both
// sides by their roles, or a speaker who speaks again. Only the roles make up for a heading or a sender.
func (f *finder) transcriptOf(s *fields.Set) map[string]bool {
	text := cmp.Or(s.At[fields.Text], s.At[fields.Prose])
	if !text.IsString() || s.At[fields.Role] != nil || s.At[fields.Speaker] != nil || s.At[fields.ByUser] != nil || s.Sense != fields.Senseless {
		return nil
	}
	first, _ := cutLabel(strings.TrimSpace(text.Text))
	isMessage := s.At[fields.Text] != nil && s.HasSpeaker()
	if first == "" && (isMessage || !strings.Contains(text.Text, "\n")) {
		return nil
	}
	counts, sides, again := map[string]int{}, map[Role]bool{}, false
	for line := range strings.Lines(text.Text) {
		if label, _ := cutLabel(line); label != "" {
			counts[label]++
			sides[roleOf(fields.SenseOf(label))], again = true, again || counts[label] > 1
		}
	}
	bothSides := sides[User] && (sides[Assistant] || sides[System])
	if !bothSides && (first == "" || isMessage || fields.Of(text) != fields.Messages && (!again || len(counts) < 2)) {
		return nil
	}
	// Where both sides go by their roles, a label such as "Order number" that stands once is part of a turn.
	speakers := map[string]bool{}
	for label, count := range counts {
		side := fields.SenseOf(label)
		speakers[label] = !bothSides || count > 1 || roleOf(side) != Unknown || side == fields.IsNote
		speakers[label] = speakers[label] && !strings.EqualFold(label, "note")
	}
	return speakers
}

func (c *collector) readTranscript(s *fields.Set) {
	speakers := c.transcriptOf(s)
	if speakers == nil {
		return
	}
	text := c.take(fields.Text, cmp.Or(s.At[fields.Text], s.At[fields.Prose])).Text
	c.Texts = append(c.Texts, s.Of)
	var m Message
	start, end := 0, 0
	flush := func() {
		side := fields.SenseOf(m.Speaker)
		if m.Text, m.Role = strings.TrimSpace(text[start:end]), roleOf(side); m.Text+m.Speaker != "" {
			c.asNote(s.Private || side == fields.IsNote, func() { c.add(m) })
		}
	}
	for line := range strings.Lines(text) {
		if label, rest := cutLabel(line); speakers[label] {
			flush()
			m.Speaker, start = label, end+len(line)-len(rest)
		}
		end += len(line)
	}
	flush()
}
