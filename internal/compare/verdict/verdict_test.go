package verdict

import (
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// tableOf has n probes, each a group of its own.
func tableOf(n int, rows ...Row) Table {
	t := Table{Rows: rows, Varied: []string{Strategy, "eviction"}, Scale: Scale{Span: 100, Negligible: 2, Decimals: 1}}
	for i := range n {
		t.Groups = append(t.Groups, i)
	}
	return t
}

// rowOf is right on the probes from first up to end, of 1,000.
func rowOf(strategy, eviction string, first, end int) Row {
	r := Row{Standing: &Standing{Competes: eviction != "belady"}, Name: strategy + " / " + eviction, Values: make([]float64, 1000)}
	r.Choices = map[string]string{Strategy: strategy, "eviction": eviction}
	for i := first; i < end; i++ {
		r.Values[i] = 100
	}
	return r
}

func TestEachThingThatVariedHasItsVerdict(t *testing.T) {
	v := tableOf(1000,
		rowOf("tfidf", "lru", 0, 400), rowOf("tfidf", "fifo", 0, 400), rowOf("tfidf", "belady", 0, 1000),
		rowOf("distinct", "lru", 0, 500), rowOf("distinct", "fifo", 0, 500), rowOf("distinct", "belady", 0, 900),
	).Decide()
	if len(v.Findings) != 2 || v.Winner != nil {
		t.Fatalf("got %+v", v)
	}
	// The normal interval of 100 in 1,000 is 8.14 to 11.86.
	if f := v.Findings[0]; !strings.HasPrefix(f.Text, "Use distinct: 10.0 points ahead of tfidf (") || math.Abs(f.Lead.Low-8.14)+math.Abs(f.Lead.High-11.86) > 0.5 {
		t.Errorf("got %+v and %+v", f, f.Lead)
	}
	if f := v.Findings[1]; f.Text != "Eviction makes no difference: lru and fifo are within 2 points with distinct." {
		t.Errorf("got %+v", f)
	}
}

func TestOutcomes(t *testing.T) {
	dear := rowOf("a", "", 0, 600)
	dear.Tokens = 900
	for want, table := range map[string]Table{
		`^These probes cannot separate a and b: a is 1.0 points ahead of b \(-.*\)\. It is really ahead of c\.$`: tableOf(1000, rowOf("c", "", 0, 100), rowOf("b", "", 300, 790), rowOf("a", "", 0, 500)),
		`^Strategy makes no difference on these probes: a is level with b \(-30.0 to 30.0\)\.$`:                  tableOf(10, rowOf("a", "", 0, 5), rowOf("b", "", 0, 5)),
		`^Use a: .*, but a probe takes 900 tokens instead of 0\.$`:                                               tableOf(1000, dear, rowOf("b", "", 0, 500)),
		`^No verdict on eviction`: tableOf(1000, rowOf("a", "lru", 0, 5), rowOf("a", "belady", 0, 500)),
		`nothing to compare`:      tableOf(1000, rowOf("a", "lru", 0, 5)),
	} {
		if got := table.Decide().Summary; !regexp.MustCompile(want).MatchString(got) {
			t.Errorf("got %q, want %s", got, want)
		}
	}
}

func TestUnfairProbesRankNoStrategy(t *testing.T) {
	table := tableOf(1000, rowOf("a", "lru", 0, 900), rowOf("a", "fifo", 0, 700), rowOf("b", "lru", 0, 10), rowOf("b", "fifo", 0, 10))
	table.Unfair = "why"
	v := table.Decide()
	if v.Winner != nil || v.Findings[0] != (Finding{Varied: Strategy, Outcome: Withheld, Text: "No verdict on strategy: why."}) || v.Findings[1].Best != "lru" {
		t.Errorf("got %+v", v)
	}
	if slices.ContainsFunc(table.Rows, func(r Row) bool { return r.Best || r.Gap != nil }) {
		t.Error("rows were ranked")
	}
}

func TestWinnerMustBeatEveryRivalButNoReference(t *testing.T) {
	if v := tableOf(1000, rowOf("weak", "lru", 0, 10), rowOf("strong", "lru", 0, 40), rowOf("weak", "belady", 0, 60)).Decide(); v.Winner == nil || *v.Winner != "strong / lru" {
		t.Errorf("got %+v", v)
	}
	if v := tableOf(1000, rowOf("weak", "", 0, 10), rowOf("strong", "", 0, 40), rowOf("close", "", 0, 38)).Decide(); v.Winner != nil {
		t.Errorf("got %+v", v)
	}
}

func TestEqualStrategiesAreSeldomRecommended(t *testing.T) {
	const runs, probes = 100, 30
	random, recommended := rand.New(rand.NewPCG(2, 2)), 0
	for range runs {
		table := tableOf(probes, rowOf("a", "lru", 0, 0), rowOf("a", "fifo", 0, 0), rowOf("b", "lru", 0, 0), rowOf("b", "fifo", 0, 0))
		for _, row := range table.Rows {
			for i := range probes {
				row.Values[i] = float64(100 * random.IntN(2))
			}
		}
		if table.find(Strategy).Outcome == Ahead {
			recommended++
		}
	}
	if recommended > runs/10 {
		t.Errorf("%d of %d runs recommended one of two equals", recommended, runs)
	}
}
