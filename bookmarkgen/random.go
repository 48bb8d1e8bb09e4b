package bookmarkgen

import (
	"math/rand/v2"

	"dogear/internal/text"
)

const randomKeywords = 4

// random is the baseline that takes four of a page's words by chance.
func (l *Labeller) random() {
	for i := range l.pages {
		p := &l.pages[i]
		dice := rand.New(rand.NewPCG(uint64(l.options.Seed), text.HashTerm(l.job.ID)+uint64(p.Number)))
		words := p.firstUses()
		dice.Shuffle(len(words), func(a, b int) { words[a], words[b] = words[b], words[a] })
		l.offer(i, words, randomKeywords)
	}
}
