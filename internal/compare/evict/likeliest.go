package evict

import (
	"cmp"
	"math/bits"
	"slices"
)

const (
	// Pages used this often or more count alike.
	mostUses = 6
	// Ages fall in classes that double in length.
	ageClasses = 8
	// trustedUses is the number of uses at which a class's own rate outweighs that of its row.
	trustedUses = 5
	// A use is worth this much less for each probe that the page had to wait, up to longestWait.
	waitDiscount = 0.75
	longestWait  = 16
)

// likeliest sorts pages into classes by their number of uses and their age, learns how soon a page
// of each class is used, and evicts from the class where that is latest. It is one of adaptive's shadows.
type likeliest struct {
	rates [mostUses + 1][ageClasses]useRate
	// waits lists the classes that each page has been in, probe by probe, since it was last used.
	waits map[int][]useClass
}

type useRate struct{ used, offered float64 }

type useClass struct{ uses, age int }

// useClassOf counts the age of an unused page in pages, and of a used one in probes.
func useClassOf(s *Simulator, page int) useClass {
	use, age := s.uses[page], s.Newest()-page
	if use.count > 0 {
		age = s.probe - use.probe
	}
	return useClass{min(use.count, mostUses), min(bits.Len(uint(age)), ageClasses-1)}
}

func (l *likeliest) observe(s *Simulator, pages []int) {
	if s.probe == 0 {
		l.waits = map[int][]useClass{}
	}
	l.fade()
	for page := 1; page <= s.Newest(); page++ {
		class, waited := useClassOf(s, page), l.waits[page]
		l.rates[class.uses][class.age].offered++
		l.waits[page] = append(waited[max(0, len(waited)-longestWait):], class)
	}
	for _, page := range pages {
		worth := 1.0
		for _, class := range slices.Backward(l.waits[page]) {
			l.rates[class.uses][class.age].used += worth
			worth *= waitDiscount
		}
		delete(l.waits, page)
	}
}

func (l *likeliest) fade() {
	for uses := range l.rates {
		for age, rate := range l.rates[uses] {
			l.rates[uses][age] = useRate{rate.used * adaptiveMemory, rate.offered * adaptiveMemory}
		}
	}
}

func (l *likeliest) victim(s *Simulator, candidates []int) int {
	return slices.MinFunc(candidates, func(a, b int) int {
		return cmp.Or(cmp.Compare(l.worth(useClassOf(s, a)), l.worth(useClassOf(s, b))), cmp.Compare(s.uses[a].last, s.uses[b].last))
	})
}

// worth shrinks a class's rate towards that of all pages with as many uses, which starts out
// higher the more uses they have.
func (l *likeliest) worth(class useClass) float64 {
	row := useRate{used: (float64(class.uses) + 0.5) / 5, offered: 2}
	for _, rate := range l.rates[class.uses] {
		row = useRate{row.used + rate.used, row.offered + rate.offered}
	}
	own := l.rates[class.uses][class.age]
	return (own.used + trustedUses) / (own.offered + trustedUses*row.offered/row.used)
}
