package evict

import (
	"cmp"
	"slices"
)

// adaptiveMemory is the weight that the past keeps with each probe: a half-life of about 700.
const adaptiveMemory = 0.999

// adaptive runs four policies in the shadow of the real context, on the pages that probes have
// found useful, and evicts a page that the one with most hits does not hold. So a page recalled in
// vain leaves early. One conversation has too few probes to tell policies apart, so the hits carry
// over to the next.
type adaptive struct{ shadows []*shadow }

type shadow struct {
	*Simulator
	hits float64
}

func newAdaptive() policy {
	var a adaptive
	for _, p := range []policy{lfu{}, lru{}, fifo{}, new(likeliest)} {
		a.shadows = append(a.shadows, &shadow{Simulator: &Simulator{policy: p}})
	}
	return a
}

func (a adaptive) observe(s *Simulator, pages []int) {
	for _, shadow := range a.shadows {
		shadow.follow(s)
		shadow.hits *= adaptiveMemory
		if slices.ContainsFunc(pages, shadow.Holds) {
			shadow.hits++
		}
		shadow.Serve(pages, nil)
	}
}

func (a adaptive) victim(s *Simulator, candidates []int) int {
	leader := slices.MaxFunc(a.shadows, func(x, y *shadow) int { return cmp.Compare(x.hits, y.hits) })
	leader.follow(s)
	if unwanted := slices.DeleteFunc(slices.Clone(candidates), leader.Holds); len(unwanted) > 0 {
		candidates = unwanted
	}
	return leader.policy.victim(leader.Simulator, candidates)
}

// follow brings the shadow to the conversation and the page that s is at.
func (sh *shadow) follow(s *Simulator) {
	if sh.conversation != s.conversation {
		sh.Begin(nil)
		sh.Simulation, sh.conversation = s.Simulation, s.conversation
	}
	sh.Advance(s.Newest())
}
