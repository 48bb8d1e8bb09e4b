package stats

import (
	"math"
	"math/rand/v2"
	"testing"
)

// independent puts each value in a group of its own.
func independent(values ...float64) (observed []Observation) {
	for i, v := range values {
		observed = append(observed, Observation{v, i})
	}
	return observed
}

func successes(k, n int) []Observation {
	values := make([]float64, n)
	for i := range k {
		values[i] = 1
	}
	return independent(values...)
}

func TestProportionGivesWilsonsInterval(t *testing.T) {
	for _, want := range []Estimate{{50, 40.38, 59.62, 100}, {0, 0, 27.75, 10}, {100, 83.89, 100, 20}} {
		if got := Proportion(successes(int(want.Value)*want.N/100, want.N)); *got != want {
			t.Errorf("got %+v, want %+v", *got, want)
		}
	}
	if got := Proportion(nil); got != nil {
		t.Errorf("no probes gave %+v", got)
	}
}

func TestRepeatingAProbeAddsNoCertainty(t *testing.T) {
	once := successes(3, 10)
	var often []Observation
	for range 50 {
		often = append(often, once...)
	}
	if a, b := Proportion(once), Proportion(often); a.Low != b.Low || a.High != b.High {
		t.Errorf("once %+v, repeated %+v", a, b)
	}
	if gap := PairedGap(often, 1, 0); gap.Real {
		t.Errorf("three facts made a real gap: %+v", gap)
	}
}

func TestGapMatchesTheNormalIntervalOnManyProbes(t *testing.T) {
	observed := successes(900, 3000)
	for i := range observed {
		observed[i].Value *= 100
	}
	gap, margin := PairedGap(observed, 100, 0), 100*z95*math.Sqrt(0.3*0.7/3000)
	if gap.Value != 30 || !gap.Real || math.Abs((gap.High-gap.Low)/2-margin) > 0.15*margin {
		t.Errorf("got %+v, want 30 ± %.2f", gap, margin)
	}
}

func TestFewGroupsStillCoverTheTruth(t *testing.T) {
	const runs, groups, probes = 400, 8, 10
	random, missed := rand.New(rand.NewPCG(3, 3)), 0
	for range runs {
		var observed []Observation
		for group := range groups {
			shared := 10 * random.NormFloat64()
			for range probes {
				observed = append(observed, Observation{shared + 10*random.NormFloat64(), group})
			}
		}
		if PairedGap(observed, 100, 0).Real {
			missed++
		}
	}
	if missed < runs*2/100 || missed > runs*8/100 {
		t.Errorf("%d of %d intervals leave out the true difference, want about 5%%", missed, runs)
	}
}

func TestAgreementOnFewProbesProvesLittle(t *testing.T) {
	for n, want := range map[int]float64{3: 100, 30: 10, 300: 1} {
		if gap := PairedGap(successes(0, n), 100, 0); gap.Low != -want || gap.High != want {
			t.Errorf("%d equal probes gave %+v", n, gap)
		}
	}
}

func TestKappa(t *testing.T) {
	for want, pairs := range map[float64][][2]float64{
		1:    {{1, 1}, {5, 5}},
		-1:   {{1, 5}, {5, 1}},
		0:    {{1, 1}, {1, 5}, {5, 1}, {5, 5}},
		0.88: {{1, 2}, {3, 3}, {5, 4}, {5, 5}},
	} {
		if got := Kappa(pairs); *got != want {
			t.Errorf("%v: got %v, want %v", pairs, *got, want)
		}
	}
	if got := Kappa([][2]float64{{3, 3}, {3, 3}}); got != nil {
		t.Errorf("constant scores gave %v", *got)
	}
}
