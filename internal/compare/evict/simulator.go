// Package evict simulates a context that holds a few pages, under a policy that says which page
// leaves when another comes in. The newest page never leaves, and only the Oracle sees the future.
package evict

import "slices"

// Simulation says how a simulated context holds pages.
type Simulation struct {
	// Policy is one of Policies.
	Policy string
	// Active is the number of pages that the context holds in full.
	Active int
	// Keep lets a recalled page stay, at the cost of another. Otherwise it leaves after its probe.
	Keep bool
}

// Learns reports whether the policy carries what it has seen from one conversation to the next,
// so that conversations must pass through one Simulator, in order.
func (s Simulation) Learns() bool {
	_, learns := newPolicy(s.Policy).(policyLearner)
	return learns
}

// Simulator follows which pages of a conversation are in the context as its turns arrive and
// probes are asked. The newest page is always active, since the conversation goes on there.
type Simulator struct {
	Simulation
	policy policy
	// conversation counts the calls to Begin, and probe the calls to Serve since the last.
	conversation, probe int
	// active holds page numbers, in the order in which they entered.
	active []int
	// uses is indexed by page number.
	uses []pageUse
	// future lists the probes that will need each page.
	future map[int][]int
	clock  int
}

// pageUse is a page's past: how often it was used, and the clock and the probe count at the last time.
type pageUse struct{ count, last, probe int }

// NewSimulator takes a known policy and at least one active page. Call Begin before each conversation.
func NewSimulator(s Simulation) *Simulator {
	return &Simulator{Simulation: s, policy: newPolicy(s.Policy)}
}

// Begin empties the context. future lists the pages that each probe will need, in the order of
// the calls to Serve; only the oracle looks at it.
func (s *Simulator) Begin(future [][]int) {
	s.conversation++
	s.probe, s.active, s.uses, s.future = 0, nil, make([]pageUse, 1), map[int][]int{}
	for probe, pages := range future {
		for _, page := range pages {
			s.future[page] = append(s.future[page], probe)
		}
	}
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

// Serve ends a probe. useful is the pages that it was answered from, whether active or recalled,
// and wasted those that were recalled for nothing. All must have begun.
func (s *Simulator) Serve(useful, wasted []int) {
	if learner, ok := s.policy.(policyLearner); ok {
		learner.observe(s, useful)
	}
	s.probe++
	pages := slices.Concat(useful, wasted)
	for _, page := range pages {
		s.uses[page] = pageUse{count: s.uses[page].count + 1, last: s.tick(), probe: s.probe}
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
