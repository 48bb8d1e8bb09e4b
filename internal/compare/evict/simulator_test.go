package evict

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"dogear/internal/proptest"
)

// request is a probe that needs one page, asked when the newest page has begun.
type request struct{ newest, page int }

// countMisses replays one conversation with a perfect reader.
func countMisses(sim *Simulator, steps []request) (misses int) {
	var future [][]int
	for _, step := range steps {
		future = append(future, []int{step.page})
	}
	sim.Begin(future)
	for _, step := range steps {
		sim.Advance(step.newest)
		if !sim.Holds(step.page) {
			misses++
		}
		sim.Serve([]int{step.page}, nil)
	}
	return misses
}

func drawSteps(t *rapid.T, most int) []request {
	steps, newest := make([]request, rapid.IntRange(0, most).Draw(t, "probes")), 1
	for i := range steps {
		newest += rapid.SampledFrom([]int{0, 0, 0, 1, 2}).Draw(t, "arrivals")
		steps[i] = request{newest, rapid.IntRange(1, newest).Draw(t, "page")}
	}
	return steps
}

func TestEachPolicyEvictsItsOwnPage(t *testing.T) {
	// Before page 6 arrives, 1 came first, 2 was used longest ago, 3 least often, and 4 is needed last.
	past, future := []int{2, 2, 3, 1, 1, 4, 4, 5, 5}, []int{1, 2, 3, 5, 4}
	var steps []request
	for _, page := range past {
		steps = append(steps, request{5, page})
	}
	var needs [][]int
	for _, page := range slices.Concat(past, future) {
		needs = append(needs, []int{page})
	}
	for policy, evicted := range map[string]int{"fifo": 1, "lru": 2, "lfu": 3, "belady": 4} {
		sim := NewSimulator(Simulation{Policy: policy, Active: 5, Keep: true})
		sim.Begin(needs)
		for _, step := range steps {
			sim.Advance(step.newest)
			sim.Serve([]int{step.page}, nil)
		}
		sim.Advance(6)
		if sim.Holds(evicted) || len(sim.active) != 5 {
			t.Errorf("%s holds %v, want all but %d", policy, sim.active, evicted)
		}
	}
}

func TestRecalledPageStaysOnlyWithKeep(t *testing.T) {
	for keep, want := range map[bool]int{true: 1, false: 3} {
		sim := NewSimulator(Simulation{Policy: "lru", Active: 2, Keep: keep})
		if got := countMisses(sim, []request{{4, 1}, {4, 1}, {4, 1}, {4, 4}}); got != want {
			t.Errorf("keep %v: %d misses, want %d", keep, got, want)
		}
	}
}

func TestContextHoldsTheNewestPageAndNoMoreThanItsSize(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		s := Simulation{rapid.SampledFrom(Policies()).Draw(t, "policy"), rapid.IntRange(1, 4).Draw(t, "active"), rapid.Bool().Draw(t, "keep")}
		sim := NewSimulator(s)
		sim.Begin(nil)
		for _, step := range drawSteps(t, 30) {
			sim.Advance(step.newest)
			pages := rapid.SliceOfN(rapid.IntRange(1, step.newest), 0, 4)
			sim.Serve(pages.Draw(t, "useful"), pages.Draw(t, "wasted"))
			distinct := slices.Compact(slices.Sorted(slices.Values(sim.active)))
			if len(distinct) != min(s.Active, step.newest) || len(distinct) != len(sim.active) || slices.Max(distinct) != step.newest {
				t.Fatalf("at page %d the context holds %v", step.newest, sim.active)
			}
		}
	})
}

func TestNoPolicyMissesLessThanBelady(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		steps, active := drawSteps(t, 60), rapid.IntRange(1, 6).Draw(t, "active")
		bound := countMisses(NewSimulator(Simulation{Oracle, active, true}), steps)
		for _, policy := range Policies() {
			if got := countMisses(NewSimulator(Simulation{policy, active, true}), steps); got < bound {
				t.Fatalf("%s misses %d times and belady %d", policy, got, bound)
			}
		}
	})
}

// fewestMisses tries every choice of victim. held is the active pages.
func fewestMisses(steps []request, held []int, newest, size int) int {
	if len(steps) == 0 {
		return 0
	}
	entering, cost, rest := steps[0].page, 1, steps[1:]
	if newest < steps[0].newest {
		newest++
		entering, cost, rest = newest, 0, steps
	} else if slices.Contains(held, entering) {
		return fewestMisses(rest, held, newest, size)
	}
	if len(held) < size {
		return cost + fewestMisses(rest, append(slices.Clone(held), entering), newest, size)
	}
	best := len(steps)
	for i, victim := range held {
		if victim != newest {
			best = min(best, fewestMisses(rest, slices.Replace(slices.Clone(held), i, i+1, entering), newest, size))
		}
	}
	return cost + best
}

func TestBeladyMatchesExhaustiveSearch(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		steps, active := drawSteps(t, 8), rapid.IntRange(2, 3).Draw(t, "active")
		if got, want := countMisses(NewSimulator(Simulation{Oracle, active, true}), steps), fewestMisses(steps, nil, 0, active); got != want {
			t.Fatalf("belady misses %d times where %d is possible", got, want)
		}
	})
}
