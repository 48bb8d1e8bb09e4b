package verdict

import (
	"fmt"
	"slices"
	"strings"

	"dogear/internal/compare/stats"
)

// Outcome is the kind of a finding.
type Outcome string

// The outcomes of a finding.
const (
	// Ahead says that the best value is really ahead of every other.
	Ahead Outcome = "ahead"
	// Level says that all values are within Scale.Negligible of the best, intervals included.
	Level Outcome = "level"
	// Unclear says that these probes are too few to tell.
	Unclear Outcome = "unclear"
	// Withheld says that no fair comparison was possible.
	Withheld Outcome = "withheld"
)

// Finding is the verdict on one thing that varied.
type Finding struct {
	Varied  string  `json:"varied"`
	Outcome Outcome `json:"outcome"`
	// Lead is how far Best is ahead of Next, its closest rival.
	Best string     `json:"best,omitempty"`
	Next string     `json:"next,omitempty"`
	Lead *stats.Gap `json:"lead,omitzero"`
	// Strategy is the one that it was measured with, where there were several.
	Strategy string `json:"with_strategy,omitempty"`
	Text     string `json:"text"`
}

// dearer is the ratio of tokens from which a recommendation names its price.
const dearer = 1.1

// rival is a value, with how far the best is ahead of it.
type rival struct {
	Row
	lead *stats.Gap
}

func (t Table) find(varied string) Finding {
	f := Finding{Varied: varied, Outcome: Withheld}
	rows := slices.DeleteFunc(slices.Clone(t.Rows), func(r Row) bool { return !r.Competes || r.Choices[varied] == "" })
	if varied != Strategy {
		f.Strategy, rows = withLeadingStrategy(rows)
	}
	values := averageBy(rows, varied)
	rivals := t.rivals(values)
	switch {
	case varied == Strategy && t.Unfair != "":
		f.Text = fmt.Sprintf("No verdict on %s: %s.", varied, t.Unfair)
	case len(rivals) == 0:
		f.Text = fmt.Sprintf("No verdict on %s: fewer than two can be ranked here, as the notes explain.", varied)
	default:
		t.judge(&f, values[0], rivals)
	}
	return f
}

// withLeadingStrategy drops the rows of the other strategies, which nobody would go on to use.
func withLeadingStrategy(rows []Row) (leader string, kept []Row) {
	strategies := averageBy(rows, Strategy)
	if len(strategies) < 2 {
		return "", rows
	}
	leader = strategies[0].Name
	return leader, slices.DeleteFunc(rows, func(r Row) bool { return r.Choices[Strategy] != "" && r.Choices[Strategy] != leader })
}

// valuesOf lists the values of a thing, in the order of the rows.
func valuesOf(rows []Row, varied string) (values []string) {
	for _, row := range rows {
		if value := row.Choices[varied]; value != "" && !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	return values
}

// averageBy gives a row for each value of a thing, best first: the mean of its rows, probe by probe.
// Taking each value's best row instead would pick out luck.
func averageBy(rows []Row, varied string) (averages []Row) {
	for _, value := range valuesOf(rows, varied) {
		own := slices.DeleteFunc(slices.Clone(rows), func(r Row) bool { return r.Choices[varied] != value })
		average := Row{Name: value, Tokens: stats.Mean(own, func(r Row) float64 { return r.Tokens })}
		for i := range own[0].Values {
			average.Values = append(average.Values, stats.Mean(own, func(r Row) float64 { return r.Values[i] }))
		}
		averages = append(averages, average)
	}
	return bestFirst(averages)
}

// rivals sets the first of the rows against the others. It gives none if some pair shares no probe.
func (t Table) rivals(rows []Row) (rivals []rival) {
	for i := 1; i < len(rows); i++ {
		lead := t.gap(rows[0], rows[i])
		if lead == nil {
			return nil
		}
		rivals = append(rivals, rival{rows[i], lead})
	}
	return rivals
}

func (t Table) judge(f *Finding, best Row, rivals []rival) {
	near, behind := []string{best.Name}, []string{}
	negligible, tied := true, true
	for _, r := range rivals {
		if r.lead.Low > 0 {
			behind = append(behind, r.Name)
		} else {
			near = append(near, r.Name)
		}
		negligible = negligible && max(-r.lead.Low, r.lead.High) <= t.Scale.Negligible
		tied = tied && r.lead.Value == 0
	}
	next := rivals[max(0, slices.IndexFunc(rivals, func(r rival) bool { return r.lead.Low <= 0 }))]
	f.Outcome, f.Best, f.Next, f.Lead = Unclear, best.Name, next.Name, next.lead
	subject := strings.ToUpper(f.Varied[:1]) + f.Varied[1:]
	switch {
	case len(near) == 1:
		f.Outcome, f.Text = Ahead, fmt.Sprintf("Use %s: %s%s.", f.Best, t.describeLead(f), price(best, next.Row))
	case negligible:
		f.Outcome, f.Text = Level, fmt.Sprintf("%s makes no difference: %s are within %v points%s.", subject, list(slices.Concat(near, behind)), t.Scale.Negligible, f.condition())
	case tied:
		f.Text = fmt.Sprintf("%s makes no difference on these probes: %s is %s.", subject, f.Best, t.describeLead(f))
	default:
		f.Text = fmt.Sprintf("These probes cannot separate %s: %s is %s.", list(near), f.Best, t.describeLead(f))
		if len(behind) > 0 {
			f.Text += fmt.Sprintf(" It is really ahead of %s.", list(behind))
		}
	}
}

func (t Table) describeLead(f *Finding) string {
	decimals, lead := t.Scale.Decimals, "level with"
	if f.Lead.Value != 0 {
		lead = fmt.Sprintf("%.*f points ahead of", decimals, f.Lead.Value)
	}
	return fmt.Sprintf("%s %s (%.*f to %.*f)%s", lead, f.Next, decimals, f.Lead.Low, decimals, f.Lead.High, f.condition())
}

func (f *Finding) condition() string {
	if f.Strategy == "" {
		return ""
	}
	return " with " + f.Strategy
}

func price(best, next Row) string {
	if best.Tokens <= dearer*next.Tokens {
		return ""
	}
	return fmt.Sprintf(", but a probe takes %.0f tokens instead of %.0f", best.Tokens, next.Tokens)
}

// list joins names as a sentence does.
func list(names []string) string {
	last := len(names) - 1
	if last == 0 {
		return names[0]
	}
	return strings.Join(names[:last], ", ") + " and " + names[last]
}
