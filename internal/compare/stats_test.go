package compare

import (
	"math"
	"math/rand/v2"
	"testing"
)

// independent puts each value in a group of its own.
func independent(values ...float64) (observed []observation) {
	for i, v := range values {
		observed = append(observed, observation{v, i})
	}
	return observed
}

func successes(k, n int) []observation {
	values := make([]float64, n)
	for i := range k {
		values[i] = 1
	}
	return independent(values...)
}

func TestProportionGivesWilsonsInterval(t *testing.T) {
	for _, want := range []Estimate{{50, 40.38, 59.62, 100}, {0, 0, 27.75, 10}, {100, 83.89, 100, 20}} {
		if got := proportion(successes(int(want.Value)*want.N/100, want.N)); *got != want {
			t.Errorf("got %+v, want %+v", *got, want)
		}
	}
	if got := proportion(nil); got != nil {
		t.Errorf("no probes gave %+v", got)
	}
}

func TestRepeatingAProbeAddsNoCertainty(t *testing.T) {
	once := successes(3, 10)
	var often []observation
	for range 50 {
		often = append(often, once...)
	}
	if a, b := proportion(once), proportion(often); a.Low != b.Low || a.High != b.High {
		t.Errorf("once %+v, repeated %+v", a, b)
	}
	if gap := pairedGap(often, 0); gap.Real {
		t.Errorf("three facts made a real gap: %+v", gap)
	}
}

func TestGapMatchesTheNormalIntervalOnManyProbes(t *testing.T) {
	observed := successes(900, 3000)
	rand.New(rand.NewPCG(1, 1)).Shuffle(3000, func(i, j int) { observed[i].group, observed[j].group = observed[j].group, observed[i].group })
	for i := range observed {
		observed[i].value *= 100
	}
	gap, margin := pairedGap(observed, 0), 100*z95*math.Sqrt(0.3*0.7/3000)
	if gap.Value != 30 || !gap.Real || math.Abs((gap.High-gap.Low)/2-margin) > 0.15*margin {
		t.Errorf("got %+v, want 30 ± %.2f", gap, margin)
	}
}

func TestEqualRowsSeldomGiveAWinner(t *testing.T) {
	const runs = 100
	dice, winners := rand.New(rand.NewPCG(2, 2)), 0
	for range runs {
		rows := []contender{{Standing: &Standing{Competes: true}}, {Standing: &Standing{Competes: true}}}
		for i := range 80 {
			rows[i%2].values = append(rows[i%2].values, &observation{float64(dice.IntN(2)), i / 2})
		}
		if decide(rows, ByAccuracy, 0).Winner != nil {
			winners++
		}
	}
	if winners > runs/10 {
		t.Errorf("%d of %d runs named a winner among equals", winners, runs)
	}
}

func TestWinnerMustBeatEveryRivalButNoReference(t *testing.T) {
	row := func(name string, hits int, competes bool) contender {
		c := contender{Standing: &Standing{Competes: competes}, name: name}
		for _, o := range successes(hits, 60) {
			c.values = append(c.values, &o)
		}
		return c
	}
	if v := decide([]contender{row("weak", 10, true), row("strong", 40, true), row("oracle", 60, false)}, ByAccuracy, 0); v.Winner == nil || *v.Winner != "strong" {
		t.Errorf("got %+v", v)
	}
	if v := decide([]contender{row("weak", 10, true), row("strong", 40, true), row("close", 38, true)}, ByAccuracy, 0); v.Winner != nil {
		t.Errorf("got %+v", v)
	}
}

func TestKappa(t *testing.T) {
	for want, pairs := range map[float64][][2]float64{
		1:    {{1, 1}, {5, 5}},
		-1:   {{1, 5}, {5, 1}},
		0:    {{1, 1}, {1, 5}, {5, 1}, {5, 5}},
		0.88: {{1, 2}, {3, 3}, {5, 4}, {5, 5}},
	} {
		if got := kappa(pairs); *got != want {
			t.Errorf("%v: got %v, want %v", pairs, *got, want)
		}
	}
	if got := kappa([][2]float64{{3, 3}, {3, 3}}); got != nil {
		t.Errorf("constant scores gave %v", *got)
	}
}
