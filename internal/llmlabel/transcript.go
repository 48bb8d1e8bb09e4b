package llmlabel

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"dogear/internal/secret"
	"dogear/internal/text"
	"dogear/segment"
)

// line is a turn as a model sees it: masked, and with no line break, so that a chat cannot
// forge the heading of a page.
type line struct{ speaker, text string }

// transcript is a conversation as a model may see it. All that goes into a prompt comes from here.
type transcript struct {
	pages [][]line
	// lexicon and pagesWith are filled by the first excerpt.
	lexicon   *text.Lexicon
	pagesWith map[text.Term]int
}

func newTranscript(pages []segment.Page) *transcript {
	t := &transcript{pages: make([][]line, len(pages))}
	detector := secret.Detector{Kinds: secret.Secrets | secret.Contacts}
	speakers := map[string]string{}
	for i, page := range pages {
		for _, turn := range page.Turns {
			name := cmp.Or(turn.Speaker, turn.Role.String())
			if _, known := speakers[name]; !known {
				speakers[name] = shownSpeaker(name)
			}
			t.pages[i] = append(t.pages[i], line{speakers[name], oneLine(detector.Mask(turn.Text))})
		}
	}
	return t
}

// shownSpeaker masks a name with a detector of its own, since a name answers no earlier turn.
func shownSpeaker(name string) string {
	const longest = 48
	detector := secret.Detector{Kinds: secret.Secrets | secret.Contacts}
	name = strings.TrimLeft(oneLine(detector.Mask(name)), "# ")
	return cmp.Or(name[:cutPoint(name, longest)], "?")
}

func oneLine(s string) string { return strings.Join(strings.Fields(s), " ") }

// cutPoint is where to end s after at most limit bytes: at a space if there is one near, else between characters.
func cutPoint(s string, limit int) int {
	if len(s) <= limit {
		return len(s)
	}
	if space := strings.LastIndexByte(s[:limit], ' '); space > limit/2 {
		return space + 1
	}
	for !utf8.RuneStart(s[limit]) {
		limit--
	}
	return limit
}

// whole gives a page with a line a turn.
func (t *transcript) whole(page int) string {
	var sheet strings.Builder
	for _, line := range t.pages[page] {
		sheet.WriteString(line.speaker + ": " + line.text + "\n")
	}
	return sheet.String()
}
