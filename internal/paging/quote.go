package paging

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"dogear/export"
	"dogear/ingest"
	"dogear/internal/search"
)

// A turn's first line and its further lines differ, so that no line of it can pass for a new turn.
const (
	turnPrefix    = "> "
	furtherPrefix = ">   "
)

const (
	dayLayout    = "Mon 2006-01-02"
	minuteLayout = "15:04"
	// maxNameBytes bounds a speaker's name, a ticket's id or a title in a quotation.
	maxNameBytes = 200
)

// Quote renders pages as they are given: for each, a heading with its number and dates, then its
// turns, with every line marked as quoted.
func Quote(pages ...export.Page) string {
	quoted := make([]string, len(pages))
	for i, page := range pages {
		quoted[i] = heading(page, "") + quoteTurns(page.Turns)
	}
	return strings.Join(quoted, "\n")
}

func heading(page export.Page, remark string) string {
	var facts []string
	if dates := dateRange(page.Turns); dates != "" {
		facts = append(facts, dates)
	}
	if page.SourceID != "" {
		facts = append(facts, fmt.Sprintf("ticket %q", oneLine(page.SourceID)))
	}
	if page.Title != "" {
		facts = append(facts, fmt.Sprintf("subject %q", oneLine(page.Title)))
	}
	if remark != "" {
		facts = append(facts, remark)
	}
	if len(facts) == 0 {
		return fmt.Sprintf("Page %d\n", page.Number)
	}
	return fmt.Sprintf("Page %d (%s)\n", page.Number, strings.Join(facts, "; "))
}

func dateRange(turns []ingest.Turn) string {
	var first, last ingest.Time
	for _, turn := range turns {
		first, last = cmp.Or(first, turn.Time), cmp.Or(turn.Time, last)
	}
	switch {
	case first == 0:
		return ""
	case moment(first) == moment(last):
		return moment(first) + " UTC"
	case sameDay(first, last):
		return moment(first) + " to " + last.UTC().Format(minuteLayout) + " UTC"
	}
	return moment(first) + " to " + moment(last) + " UTC"
}

func moment(t ingest.Time) string { return t.UTC().Format(dayLayout + " " + minuteLayout) }

func sameDay(a, b ingest.Time) bool {
	x, y := a.UTC(), b.UTC()
	return x.Year() == y.Year() && x.YearDay() == y.YearDay()
}

// quoteTurns notes each change of day, which "yesterday" needs.
func quoteTurns(turns []ingest.Turn) string {
	var out strings.Builder
	var previous ingest.Time
	for _, turn := range turns {
		if turn.Time != 0 && previous != 0 && !sameDay(previous, turn.Time) {
			out.WriteString("(" + moment(turn.Time) + ")\n")
		}
		previous = cmp.Or(turn.Time, previous)
		out.WriteString(turnPrefix + speaker(turn) + ": ")
		writeLines(&out, turn.Text)
		out.WriteByte('\n')
	}
	return out.String()
}

func speaker(turn ingest.Turn) string {
	name, role := oneLine(turn.Speaker), turn.Role.String()
	if name == "" || role == "" || strings.EqualFold(name, role) {
		return cmp.Or(name, role, "unknown")
	}
	return name + " (" + role + ")"
}

// writeLines writes s with a quotation mark after everything that a reader may take for a line break.
func writeLines(out *strings.Builder, s string) {
	for {
		at := strings.IndexFunc(s, breaksLine)
		if at < 0 {
			out.WriteString(s)
			return
		}
		_, size := utf8.DecodeRuneInString(s[at:])
		if strings.HasPrefix(s[at:], "\r\n") {
			size++
		}
		out.WriteString(s[:at+size])
		out.WriteString(furtherPrefix)
		s = s[at+size:]
	}
}

func breaksLine(r rune) bool {
	return r >= '\n' && r <= '\r' || r >= '\x1c' && r <= '\x1e' || r == '\u0085' || r == '\u2028' || r == '\u2029'
}

// oneLine makes a name safe to show outside a quotation's text.
func oneLine(name string) string {
	if len(name) > maxNameBytes {
		name = name[:runeStart(name, maxNameBytes)] + "…"
	}
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || breaksLine(r) {
			return ' '
		}
		return r
	}, name))
}

// runeStart moves the offset at back to the start of its character.
func runeStart(s string, at int) int {
	for at > 0 && at < len(s) && !utf8.RuneStart(s[at]) {
		at--
	}
	return at
}

// QuoteHits lists the results of a search, each with its snippet quoted.
func QuoteHits(hits []search.Hit) string {
	if len(hits) == 0 {
		return "No page matches the query. Try other words.\n"
	}
	var out strings.Builder
	out.WriteString(replyTitle)
	for _, hit := range hits {
		fmt.Fprintf(&out, "\nConversation %q %s%s", hit.ConversationID, bookmarkLine(hit.Page), turnPrefix)
		writeLines(&out, hit.Snippet)
		out.WriteByte('\n')
	}
	return out.String()
}
