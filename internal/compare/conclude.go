package compare

import (
	"fmt"
	"slices"

	"dogear/bookmarkgen"
	"dogear/internal/compare/evict"
	"dogear/internal/compare/stats"
	"dogear/internal/compare/verdict"
)

// The measures that cells are ranked by. A perfect reader is always right, so there it is the share still active.
const (
	ByAccuracy = "accuracy"
	ByActive   = "active share"
)

// conclude ranks the cells, and adds the misses and notes.
func (s *comparison) conclude(r *Report) {
	measure, value := ByAccuracy, func(t Trial) float64 { return t.Correct }
	if s.Reader == perfectReader {
		measure, value = ByActive, func(t Trial) float64 { return oneIf(t.Active) }
	}
	rows := make([]verdict.Row, len(r.Cells))
	for i, cell := range r.Cells {
		cell.Competes = s.competes(cell.Setting) && len(cell.Trials) > 0
		rows[i] = verdict.Row{Standing: &cell.Standing, Name: r.Name(cell.Setting)}
		for _, t := range cell.Trials {
			rows[i].Values = append(rows[i].Values, &stats.Observation{Value: 100 * value(t), Group: t.group})
		}
	}
	r.Verdict = verdict.Decide(rows, measure, s.Seed)
	if best := slices.IndexFunc(r.Cells, func(c *Cell) bool { return c.Best }); best >= 0 {
		r.Misses = worstMisses(r.Cells[best].Trials)
	}
	if s.LLM.Client != nil {
		r.LLM = new(s.usage())
	}
	r.Notes = s.notes(r)
}

// competes keeps out the oracle, and all formats but one unless a model reads. The control does
// compete under a model: bookmarks that do not beat bare page numbers have won nothing.
func (s *comparison) competes(setting Setting) bool {
	if setting.Eviction == evict.Oracle {
		return false
	}
	return s.Reader == modelReader || setting.Format == s.rankedFormat()
}

// rankedFormat is keywords, or else the first format that shows any, or else the control's.
func (s *comparison) rankedFormat() string {
	if slices.Contains(s.Formats, keywordsFormat) {
		return keywordsFormat
	}
	return s.Formats[max(0, slices.IndexFunc(s.Formats, func(format string) bool { return format != idFormat }))]
}

func (s *comparison) notes(r *Report) (notes []string) {
	note := func(applies bool, text string) {
		if applies {
			notes = append(notes, text)
		}
	}
	lexical := s.Reader == lexicalReader
	note(lexical, "The lexical reader matches stems, so it is a floor: it undervalues phrases and LLM keywords. Only --reader llm gives a trigger rate.")
	note(lexical && slices.ContainsFunc(s.Strategies, bookmarkgen.UsesLLM), "Do not rank the LLM strategies by these figures; use --reader llm.")
	note(s.Reader != modelReader && len(s.Formats) > 1, "Only --reader llm can rank formats, so one format competes and the others are shown for their tokens.")
	note(s.Reader == modelReader, "The control shows page numbers alone. What it scores above chance, the model knew or guessed without bookmarks.")
	note(slices.Contains(s.Evictions, evict.Oracle), "belady knows the coming probes, so it is a reference and does not compete.")
	note(len(s.Pages)+len(s.Bookmarks) > 1, "Larger pages are easier to hit and cost more to read: weigh accuracy against tokens.")
	note(r.Probes.Source == plantedQuestions || r.Probes.Source == buriedQuestions,
		"Planted facts are in English and foreign to their chats, which makes them easier than real questions. --questions llm or --probes gives those.")
	if single := singlePageShare(r.Cells[0].Trials); single >= 0.1 {
		note(true, fmt.Sprintf("%.0f%% of the probes are in conversations of one page (%s), where no reader can pick wrongly.", 100*single, r.Cells[0].Pages))
	}
	note(slices.ContainsFunc(r.Cells, func(c *Cell) bool { return c.FallbackPages > 0 }), "Some pages got offline bookmarks in place of a model's: see fallback_pages in --json.")
	if failure := s.firstFailure.Load(); failure != nil {
		note(true, fmt.Sprintf("Some requests failed, and count as misses or as the lowest score. The first: %v.", failure))
	}
	return append(notes, r.Answers.notes(s.LLM.Client)...)
}

func singlePageShare(trials []Trial) float64 {
	return stats.Mean(trials, func(t Trial) float64 { return oneIf(len(t.list.pages) == 1) })
}
