package search

import (
	"strings"

	"dogear/export"
	"dogear/internal/text"
	"dogear/internal/text/quoted"
)

// What a use of a word counts for, by whose words they are. A macro may hold the fix that is asked
// about, and a forwarded message may be all that a turn says, so those count for more than a quote.
const (
	ownWeight    = 1
	passedWeight = 0.4
	quoteWeight  = 0.1
)

// minRepeated is the bytes below which a sentence may come twice by chance.
const minRepeated = 24

// A span is some text of a turn, and what its words count for.
type span struct {
	text   string
	weight float32
}

// spansOf divides each turn of the pages into its writer's own words, sentences that more than one
// page has, such as macros, and quoted mail, signatures and footers.
func spansOf(pages []export.Page) (turns [][]span) {
	const several = -1
	pageWith := map[string]int{}
	var quotes []quoted.Span
	var all []span
	var ends []int
	for p, page := range pages {
		for _, turn := range page.Turns {
			first := len(all)
			quotes = quoted.Find(quotes[:0], turn.Text)
			all = appendSpans(all, turn.Text, quotes)
			for _, s := range all[first:] {
				if sentence := strings.TrimSpace(s.text); s.weight == ownWeight && len(sentence) >= minRepeated {
					if holder, seen := pageWith[sentence]; !seen {
						pageWith[sentence] = p
					} else if holder != p {
						pageWith[sentence] = several
					}
				}
			}
			ends = append(ends, len(all))
		}
	}
	for i, s := range all {
		if s.weight == ownWeight && len(s.text) >= minRepeated && pageWith[strings.TrimSpace(s.text)] == several {
			all[i].weight = passedWeight
		}
	}
	start := 0
	for _, end := range ends {
		turns, start = append(turns, all[start:end]), end
	}
	return turns
}

// appendSpans gives each of the writer's own sentences a span, and each quote one.
func appendSpans(dst []span, turn string, quotes []quoted.Span) []span {
	offset := 0
	for i := 0; i <= len(quotes); i++ {
		own := turn[offset:]
		if i < len(quotes) {
			own, offset = turn[offset:quotes[i].Start], quotes[i].End
		}
		for start, end := range text.Sentences(own) {
			dst = append(dst, span{own[start:end], ownWeight})
		}
		if i < len(quotes) {
			weight := float32(quoteWeight)
			if quotes[i].Kind == quoted.Forwarded {
				weight = passedWeight
			}
			dst = append(dst, span{turn[quotes[i].Start:quotes[i].End], weight})
		}
	}
	return dst
}
