package ticket

import (
	"slices"

	"dogear/ingest"
)

// align says how many of a ticket's turns, from its start, go on each of its pages. A turn stays on
// the page that it was on, also when it has been edited. A page that would be mostly other messages
// gets none, and so do those after it: their turns are for new pages.
func align(pages [][]ingest.Turn, turns []ingest.Turn) []int {
	sizes := make([]int, len(pages))
	old := slices.Concat(pages...)
	if Extends(turns, old) {
		for i, page := range pages {
			sizes[i] = len(page)
		}
		return sizes
	}
	var pageOf []int
	for i, page := range pages {
		pageOf = append(pageOf, slices.Repeat([]int{i}, len(page))...)
	}
	known, position, first := make([]int, len(pages)), -1, 0
	for _, m := range matches(old, turns) {
		// The turns between two that are known take the places of those that stood there.
		for ; first < m.now; first++ {
			position = min(position+1, m.old-1)
			sizes[pageOf[max(position, 0)]]++
		}
		position, first = m.old, m.now+1
		sizes[pageOf[m.old]]++
		known[pageOf[m.old]]++
	}
	for i := range sizes {
		if sizes[i] > 2*known[i] {
			clear(sizes[i:])
		}
	}
	return sizes
}

// A match is the positions of one message before and after a change.
type match struct{ old, now int }

// matches finds the old turns among the new, in order: by their content or, if that was edited, by
// their id, or by their time and speaker.
func matches(old, turns []ingest.Turn) (found []match) {
	byContent, byMessage := map[content][]int{}, map[message][]int{}
	for i := range old {
		byContent[contentOf(&old[i])] = append(byContent[contentOf(&old[i])], i)
		if !bare(&old[i]) {
			byMessage[messageOf(&old[i])] = append(byMessage[messageOf(&old[i])], i)
		}
	}
	next := 0
	for now := range turns {
		for _, positions := range [][]int{byContent[contentOf(&turns[now])], byMessage[messageOf(&turns[now])]} {
			if i, _ := slices.BinarySearch(positions, next); i < len(positions) {
				found, next = append(found, match{positions[i], now}), positions[i]+1
				break
			}
		}
	}
	return found
}

// content is what tells a turn from others, but for its id.
type content struct {
	second        ingest.Time
	speaker, text string
}

func contentOf(turn *ingest.Turn) content {
	return content{turn.Time / second, turn.Speaker, turn.Text}
}

// message is what tells a turn from others, but for its text.
type message struct {
	id, speaker string
	second      ingest.Time
}

func messageOf(turn *ingest.Turn) message { return message{turn.ID, turn.Speaker, turn.Time / second} }

// bare reports that only its position can tell a turn from a repeat of it.
func bare(turn *ingest.Turn) bool { return turn.ID == "" && turn.Time == 0 }
