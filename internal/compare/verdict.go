package compare

import (
	"fmt"
	"strings"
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
	Gap *Gap `json:"gap_to_best"`
}

// contender is a row with a value for each probe. Values are paired by position, and nil where missing.
type contender struct {
	*Standing
	name   string
	values []*observation
}

func (c contender) mean() float64 {
	var total block
	for _, o := range c.values {
		if o != nil {
			total.add(block{o.value, 1})
		}
	}
	return total.sum / max(1, total.count)
}

func (c contender) minus(other contender) (differences []observation) {
	for i, o := range c.values {
		if o != nil && other.values[i] != nil {
			differences = append(differences, observation{o.value - other.values[i].value, o.group})
		}
	}
	return differences
}

// decide fills in the rows' standings.
func decide(rows []contender, measure string, seed int64) Verdict {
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
	var rivals []contender
	for i, row := range rows {
		if i != best {
			row.Gap = pairedGap(row.minus(rows[best]), seed)
			if row.Competes {
				rivals = append(rivals, row)
			}
		}
	}
	return pronounce(rows[best], rivals, measure)
}

func pronounce(best contender, rivals []contender, measure string) Verdict {
	const mostNamed = 3
	var level []string
	var next *Gap
	for _, rival := range rivals {
		if rival.Gap == nil || !rival.Gap.Real || rival.Gap.Value >= 0 {
			level = append(level, rival.name)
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
		v.Summary = fmt.Sprintf("No winner: %s has the best %s, but these probes cannot tell it from %s.", best.name, measure, strings.Join(level, "; "))
	case next == nil:
		v.Summary = fmt.Sprintf("No winner: %s has nothing to compete with.", best.name)
	default:
		v.Winner = &best.name
		v.Summary = fmt.Sprintf("Winner: %s. Its %s is %.2f points ahead of the next (95%% interval %.2f to %.2f).", best.name, measure, -next.Value, -next.High, -next.Low)
	}
	return v
}
