package offline

import (
	"cmp"
	"math"
	"slices"

	"dogear/internal/text"
)

// TFIDF is the baseline that fills the budget with a page's top words by TF-IDF over the
// conversation's pages. The IDF is the usual smoothed one, 1 + ln((1 + pages) / (1 + holders)).
func (l *Chooser) TFIDF() {
	const e = 369 // text.Log2 of Euler's number
	all := e + text.Log2(uint32(len(l.pages)+1))
	for i := range l.pages {
		p := &l.pages[i]
		score := func(word int) int {
			use := &p.postings[p.refs[word]]
			return int(use.uses) * (all - text.Log2(l.stats[use.term].pages+1))
		}
		words := p.firstUses()
		slices.SortStableFunc(words, func(a, b int) int { return cmp.Compare(score(b), score(a)) })
		l.offer(i, words, math.MaxInt)
	}
}
