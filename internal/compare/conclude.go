package compare

import (
	"cmp"
	"fmt"
	"slices"

	"dogear/bookmarkgen"
	"dogear/internal/compare/evict"
	"dogear/internal/compare/verdict"
)

// The measures that cells are ranked by. A perfect reader is always right, so there it is the share still active.
const (
	ByAccuracy = "accuracy"
	ByActive   = "active share"
)

// The things that a verdict is given on, beside the strategy.
const (
	variedPages    = "page boundary"
	variedEviction = "eviction"
	variedFormat   = "format"
	variedBudget   = "budget"
	variedMethod   = "method"
)

// manyConversations is enough to resample whole conversations in a comparison.
const manyConversations = 20

// conclude ranks the cells, and adds the misses and notes.
func (s *comparison) conclude(r *Report) {
	table := s.newTable(ByAccuracy, verdict.Scale{Span: 100, Negligible: 2, Decimals: 1}, func(c testCase) []question { return c.withEvidence })
	value := func(t Trial) float64 { return t.Correct }
	if s.Reader == perfectReader {
		table.Measure, value = ByActive, func(t Trial) float64 { return oneIf(t.Active) }
	}
	for _, cell := range r.Cells {
		cell.Competes = s.competes(cell.Setting) && len(cell.Trials) > 0
		row := verdict.Row{Standing: &cell.Standing, Name: r.Name(cell.Setting), Choices: cell.choices(), Tokens: cell.Tokens.Total}
		for _, t := range cell.Trials {
			row.Values = append(row.Values, 100*value(t))
		}
		table.Rows = append(table.Rows, row)
	}
	r.Verdict = table.Decide()
	r.Misses = worstMisses(r.Featured().Trials)
	if s.LLM.Client != nil {
		r.LLM = new(s.usage())
	}
	r.Notes = slices.Concat(s.probeNotes(r), s.rankingNotes(), s.failureNotes(r))
}

// newTable prepares a comparison on the given questions of each case.
func (s *comparison) newTable(measure string, scale verdict.Scale, asked func(testCase) []question) verdict.Table {
	table := verdict.Table{
		Varied:  []string{variedMethod, verdict.Strategy, variedPages, variedEviction, variedFormat, variedBudget},
		Measure: measure, Scale: scale, Groups: s.groups(asked), Seed: s.Seed,
	}
	if s.planted {
		table.Unfair = "planted facts stand out more than real ones, so they cannot rank strategies"
	}
	return table
}

// groups says which probes count as one observation in a comparison. Those of one page share a
// bookmark, and those of one conversation its style. So a group is a conversation if there are
// many, and otherwise a page of the boundary that cuts the fewest.
func (s *comparison) groups(asked func(testCase) []question) (groups []int) {
	coarsest := slices.MinFunc(s.labellings, func(a, b *labelling) int { return cmp.Compare(a.pageCount(), b.pageCount()) })
	numbers := map[[2]int]int{}
	for i, c := range coarsest.conversations {
		for _, q := range asked(*c.testCase) {
			key := [2]int{i, 0}
			if len(s.cases) < manyConversations && !pageless(q.Probe) {
				key[1] = c.pageOf(q.EvidenceTurns[0])
			}
			if _, known := numbers[key]; !known {
				numbers[key] = len(numbers)
			}
			groups = append(groups, numbers[key])
		}
	}
	return groups
}

// choices leaves out what the control and imported bookmarks do not share with the rest of the
// grid, so that every value of a thing is measured under the same other settings.
func (s Setting) choices() map[string]string {
	choices := map[string]string{verdict.Strategy: s.Strategy, variedEviction: s.Eviction}
	if s.Strategy != control {
		choices[variedFormat] = s.Format
	}
	if s.Budget != 0 {
		choices[variedPages], choices[variedBudget] = s.Pages, fmt.Sprint(s.Budget, " tokens")
	}
	return choices
}

// competes keeps out the oracle, and what this reader or these probes cannot rank. The control does
// compete under a model: bookmarks that do not beat bare page numbers have won nothing.
func (s *comparison) competes(setting Setting) bool {
	switch {
	case setting.Eviction == evict.Oracle, setting.Pages == ownPages && !s.ranksImported():
		return false
	case s.Reader == lexicalReader && bookmarkgen.UsesLLM(setting.Strategy) && s.mixesStrategies():
		return false
	}
	return s.Reader == modelReader || setting.Format == s.rankedFormat()
}

// ranksImported is false where imported bookmarks were made from another text than ours: with the
// titles, or without the planted facts.
func (s *comparison) ranksImported() bool {
	return s.source == fileQuestions || s.source == writtenQuestions
}

// mixesStrategies reports whether LLM strategies stand beside offline ones.
func (s *comparison) mixesStrategies() bool {
	offline := slices.DeleteFunc(slices.Clone(s.Strategies), bookmarkgen.UsesLLM)
	return len(offline) > 0 && len(offline) < len(s.Strategies)
}

// rankedFormat is keywords, or else the first format that shows any, or else the control's.
func (s *comparison) rankedFormat() string {
	if slices.Contains(s.Formats, keywordsFormat) {
		return keywordsFormat
	}
	return s.Formats[max(0, slices.IndexFunc(s.Formats, func(format string) bool { return format != idFormat }))]
}
