package compare

import (
	"cmp"
	"slices"

	"dogear/ingest"
)

const (
	mostMisses    = 12
	evidenceRunes = 320
)

// worstMisses gives first the probes whose page was furthest from being picked, one for each fact.
func worstMisses(trials []Trial) (misses []Miss) {
	missed := slices.DeleteFunc(slices.Clone(trials), func(t Trial) bool {
		return t.Active || t.Failed || slices.ContainsFunc(t.Recalled, func(page int) bool { return slices.Contains(t.EvidencePages, page) })
	})
	slices.SortStableFunc(missed, func(a, b Trial) int { return cmp.Or(cmp.Compare(a.Hit3, b.Hit3), cmp.Compare(b.margin, a.margin)) })
	shown := map[int]bool{}
	for _, t := range missed {
		if !shown[t.group] && len(misses) < mostMisses {
			shown[t.group] = true
			misses = append(misses, newMiss(t))
		}
	}
	return misses
}

func newMiss(t Trial) Miss {
	turns, mask := t.shelf.scrubbed(), maskAfter(t.shelf.Turns, private)
	line := func(page int) string { return mask(t.shelf.marks[page-1].line(page)) }
	wanted := termSet(t.Question + " " + string(t.Answer))
	arrived := slices.DeleteFunc(slices.Clone(t.EvidenceTurns), func(turn int) bool { return !slices.Contains(t.EvidencePages, t.shelf.pageOf(turn)) })
	clearest := slices.MaxFunc(arrived, func(a, b int) int {
		return cmp.Compare(shared(wanted, termSet(turns[a].Text)), shared(wanted, termSet(turns[b].Text)))
	})
	miss := Miss{Conversation: t.shelf.ID, Evidence: excerpt(turns[clearest].Text, wanted), Right: line(t.shelf.pageOf(clearest))}
	if len(t.Recalled) > 0 {
		miss.Picked = line(t.Recalled[0])
	}
	miss.Question = mask(t.Question)
	return miss
}

// excerpt gives a short turn whole, and of a long one the sentence that has most of the wanted terms.
func excerpt(turn string, wanted []string) string {
	if len([]rune(turn)) > evidenceRunes {
		turn = bestSentence([]ingest.Turn{{Text: turn}}, wanted)
	}
	return clip(turn, evidenceRunes)
}
