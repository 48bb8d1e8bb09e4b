package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	pretty "github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"

	"dogear/internal/compare"
	"dogear/internal/compare/probe"
	"dogear/internal/compare/verdict"
)

const (
	terminalCategoryRows = 10
	// namedProblems bounds the probes that are named for each reason.
	namedProblems = 3
)

// Text gives the report for a terminal. plain must make text from the user's files safe to print.
func Text(r *compare.Report, plain func(string) string) string {
	parts := []string{r.Probes.String() + "\n" + setup(r)}
	if r.Probes.Used > 0 {
		parts = append(parts, cellsTable(r).text(plain), strings.Join(append(verdictLines(r.Verdict), tableHelp(r)), "\n"))
	}
	if t := categoriesTable(r, terminalCategoryRows); len(t.Rows) > 0 {
		parts = append(parts, "The "+r.Measure+" by category. "+t.Caption+"\n"+t.text(plain))
	}
	if a := r.Answers; a != nil {
		parts = append(parts, fmt.Sprintf("Answers to %d probes, judged from 1 to 5\n", a.Probes)+answersTable(a).text(plain), strings.Join(append(agreementLines(a), verdictLines(a.Verdict)...), "\n"))
	}
	if lines := notes(r); len(lines) > 0 {
		parts = append(parts, "- "+strings.Join(lines, "\n- "))
	}
	return plain(strings.Join(parts, "\n\n")) + "\n"
}

func verdictLines(v verdict.Verdict) (lines []string) {
	for _, finding := range findings(v) {
		lines = append(lines, finding.Text)
	}
	return lines
}

// findings gives the summary alone where nothing varied.
func findings(v verdict.Verdict) []verdict.Finding {
	if len(v.Findings) == 0 {
		return []verdict.Finding{{Outcome: verdict.Withheld, Text: v.Summary}}
	}
	return v.Findings
}

func tableHelp(r *compare.Report) string {
	const units = "Shares are in per cent, tokens are for one probe, and ranges are 95% intervals."
	if !r.Featured().Best {
		return units
	}
	return units + " A star marks a real difference from the best row."
}

func notes(r *compare.Report) []string {
	if r.LLM == nil {
		return r.Notes
	}
	return append(slices.Clone(r.Notes), "LLM use in all: "+r.LLM.String()+".")
}

func (t table) text(plain func(string) string) string {
	out := pretty.NewWriter()
	out.Style().Options = pretty.Options{SeparateHeader: true}
	out.Style().Format.Header = text.FormatDefault
	var header pretty.Row
	var configs []pretty.ColumnConfig
	for i, h := range t.Columns {
		name := strings.Join(strings.Fields(plain(h.Name)), " ")
		header = append(header, strings.Replace(name, " tokens", "\ntokens", 1))
		if h.Numeric {
			configs = append(configs, pretty.ColumnConfig{Number: i + 1, Align: text.AlignRight, AlignHeader: text.AlignRight})
		}
	}
	out.AppendHeader(header)
	out.SetColumnConfigs(configs)
	for _, r := range t.Rows {
		var line pretty.Row
		for _, v := range r.Values {
			if v.Interval != "" {
				v.Text += fmt.Sprintf(" (%s)", v.Interval)
			}
			line = append(line, plain(v.Text))
		}
		out.AppendRow(line)
	}
	out.SuppressTrailingSpaces()
	return out.Render()
}

// Problems counts the probes that were not used as they stood, by reason, and names the first few.
func Problems(problems []probe.Problem) (lines []string) {
	order := func(a, b probe.Problem) int {
		return cmp.Or(cmp.Compare(a.Effect, b.Effect), cmp.Compare(a.Reason, b.Reason))
	}
	for rest := slices.SortedStableFunc(slices.Values(problems), order); len(rest) > 0; {
		n := 1
		for n < len(rest) && order(rest[0], rest[n]) == 0 {
			n++
		}
		for _, problem := range rest[:min(n, namedProblems)] {
			lines = append(lines, problem.String())
		}
		if n > namedProblems {
			lines = append(lines, fmt.Sprintf("and %d more %s: %s; --json names them all", n-namedProblems, rest[0].Effect, rest[0].Reason))
		}
		rest = rest[n:]
	}
	return lines
}
