package compare

import (
	"cmp"
	"slices"

	"dogear/ingest"
	"dogear/internal/compare/terms"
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
	turns, mask := t.list.scrubbed(), maskAfter(t.list.Turns, private)
	line := func(page int) string { return mask(t.list.marks[page-1].line(page)) }
	wanted := terms.Set(t.Question + " " + string(t.Answer))
	arrived := slices.DeleteFunc(slices.Clone(t.EvidenceTurns), func(turn int) bool { return !slices.Contains(t.EvidencePages, t.list.pageOf(turn)) })
	clearest := slices.MaxFunc(arrived, func(a, b int) int {
		return cmp.Compare(terms.Shared(wanted, terms.Set(turns[a].Text)), terms.Shared(wanted, terms.Set(turns[b].Text)))
	})
	miss := Miss{Conversation: t.list.ID, Evidence: excerpt(turns[clearest].Text, wanted), Right: line(t.list.pageOf(clearest))}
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
