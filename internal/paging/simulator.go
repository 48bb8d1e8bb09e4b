package paging

import (
	"fmt"
	"slices"
	"strings"
)

// Simulation says how a simulated context holds pages.
type Simulation struct {
	// Policy is one of Policies.
	Policy string
	// Active is the number of pages that the context holds in full.
	Active int
	// Keep lets a recalled page stay, at the cost of another. Otherwise it leaves after its probe.
	Keep bool
}

// Validate refuses an unknown policy, and a context with no room.
func (s Simulation) Validate() error {
	if !slices.Contains(Policies(), s.Policy) {
		return fmt.Errorf("no eviction policy %q; choose from %s", s.Policy, strings.Join(Policies(), ", "))
	}
	if s.Active < 1 {
		return fmt.Errorf("%d active pages leave no room for the conversation; give 1 or more", s.Active)
	}
	return nil
}

// Simulator follows which pages of one conversation are in the context as its turns arrive and
// probes are asked. The newest page is always active, since the conversation goes on there.
type Simulator struct {
	Simulation
	policy policy
	// active holds page numbers, in the order in which they entered.
	active []int
	// uses is indexed by page number.
	uses  []pageUse
	clock int
	// probe counts the probes served.
	probe int
}

// pageUse is what a policy may know of a page's past. Times are ticks of the simulator's clock.
type pageUse struct{ last, count int }

// NewSimulator starts an empty context for a valid Simulation. future lists the pages that each
// probe will need, in the order of the calls to Serve; only belady looks at it.
func NewSimulator(s Simulation, future [][]int) *Simulator {
	sim := &Simulator{Simulation: s, uses: make([]pageUse, 1)}
	sim.policy = newPolicy(s, future)
	return sim
}

// Advance lets turns arrive until the given page has begun.
func (s *Simulator) Advance(page int) {
	for s.Newest() < page {
		s.uses = append(s.uses, pageUse{last: s.tick()})
		s.admit(s.Newest(), nil)
	}
}

// Newest is the number of the page that the latest turn is on.
func (s *Simulator) Newest() int { return len(s.uses) - 1 }

// Holds reports whether a page is active.
func (s *Simulator) Holds(page int) bool { return slices.Contains(s.active, page) }

// Serve ends a probe that used the given pages, whether they were active or recalled.
// Pages that have not begun are ignored.
func (s *Simulator) Serve(pages []int) {
	s.probe++
	pages = slices.DeleteFunc(slices.Clone(pages), func(page int) bool { return page < 1 || page > s.Newest() })
	if learner, ok := s.policy.(policyLearner); ok {
		learner.observe(s, pages)
	}
	for _, page := range pages {
		s.uses[page] = pageUse{last: s.tick(), count: s.uses[page].count + 1}
	}
	for _, page := range pages {
		if s.Keep && !s.Holds(page) {
			s.admit(page, pages)
		}
	}
}

// admit makes a page active, unless every place is held by the newest page or one in use.
func (s *Simulator) admit(page int, inUse []int) {
	if len(s.active) == s.Active {
		candidates := slices.DeleteFunc(slices.Clone(s.active), func(page int) bool {
			return page == s.Newest() || slices.Contains(inUse, page)
		})
		if len(candidates) == 0 {
			return
		}
		at := slices.Index(s.active, s.policy.victim(s, candidates))
		s.active = slices.Delete(s.active, at, at+1)
	}
	s.active = append(s.active, page)
}

func (s *Simulator) tick() int {
	s.clock++
	return s.clock
}
