package paging

import (
	"cmp"
	"math/bits"
	"slices"
)

// adaptiveMemory is the weight that the past keeps with each probe: a half-life of about 700.
const adaptiveMemory = 0.999

// adaptive runs four policies in the shadow of the real context, on the pages that probes have
// used so far, and evicts a page that the one with most hits does not hold. One conversation has
// too few probes to tell policies apart, so the hits carry over to the next.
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
		shadow.Serve(pages)
	}
}

func (a adaptive) victim(s *Simulator, candidates []int) int {
	leader := slices.MaxFunc(a.shadows, func(x, y *shadow) int { return cmp.Compare(x.hits, y.hits) })
	leader.follow(s)
	if unwanted := slices.DeleteFunc(slices.Clone(candidates), leader.Holds); len(unwanted) > 0 {
		candidates = unwanted
	}
	return leader.policy.victim(s, candidates)
}

// follow brings the shadow to the conversation and the page that s is at.
func (sh *shadow) follow(s *Simulator) {
	if sh.conversation != s.conversation {
		sh.Begin(nil)
		sh.Simulation, sh.conversation = s.Simulation, s.conversation
	}
	sh.Advance(s.Newest())
}

const (
	// Pages used this often or more count alike.
	mostUses = 6
	// Ages fall in classes that double in length.
	ageClasses = 8
	// trustedUses is the number of uses at which a class's own rate outweighs that of its row.
	trustedUses = 5
)

// likeliest sorts pages into classes by their number of uses and their age, learns how often a
// page of each class is the next one used, and evicts from the class where that is rarest.
type likeliest [mostUses + 1][ageClasses]useRate

type useRate struct{ used, offered float64 }

// useClass gives the age of an unused page in pages, and of a used one in probes.
func useClass(s *Simulator, page int) (uses, age int) {
	use := s.uses[page]
	if age = s.Newest() - page; use.count > 0 {
		age = s.probe - use.probe
	}
	return min(use.count, mostUses), min(bits.Len(uint(age)), ageClasses-1)
}

func (l *likeliest) observe(s *Simulator, pages []int) {
	for uses := range l {
		for age, rate := range l[uses] {
			l[uses][age] = useRate{rate.used * adaptiveMemory, rate.offered * adaptiveMemory}
		}
	}
	for page := 1; page <= s.Newest(); page++ {
		uses, age := useClass(s, page)
		l[uses][age].offered++
		if slices.Contains(pages, page) {
			l[uses][age].used++
		}
	}
}

func (l *likeliest) victim(s *Simulator, candidates []int) int {
	return slices.MinFunc(candidates, func(a, b int) int {
		return cmp.Or(cmp.Compare(l.chance(useClass(s, a)), l.chance(useClass(s, b))), cmp.Compare(s.uses[a].last, s.uses[b].last))
	})
}

// chance shrinks a class's rate towards that of all pages with as many uses, which starts out
// higher the more uses they have.
func (l *likeliest) chance(uses, age int) float64 {
	row := useRate{used: (float64(uses) + 0.5) / 5, offered: 2}
	for _, rate := range l[uses] {
		row = useRate{row.used + rate.used, row.offered + rate.offered}
	}
	own := l[uses][age]
	return (own.used + trustedUses) / (own.offered + trustedUses*row.offered/row.used)
}
