package probe

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"dogear/ingest"
	"dogear/internal/compare/terms"
)

const (
	// A pattern of titles is boilerplate when this many histories and this share of titles have it.
	boilerplateHistories = 3
	boilerplateShare     = 0.05
	// copiedWords is the length from which a title that stands in the text is a copy, not a coincidence.
	copiedWords = 4
)

var (
	// titlePrefix matches what mail programs and helpdesks put before a subject.
	titlePrefix = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^(?:\s*(?:\[[^\]]*\]|(?:re|fwd?|aw|wg|sv|rv|res|enc|tr|antw|subject|betreff|objet|asunto|回复|回覆|答复|转发|主题|件名)\s*[:：]))*\s*`)
	})
	placeholder = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:no (?:subject|title)|untitled|new (?:chat|conversation|message|ticket))$`)
	})
)

// ticket is all the runs of one ticket.
type ticket struct {
	id string
	// title has lost its prefixes, and words is its words in lower case with a space between.
	title, words string
	turns        []ingest.Turn
	positions    []int
}

// FromTitles makes a probe of each ticket's title, whose evidence is the turns of that ticket.
// A title that would be no fair question is skipped, with the reason.
func FromTitles(histories []ingest.Conversation) (set Set) {
	tickets := make([][]*ticket, len(histories))
	for i, history := range histories {
		tickets[i] = ticketsOf(history)
	}
	boilerplate := commonPatterns(tickets)
	for i, history := range histories {
		for _, t := range tickets[i] {
			p := Probe{ConversationID: Text(history.ID), Question: t.title, EvidenceTurns: t.positions, Place: fmt.Sprintf("%s ticket %s", history.ID, t.id)}
			if reason := t.unfair(tickets[i], boilerplate); reason == "" {
				set.Probes = append(set.Probes, p)
			} else if t.title != "" {
				set.note(p, Skipped, reason, "")
			}
		}
	}
	return set
}

// HideTitles copies conversations without their titles, and without attributes, which may repeat them.
func HideTitles(conversations []ingest.Conversation) []ingest.Conversation {
	hidden := slices.Clone(conversations)
	for i := range hidden {
		hidden[i].Tickets = slices.Clone(hidden[i].Tickets)
		for j := range hidden[i].Tickets {
			hidden[i].Tickets[j].Title, hidden[i].Tickets[j].Attributes = "", nil
		}
	}
	return hidden
}

func ticketsOf(history ingest.Conversation) (tickets []*ticket) {
	byID := map[string]*ticket{}
	for run, turns := range history.Runs() {
		t := byID[run.ID]
		if t == nil {
			title := withoutPrefix(run.Title)
			t = &ticket{id: run.ID, title: title, words: wordsOf(title)}
			byID[run.ID], tickets = t, append(tickets, t)
		}
		t.turns = append(t.turns, turns...)
		for i := range turns {
			t.positions = append(t.positions, run.FirstTurn+i)
		}
	}
	return tickets
}

func withoutPrefix(line string) string { return titlePrefix().ReplaceAllString(line, "") }

func wordsOf(s string) string { return strings.Join(terms.Words(s), " ") }

// unfair says why the title cannot be asked among the tickets of its history, or nothing if it can.
func (t *ticket) unfair(history []*ticket, boilerplate map[string]bool) string {
	switch {
	case len(history) == 1:
		return "no other ticket to tell it from"
	case len(terms.Of(t.title)) == 0 || placeholder().MatchString(t.words) || boilerplate[pattern(t.title)]:
		return "boilerplate title"
	case slices.ContainsFunc(history, func(other *ticket) bool { return other != t && other.words == t.words }):
		return "title repeated in its history"
	case t.copiesText():
		return "title copies the text"
	}
	return ""
}

// copiesText reports whether the labeller would read the title all the same: the ticket or the
// customer opens with it, a line such as a mail header gives it, or it is long and stands anywhere.
// Its last word may be cut short.
func (t *ticket) copiesText() bool {
	customer := slices.IndexFunc(t.turns, func(turn ingest.Turn) bool { return turn.Role == ingest.User })
	long := strings.Count(t.words, " ")+1 >= copiedWords
	for i, turn := range t.turns {
		said := wordsOf(withoutPrefix(turn.Text))
		if (i == 0 || i == customer) && strings.HasPrefix(said, t.words) || long && strings.Contains(said, t.words) {
			return true
		}
		for line := range strings.Lines(turn.Text) {
			if wordsOf(withoutPrefix(strings.TrimLeft(line, "> "))) == t.words {
				return true
			}
		}
	}
	return false
}

// commonPatterns finds the patterns that a form or a channel gives to many customers' titles.
func commonPatterns(histories [][]*ticket) map[string]bool {
	titles, holders, all := map[string]int{}, map[string]int{}, 0
	for _, history := range histories {
		seen := map[string]bool{"": true}
		for _, t := range history {
			p := pattern(t.title)
			if !seen[p] {
				holders[p]++
			}
			if seen[p] = true; p != "" {
				titles[p]++
				all++
			}
		}
	}
	common := map[string]bool{}
	for p, n := range titles {
		common[p] = holders[p] >= boilerplateHistories && float64(n) >= boilerplateShare*float64(all)
	}
	return common
}

// pattern puts a star for the names, numbers and addresses of a title: "chat with *".
func pattern(title string) string {
	words := strings.Fields(title)
	for i, word := range words {
		named := i > 0 && strings.ContainsFunc(word, unicode.IsUpper)
		if named || strings.ContainsFunc(word, unicode.IsDigit) || strings.Contains(word, "@") {
			words[i] = "*"
		}
	}
	return strings.ToLower(strings.Join(slices.Compact(words), " "))
}
