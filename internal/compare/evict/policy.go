package evict

import (
	"cmp"
	"math"
	"slices"
)

// Oracle names the policy that knows the future. It bounds the others and cannot be deployed.
const Oracle = "belady"

// policy chooses the page to evict among candidates, which come in the order they became active.
type policy interface {
	victim(s *Simulator, candidates []int) int
}

// policyLearner is a policy that is shown the useful pages of each probe before the simulator counts them.
type policyLearner interface {
	observe(s *Simulator, pages []int)
}

type policyEntry struct {
	name  string
	start func() policy
}

func policyTable() []policyEntry {
	return []policyEntry{
		{"fifo", func() policy { return fifo{} }},
		{"lru", func() policy { return lru{} }},
		{"lfu", func() policy { return lfu{} }},
		{Oracle, func() policy { return belady{} }},
		{"adaptive", newAdaptive},
	}
}

// Policies lists the names of the eviction policies.
func Policies() []string {
	var names []string
	for _, entry := range policyTable() {
		names = append(names, entry.name)
	}
	return names
}

func newPolicy(name string) policy {
	return policyTable()[slices.Index(Policies(), name)].start()
}

// fifo evicts the page that has been active longest.
type fifo struct{}

func (fifo) victim(_ *Simulator, candidates []int) int { return candidates[0] }

// lru evicts the page that was written or needed longest ago.
type lru struct{}

func (lru) victim(s *Simulator, candidates []int) int {
	return slices.MinFunc(candidates, func(a, b int) int { return cmp.Compare(s.uses[a].last, s.uses[b].last) })
}

// lfu evicts the page needed least often, the older on a tie. Counts outlast eviction.
type lfu struct{}

func (lfu) victim(s *Simulator, candidates []int) int {
	return slices.MinFunc(candidates, func(a, b int) int {
		return cmp.Or(cmp.Compare(s.uses[a].count, s.uses[b].count), cmp.Compare(a, b))
	})
}

// belady evicts the page whose next use is furthest away.
type belady struct{}

func (belady) victim(s *Simulator, candidates []int) int {
	nextUse := func(page int) int {
		if at, _ := slices.BinarySearch(s.future[page], s.probe); at < len(s.future[page]) {
			return s.future[page][at]
		}
		return math.MaxInt
	}
	return slices.MaxFunc(candidates, func(x, y int) int { return cmp.Compare(nextUse(x), nextUse(y)) })
}
