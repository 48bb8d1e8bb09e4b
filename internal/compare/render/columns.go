package render

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"dogear/internal/compare"
	"dogear/internal/compare/evict"
	"dogear/internal/compare/stats"
	"dogear/internal/compare/verdict"
)

// mostCategories bounds the columns of a table by category.
const mostCategories = 10

// measure gives the share that the report ranks by.
func measure(r *compare.Report, s compare.Scores) *stats.Estimate {
	if r.Measure == compare.ByActive {
		return s.Active
	}
	return s.Accuracy
}

// ranked gives the cells best first.
func ranked(r *compare.Report) []*compare.Cell {
	return slices.SortedStableFunc(slices.Values(r.Cells), func(a, b *compare.Cell) int {
		return cmp.Compare(valueOf(measure(r, b.Scores)), valueOf(measure(r, a.Scores)))
	})
}

// dimension is an axis of the grid.
type dimension struct {
	name string
	of   func(*compare.Cell) string
}

func dimensions() []dimension {
	return []dimension{
		{"strategy", func(c *compare.Cell) string { return c.Strategy }},
		{"pages", func(c *compare.Cell) string { return c.Pages }},
		{"eviction", func(c *compare.Cell) string { return c.Eviction }},
		{"format", func(c *compare.Cell) string { return c.Format }},
		{"budget", func(c *compare.Cell) string { return unlessZero(float64(c.Budget), 0).Text }},
	}
}

// values lists a dimension's values in the order of the grid.
func (d dimension) values(cells []*compare.Cell) (values []string) {
	for _, cell := range cells {
		if v := d.of(cell); v != "" && !slices.Contains(values, v) {
			values = append(values, v)
		}
	}
	return values
}

// settingColumns names the strategy, and whatever else varies.
func settingColumns(r *compare.Report) (columns []column[*compare.Cell]) {
	for i, d := range dimensions() {
		if i == 0 || len(d.values(r.Cells)) > 1 {
			columns = append(columns, words(d.name, d.of))
		}
	}
	return columns
}

// setup says what all cells have in common.
func setup(r *compare.Report) string {
	line := "Reader: " + r.Reader
	for _, d := range dimensions()[1:] {
		if values := d.values(r.Cells); len(values) == 1 {
			line += fmt.Sprintf("; %s: %s", d.name, values[0])
		}
	}
	switch {
	case !simulated(r):
		return line + ". Every page counts as evicted."
	case r.Keep:
		return line + fmt.Sprintf(". Active pages: %d; a recalled page stays.", r.Active)
	}
	return line + fmt.Sprintf(". Active pages: %d; a recalled page leaves after its probe.", r.Active)
}

func simulated(r *compare.Report) bool {
	return slices.ContainsFunc(r.Cells, func(c *compare.Cell) bool { return slices.Contains(evict.Policies(), c.Eviction) })
}

func cellStanding(c *compare.Cell) verdict.Standing { return c.Standing }

func cellsTable(r *compare.Report) table {
	type cell = *compare.Cell
	share := func(name, help string, shown bool, of func(cell) *stats.Estimate) column[cell] {
		return figure(name, help, func(c cell) value {
			if !shown {
				return value{}
			}
			return point(of(c), 1)
		})
	}
	reads := r.Measure != compare.ByActive
	return newTable(ranked(r), cellStanding, append(settingColumns(r),
		figure(r.Measure, "Share of probes whose page was at hand, with its 95% interval.", func(c cell) value { return interval(measure(r, c.Scores), 1, 0, 100) }),
		figure("vs best", gapHelp, func(c cell) value { return gap(c.Standing, 1) }),
		share("active", "Share of probes whose page was still in the context.", reads && simulated(r), func(c cell) *stats.Estimate { return c.Active }),
		share("hit@1", "The reader's first pick holds evidence, among probes whose page was evicted.", reads, func(c cell) *stats.Estimate { return c.Hit1 }),
		share("hit@3", "One of its first three picks does.", reads, func(c cell) *stats.Estimate { return c.Hit3 }),
		share("trigger", "The model called recall, among probes whose page was evicted.", true, func(c cell) *stats.Estimate { return c.Trigger }),
		share("precision", "Share of recalls that brought evidence back.", r.Cells[0].Trigger != nil, func(c cell) *stats.Estimate { return c.Precision }),
		share("named", "The page's bookmark names the fact's subject or its answer.", reads, func(c cell) *stats.Estimate { return c.Named }),
		share("overlap", "Share of keywords that another bookmark of the conversation also has.", reads, func(c cell) *stats.Estimate { return &stats.Estimate{Value: c.Overlap} }),
		figure("bookmark tokens", "Tokens of all bookmarks in the context, for one probe.", func(c cell) value { return fixed(c.Tokens.Bookmarks, 0) }),
		figure("active tokens", "Tokens of the active pages, for one probe.", func(c cell) value { return unlessZero(c.Tokens.Active, 0) }),
		figure("recalled tokens", "Tokens of the recalled pages, for one probe.", func(c cell) value { return fixed(c.Tokens.Recalled, 0) }),
		figure("seconds", "Time to label and to read.", func(c cell) value { return fixed(c.Labelling.Plus(c.Reading).Seconds, 2) }),
		figure("LLM tokens", "Tokens paid for in this run, to label and to read.", func(c cell) value { return unlessZero(float64(c.Labelling.Plus(c.Reading).Tokens), 0) }),
		figure("LLM cost", "At the price given.", func(c cell) value { return unlessZero(c.Labelling.Plus(c.Reading).Cost, 4) }),
	))
}

