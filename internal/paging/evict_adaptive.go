package paging

import (
	"cmp"
	"slices"
)

// adaptiveMemory is the weight that a past hit keeps with each new probe.
const adaptiveMemory = 0.98

// adaptive runs lfu, lru and fifo in the shadow of the real context, on the pages that probes have
// used so far, and evicts a page that the one with most recent hits does not hold.
type adaptive struct{ shadows []*shadow }

type shadow struct {
	*Simulator
	hits float64
}

func newAdaptive(s Simulation, _ [][]int) policy {
	var a adaptive
	for _, s.Policy = range []string{"lfu", "lru", "fifo"} {
		a.shadows = append(a.shadows, &shadow{Simulator: NewSimulator(s, nil)})
	}
	return a
}

func (a adaptive) observe(s *Simulator, pages []int) {
	for _, shadow := range a.shadows {
		shadow.Advance(s.Newest())
		shadow.hits *= adaptiveMemory
		if slices.ContainsFunc(pages, shadow.Holds) {
			shadow.hits++
		}
		shadow.Serve(pages)
	}
}

func (a adaptive) victim(s *Simulator, candidates []int) int {
	leader := slices.MaxFunc(a.shadows, func(x, y *shadow) int { return cmp.Compare(x.hits, y.hits) })
	leader.Advance(s.Newest())
	if unwanted := slices.DeleteFunc(slices.Clone(candidates), leader.Holds); len(unwanted) > 0 {
		candidates = unwanted
	}
	return leader.policy.victim(s, candidates)
}
