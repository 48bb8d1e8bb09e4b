package compare

import (
	"fmt"
	"slices"

	"dogear/internal/compare/evict"
	"dogear/internal/compare/stats"
)

// notes is sentences for the end of a report.
type notes []string

func (n *notes) add(applies bool, text string) {
	if applies {
		*n = append(*n, text)
	}
}

// probeNotes say what the probes can and cannot show.
func (s *comparison) probeNotes(r *Report) (n notes) {
	titles := s.source == titleQuestions
	n.add(s.planted, "Planted facts show whether a bookmark keeps a fact that is said once, and what pages cost in tokens. "+
		"They cannot show which strategy answers real questions best: they are English sentences that stand out from the chat around them, "+
		"and distinct was built to find such sentences. To rank strategies, give --probes, --questions llm, or tickets with titles and --group-by.")
	n.add(s.tooFewTitles > 0, fmt.Sprintf("The tickets' titles gave %s, and %d are needed. --questions titles asks them all the same.", counted(s.tooFewTitles, "fair question"), fewestTitles))
	n.add(titles, "Titles show whether a bookmark says what its ticket is about, not whether it keeps the details. "+
		"They were hidden from the strategies and the reader; index does use them.")
	n.add(s.Probes == "" && len(s.Evictions) > 1, "These probes are asked once each, at the end, so they say little about eviction. Probes with after_turn say more.")
	single := stats.Mean(r.Cells[0].Trials, func(t Trial) float64 { return oneIf(len(t.list.pages) == 1) })
	n.add(single >= 0.1, fmt.Sprintf("%.0f%% of the probes are in conversations of one page (%s), where no reader can pick wrongly.", 100*single, r.Cells[0].Pages))
	return n
}

// rankingNotes say how far the reader can be trusted, and why some rows do not compete.
func (s *comparison) rankingNotes() (n notes) {
	lexical := s.Reader == lexicalReader
	n.add(lexical, "The lexical reader matches stems, so it is a floor: it undervalues phrases and LLM keywords. Only --reader llm gives a trigger rate.")
	n.add(lexical && s.mixesStrategies(), "Only --reader llm can rank LLM strategies against offline ones, so here they do not compete.")
	n.add(s.Reader != modelReader && len(s.Formats) > 1, "Only --reader llm can rank formats, so one format competes and the others are shown for their tokens.")
	n.add(s.Reader == modelReader, "The control shows page numbers alone. What it scores above chance, the model knew or guessed without bookmarks.")
	n.add(slices.Contains(s.Evictions, evict.Oracle), "belady knows the coming probes, so it is a reference and does not compete.")
	n.add(len(s.Bookmarks) > 0 && !s.ranksImported(), "The bookmarks from --bookmarks may have seen the titles and never saw a planted fact, so they do not compete. Give --probes to rank them.")
	n.add(len(s.Pages)+len(s.Bookmarks) > 1, "Larger pages are easier to hit and cost more to read: weigh accuracy against tokens.")
	return n
}

func (s *comparison) failureNotes(r *Report) (n notes) {
	n.add(slices.ContainsFunc(r.Cells, func(c *Cell) bool { return c.FallbackPages > 0 }), "Some pages got offline bookmarks in place of a model's: see fallback_pages in --json.")
	if failure := s.firstFailure.Load(); failure != nil {
		n = append(n, fmt.Sprintf("Some requests failed, and count as misses or as the lowest score. The first: %v.", failure))
	}
	return append(n, r.Answers.notes(s.LLM.Client)...)
}