// categoriesTable shows the largest categories for the best cells. It has no rows without two categories.
func categoriesTable(r *compare.Report, mostRows int) table {
	sizes := map[string]int{}
	for name, scores := range r.Cells[0].Categories {
		sizes[name] = scores.Accuracy.N
	}
	if len(sizes) < 2 {
		return table{}
	}
	names := slices.SortedFunc(maps.Keys(sizes), func(a, b string) int { return cmp.Or(cmp.Compare(sizes[b], sizes[a]), cmp.Compare(a, b)) })
	columns := settingColumns(r)
	for _, name := range slices.Sorted(slices.Values(names[:min(len(names), mostCategories)])) {
		columns = append(columns, figure(fmt.Sprintf("%s (%d)", name, sizes[name]), "", func(c *compare.Cell) value {
			return point(measure(r, c.Categories[name]), 1)
		}))
	}
	t := newTable(ranked(r)[:min(len(r.Cells), mostRows)], cellStanding, columns)
	t.Caption = "The number of probes is in brackets."
	if len(r.Cells) > mostRows || len(names) > mostCategories {
		t.Caption += " These are the best rows and the largest categories; --json has all."
	}
	return t
}

func answersTable(a *compare.Answers) table {
	type method = *compare.AnswerRow
	columns := []column[method]{
		words("method", func(m method) string { return m.Method }),
		words("setting", func(m method) string { return m.Bookmarks }),
		figure("score", "Mean score from 1 to 5, with its 95% interval.", func(m method) value { return interval(m.Score, 2, 1, 5) }),
		figure("vs best", gapHelp, func(m method) value { return gap(m.Standing, 2) }),
	}
	for i, judge := range a.Judges {
		if len(a.Judges) > 1 {
			columns = append(columns, figure(judge, "This judge's mean score.", func(m method) value { return point(m.ByJudge[i], 2) }))
		}
	}
	rows := slices.SortedStableFunc(slices.Values(a.Rows), func(x, y method) int { return cmp.Compare(y.Score.Value, x.Score.Value) })
	return newTable(rows, func(m method) verdict.Standing { return m.Standing }, append(columns,
		figure("evidence shown", "Share of probes for which the model saw a turn with evidence.", func(m method) value { return point(m.Evidence, 1) }),
		figure("tokens", "Tokens for one answer, over all its requests.", func(m method) value { return unlessZero(m.Tokens, 0) }),
		figure("LLM cost", "To answer and to judge, at the price given.", func(m method) value { return unlessZero(m.Answering.Plus(m.Judging).Cost, 4) }),
	))
}

func agreementLines(a *compare.Answers) (lines []string) {
	for _, pair := range a.Agreement {
		line := fmt.Sprintf("Judges %s and %s: the same score for %.0f%% of %d answers, within one point for %.0f%%",
			pair.Judges[0], pair.Judges[1], pair.Exact, pair.Responses, pair.WithinOne)
		if pair.Kappa != nil {
			line += fmt.Sprintf(", weighted kappa %.2f", *pair.Kappa)
		}
		if pair.SameOrder {
			lines = append(lines, line+". They agree on the order of the methods.")
		} else {
			lines = append(lines, line+". They differ on the order of the methods.")
		}
	}
	return lines
}
