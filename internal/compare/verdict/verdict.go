// Package verdict says which row of a table is best, and names a winner only where the difference is real.
package verdict

import (
	"fmt"
	"slices"
	"strings"

	"dogear/internal/compare/stats"
)

// Verdict says which row of a table is best, and whether that means anything.
type Verdict struct {
	// Measure is what rows are ranked by.
	Measure string `json:"measure"`
	// Winner is nil unless the best row is really ahead of every other that competes.
	Winner  *string `json:"winner"`
	Summary string  `json:"verdict"`
}

// Standing is a row's place in its table.
type Standing struct {
	Best bool `json:"best"`
	// Competes is false for a row that is shown only for reference.
	Competes bool `json:"competes"`
	// Gap is nil for the best row.
	Gap *stats.Gap `json:"gap_to_best"`
}

// Row is a row with a value for each probe. Values are paired by position, and nil where missing.
type Row struct {
	*Standing
	Name   string
	Values []*stats.Observation
}

func (c Row) mean() float64 {
	present := slices.DeleteFunc(slices.Clone(c.Values), func(o *stats.Observation) bool { return o == nil })
	return stats.Mean(present, func(o *stats.Observation) float64 { return o.Value })
}

func (c Row) minus(other Row) (differences []stats.Observation) {
	for i, o := range c.Values {
		if o != nil && other.Values[i] != nil {
			differences = append(differences, stats.Observation{Value: o.Value - other.Values[i].Value, Group: o.Group})
		}
	}
	return differences
}

// Decide fills in the rows' standings.
func Decide(rows []Row, measure string, seed int64) Verdict {
	best := -1
	for i, row := range rows {
		if row.Competes && (best < 0 || row.mean() > rows[best].mean()) {
			best = i
		}
	}
	if best < 0 {
		return Verdict{Measure: measure, Summary: "No winner: every row is only a reference."}
	}
	rows[best].Best = true
	var rivals []Row
	for i, row := range rows {
		if i != best {
			row.Gap = stats.PairedGap(row.minus(rows[best]), seed)
			if row.Competes {
				rivals = append(rivals, row)
			}
		}
	}
	return summarise(rows[best], rivals, measure)
}

func summarise(best Row, rivals []Row, measure string) Verdict {
	const mostNamed = 3
	var level []string
	var next *stats.Gap
	for _, rival := range rivals {
		if rival.Gap == nil || !rival.Gap.Real || rival.Gap.Value >= 0 {
			level = append(level, rival.Name)
		} else if next == nil || rival.Gap.Value > next.Value {
			next = rival.Gap
		}
	}
	v := Verdict{Measure: measure}
	switch {
	case len(level) > 0:
		if len(level) > mostNamed {
			level = append(level[:mostNamed], fmt.Sprint(len(level)-mostNamed, " more"))
		}
		v.Summary = fmt.Sprintf("No winner: %s has the best %s, but these probes cannot tell it from %s.", best.Name, measure, strings.Join(level, "; "))
	case next == nil:
		v.Summary = fmt.Sprintf("No winner: %s has nothing to compete with.", best.Name)
	default:
		v.Winner = &best.Name
		v.Summary = fmt.Sprintf("Winner: %s. Its %s is %.2f points ahead of the next (95%% interval %.2f to %.2f).", best.Name, measure, -next.Value, -next.High, -next.Low)
	}
	return v
}
