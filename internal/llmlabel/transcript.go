package llmlabel

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"dogear/ingest"
	"dogear/internal/secret"
	"dogear/internal/text"
	"dogear/segment"
)

// line is a turn as a model sees it: masked, and with no line break, so that a chat cannot
// forge the heading of a page.
type line struct{ speaker, text string }

// transcript is a conversation as a model may see it. All that goes into a prompt comes from here.
type transcript struct {
	// masked has every turn, and pages the lines that are shown.
	masked []segment.Page
	pages  [][]line
	// lexicon and pagesWith are filled by the first excerpt.
	lexicon   *text.Lexicon
	pagesWith map[text.Term]int
}

const private = secret.Secrets | secret.Contacts

func newTranscript(pages []segment.Page) *transcript {
	t := &transcript{masked: slices.Clone(pages), pages: make([][]line, len(pages))}
	detector := secret.Detector{Kinds: private}
	speakers := map[string]string{}
	for i := range t.masked {
		page := &t.masked[i]
		detector.MaskAside(page.Title) // the turns may repeat a value of the title, and the other way round
		page.Turns = slices.Clone(page.Turns)
		for j, turn := range page.Turns {
			name := cmp.Or(turn.Speaker, turn.Role.String())
			if _, known := speakers[name]; !known {
				speakers[name] = shownSpeaker(name)
			}
			page.Turns[j] = ingest.Turn{Speaker: speakers[name], Role: turn.Role, Text: detector.Mask(turn.Text)}
		}
		page.Title = oneLine(detector.MaskAside(page.Title))
		t.pages[i] = linesOf(*page)
	}
	return t
}

// linesOf puts the subject of a ticket above its turns.
func linesOf(page segment.Page) (lines []line) {
	if page.Title != "" {
		lines = append(lines, line{"Subject", page.Title})
	}
	for _, turn := range page.Turns {
		if turn.Text != "" {
			lines = append(lines, line{turn.Speaker, oneLine(turn.Text)})
		}
	}
	return lines
}

// showOnly shows these texts in place of the turns, unless that leaves a page empty.
func (t *transcript) showOnly(texts [][]string) {
	for i, page := range t.masked {
		page.Turns = slices.Clone(page.Turns)
		for j := range page.Turns {
			page.Turns[j].Text = texts[i][j]
		}
		if lines := linesOf(page); len(lines) > 0 {
			t.pages[i] = lines
		}
	}
}

// shownSpeaker masks a name with a detector of its own, since it answers no turn.
func shownSpeaker(name string) string {
	const longest = 48
	detector := secret.Detector{Kinds: private}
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
