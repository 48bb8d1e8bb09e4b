package offline

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"dogear/internal/text"
)

// Random is the baseline that takes four of a page's words by chance.
func (c *Chooser) Random() {
	const keywords = 4
	for i := range c.pages {
		p := &c.pages[i]
		dice := rand.New(rand.NewPCG(uint64(c.Seed), text.HashTerm(c.id)+uint64(p.Number)))
		words := p.firstUses()
		dice.Shuffle(len(words), func(a, b int) { words[a], words[b] = words[b], words[a] })
		c.offer(i, words, keywords)
	}
}

// Heuristic is the baseline that takes the capitalised words, numbers, amounts and dates of a
// page's first turns.
func (c *Chooser) Heuristic() {
	const turns, keywords = 4, 5
	for i := range c.pages {
		p := &c.pages[i]
		var words []int
		for word, ref := range p.refs {
			if ref != noPosting && p.words[word].Shape.Has(text.Capital|text.Digit) && p.turnOf(word) < turns {
				words = append(words, word)
			}
		}
		c.offer(i, words, keywords)
	}
}

// TFIDF is the baseline that fills the budget with a page's top words by TF-IDF over the
// conversation's pages. The IDF is the usual smoothed one, 1 + ln((1 + pages) / (1 + holders)).
func (c *Chooser) TFIDF() {
	const e = 369 // text.Log2 of Euler's number
	all := e + text.Log2(uint32(len(c.pages)+1))
	for i := range c.pages {
		p := &c.pages[i]
		score := func(word int) int {
			use := &p.postings[p.refs[word]]
			return int(use.uses) * (all - text.Log2(uint32(c.stats[use.term].pages)+1))
		}
		words := p.firstUses()
		slices.SortStableFunc(words, func(a, b int) int { return cmp.Compare(score(b), score(a)) })
		c.offer(i, words, math.MaxInt)
	}
}

// firstUses gives the index of each term's first word on the page, less lone letters.
func (p *page) firstUses() []int {
	words, next := make([]int, 0, len(p.postings)), int32(0)
	for word, ref := range p.refs {
		if ref != next { // postings are in the order of first use
			continue
		}
		if next++; p.words[word].Size > 1 {
			words = append(words, word)
		}
	}
	return words
}

// offer puts the words at these indexes to the ledger in order, until it has taken enough.
func (c *Chooser) offer(page int, words []int, enough int) {
	for _, word := range words {
		if len(c.ledger.Keywords(page)) >= enough || c.ledger.Room(page) < minKeywordTokens {
			return
		}
		_ = c.ledger.Admit(page, c.pages[page].keyword(span{word, word}))
	}
}
