package offline

import (
	"math/rand/v2"

	"dogear/internal/text"
)

const randomKeywords = 4

// Random is the baseline that takes four of a page's words by chance.
func (l *Chooser) Random() {
	for i := range l.pages {
		p := &l.pages[i]
		dice := rand.New(rand.NewPCG(uint64(l.Seed), text.HashTerm(l.id)+uint64(p.Number)))
		words := p.firstUses()
		dice.Shuffle(len(words), func(a, b int) { words[a], words[b] = words[b], words[a] })
		l.offer(i, words, randomKeywords)
	}
}
