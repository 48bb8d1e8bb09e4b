// Package verdict draws conclusions from rows that were put to the same probes: which row is best,
// and which value to choose for each thing that varied. It recommends only what is really ahead.
package verdict

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"dogear/internal/compare/stats"
)

// Verdict is the conclusions from one table.
type Verdict struct {
	// Measure is what rows are ranked by.
	Measure string `json:"measure"`
	// Winner is nil unless the best row is really ahead of every other that competes.
	Winner *string `json:"winner"`
	// Summary joins the texts of the Findings.
	Summary  string    `json:"verdict"`
	Findings []Finding `json:"verdicts"`
}

// Standing is a row's place in its table.
type Standing struct {
	Best bool `json:"best"`
	// Competes is false for a row that is shown only for reference.
	Competes bool `json:"competes"`
	// Gap is nil for the best row.
	Gap *stats.Gap `json:"gap_to_best"`
}

// Row is one setting's results.
type Row struct {
	*Standing
	Name string
	// Choices gives the row's value of each of Table.Varied that applies to it.
	Choices map[string]string
	// Values has one for each probe, which is NaN where it is missing.
	Values []float64
	// Tokens is what a probe costs.
	Tokens float64
}

// Strategy is the choice that the others depend on: they are judged with the leading strategy.
const Strategy = "strategy"

// Table is rows to compare.
type Table struct {
	Rows []Row
	// Varied names the things that may differ between rows.
	Varied  []string
	Measure string
	Scale   Scale
	// Groups has one for each probe, as in stats.Observation.
	Groups []int
	Seed   int64
	// Unfair, if set, says why these probes cannot rank strategies.
	Unfair string
}

// Scale describes the values of a measure.
type Scale struct {
	// Span is the highest value less the lowest. A difference within Negligible is of no account.
	Span, Negligible float64
	Decimals         int
}

// Decide gives a finding for each thing that varied, and fills in the rows' standings.
func (t Table) Decide() Verdict {
	v := Verdict{Measure: t.Measure, Summary: "No verdict: there is nothing to compare."}
	var texts []string
	for _, varied := range t.Varied {
		if len(valuesOf(t.Rows, varied)) > 1 {
			finding := t.find(varied)
			v.Findings, texts = append(v.Findings, finding), append(texts, finding.Text)
			v.Summary = strings.Join(texts, " ")
		}
	}
	if t.Unfair == "" || len(valuesOf(t.Rows, Strategy)) < 2 {
		v.Winner = t.rankRows()
	}
	return v
}

// rankRows sets each row against the best, which it names if it beats all that compete.
func (t Table) rankRows() (winner *string) {
	competing := slices.DeleteFunc(slices.Clone(t.Rows), func(r Row) bool { return !r.Competes })
	if len(competing) == 0 {
		return nil
	}
	best := bestFirst(competing)[0]
	best.Best = true
	wins := len(competing) > 1
	for _, row := range t.Rows {
		if !row.Best {
			row.Gap = t.gap(row, best)
			wins = wins && (!row.Competes || row.Gap != nil && row.Gap.High < 0)
		}
	}
	if !wins {
		return nil
	}
	return &best.Name
}

// gap is how far a is ahead of b, or nil if they have no probe in common.
func (t Table) gap(a, b Row) *stats.Gap {
	var differences []stats.Observation
	for i, group := range t.Groups {
		if difference := a.Values[i] - b.Values[i]; !math.IsNaN(difference) {
			differences = append(differences, stats.Observation{Value: difference, Group: group})
		}
	}
	return stats.PairedGap(differences, t.Scale.Span, t.Seed)
}

// bestFirst sorts rows by their mean. Equal rows keep their order.
func bestFirst(rows []Row) []Row {
	slices.SortStableFunc(rows, func(a, b Row) int { return cmp.Compare(mean(b.Values), mean(a.Values)) })
	return rows
}

// mean leaves out missing values, and is NaN if all are missing.
func mean(values []float64) float64 {
	var sum, n float64
	for _, value := range values {
		if !math.IsNaN(value) {
			sum, n = sum+value, n+1
		}
	}
	return sum / n
}
