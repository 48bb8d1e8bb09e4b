package render

import (
	"encoding/csv"
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"dogear/internal/compare"
	"dogear/internal/compare/probe"
	"dogear/internal/compare/stats"
	"dogear/internal/compare/verdict"
)

// reportWith puts text in every place that the user's files or flags can reach.
func reportWith(text string) *compare.Report {
	share := &stats.Estimate{Value: 40, Low: 30, High: 50, N: 100}
	scores := compare.Scores{Accuracy: share, Hit1: share, Hit3: share, Active: share}
	r := &compare.Report{
		Probes:  compare.Probes{Source: "file", File: text, Used: 100, Problems: []probe.Problem{{Place: text, Detail: text}}},
		Verdict: verdict.Verdict{Measure: compare.ByAccuracy, Findings: []verdict.Finding{{Varied: text, Text: text}}},
		Misses:  []compare.Miss{{Conversation: text, Question: text, Evidence: text, Right: text, Picked: text}},
		Answers: &compare.Answers{Judges: []string{text, "other"}, Rows: []*compare.AnswerRow{{Bookmarks: text, Score: share, ByJudge: []*stats.Estimate{share, nil}}}},
	}
	for _, pages := range []string{"fixed:5", "fixed:10"} {
		r.Cells = append(r.Cells, &compare.Cell{
			Setting: compare.Setting{Strategy: text, Pages: pages, Eviction: "lru"}, Scores: scores,
			Standing:   verdict.Standing{Competes: true, Gap: &stats.Gap{Estimate: stats.Estimate{Value: -2.5}}},
			Categories: map[string]compare.Scores{text: scores, "other": scores},
		})
	}
	return r
}

func TestMarkupStaysTextAndThePageLoadsNothing(t *testing.T) {
	const markup = `"></title></svg><script>x</script><img src=x>`
	var page strings.Builder
	if err := HTML(&page, reportWith(markup)); err != nil {
		t.Fatal(err)
	}
	root, err := html.Parse(strings.NewReader(page.String()))
	if err != nil {
		t.Fatal(err)
	}
	elements, shown := map[string]int{}, 0
	for node := range root.Descendants() {
		if node.Type == html.ElementNode {
			elements[node.Data]++
		} else if node.Data == markup {
			shown++
		}
		if slices.ContainsFunc(node.Attr, func(a html.Attribute) bool { return a.Key == "src" || a.Key == "href" }) {
			t.Errorf("<%s> loads something", node.Data)
		}
	}
	if elements["script"]+elements["img"] > 0 || elements["circle"] != 4 || shown < 10 {
		t.Errorf("the page has %v, and shows the text %d times", elements, shown)
	}
	if strings.Contains(page.String(), "NaN") || strings.Contains(page.String(), "ZgotmplZ") {
		t.Error("a chart has a broken value")
	}
}

func TestTheBestOfACrowdedChartHasItsLabel(t *testing.T) {
	r := reportWith("distinct")
	r.Cells = nil
	for n := range 48 {
		value := 60 - float64(n)/16
		share := &stats.Estimate{Value: value, Low: value - 5, High: value + 5}
		r.Cells = append(r.Cells, &compare.Cell{
			Setting: compare.Setting{Strategy: "distinct", Pages: fmt.Sprint("topic-shift:0.", 100+n), Eviction: "lru"},
			Scores:  compare.Scores{Accuracy: share}, Standing: verdict.Standing{Competes: n >= 24}, Tokens: compare.Tokens{Total: float64(1000 + n%7*90)},
		})
	}
	for _, width := range []float64{wideChart, narrowChart} {
		dots := newScatter(r, "", width).Dots
		if best := dots[23]; best.Label == nil || best.Label.Text != "topic-shift:0.124" {
			t.Errorf("at %v the best dot is %+v", width, best)
		}
	}
}

func TestFormulasStayTextInCSV(t *testing.T) {
	for text, want := range map[string]string{
		"=1+1": "'=1+1", "+1": "'+1", "-1": "'-1", "@SUM(A1)": "'@SUM(A1)", "\t=1": "\t'=1", " =1": " '=1", "a;=1": "a;'=1", "llm-batch": "llm-batch",
	} {
		var sheet strings.Builder
		if err := CSV(&sheet, reportWith(text), func(s string) string { return s }); err != nil {
			t.Fatal(err)
		}
		records, err := csv.NewReader(strings.NewReader(sheet.String())).ReadAll()
		if err != nil {
			t.Fatal(err)
		}
		field := func(row int, column string) string { return records[row][slices.Index(records[0], column)] }
		if field(1, "strategy") != want || field(3, "setting") != want || field(1, "accuracy_in_"+want) != "40" || field(1, "gap_to_best") != "-2.5" {
			t.Errorf("%q gave %q", text, records)
		}
	}
}

func TestProblemsAreCountedAndTheFirstNamed(t *testing.T) {
	var problems []probe.Problem
	for _, place := range strings.Fields("a b c d e") {
		problems = append(problems, probe.Problem{Place: place, Effect: probe.Skipped, Reason: "no evidence"})
	}
	problems = append(problems, probe.Problem{Place: "f", Effect: probe.Rejected, Reason: "no question"})
	want := []string{
		"f: probe rejected: no question", "a: probe skipped: no evidence", "b: probe skipped: no evidence", "c: probe skipped: no evidence",
		"and 2 more skipped: no evidence; --json names them all",
	}
	if got := Problems(problems); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
