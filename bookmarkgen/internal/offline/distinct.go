package offline

import "slices"

const (
	// minKeywordTokens is a word of one token and the comma after it.
	minKeywordTokens = 2
	// maxMisses is how many terms may prove too long for a nearly full bookmark before it is closed.
	maxMisses = 3
	// maxTries bounds the terms tried for a page. Trying one can mean a pass over the page's words.
	maxTries = 256
)

// allocation is the state of the strategy "distinct" for one conversation.
type allocation struct {
	pages   queue // by the weight of their best remaining term
	choices []choice
	seeds   block[ranked] // the memory that the choices' queues are cut from
	phrases []phrase
}

// choice is a page that is still choosing keywords.
type choice struct {
	seeds         queue   // its postings, by weight
	floor         float32 // the least weight worth naming
	tries, misses int
}

// Distinct hands out keywords across all pages at once. The page with the weightiest term goes
// next, and takes the best phrase around that term that no other page holds.
func (l *Chooser) Distinct() {
	c := &l.allocation
	c.pages, c.seeds = c.pages[:0], c.seeds[:0]
	c.choices = slices.Grow(c.choices[:0], len(l.pages))[:len(l.pages)]
	for i := range l.pages {
		if len(l.ledger.Keywords(i)) > 0 {
			l.countKept(i)
		} else if c.choices[i] = l.choiceOf(&l.pages[i]); len(c.choices[i].seeds) > 0 {
			c.pages = append(c.pages, rank(c.choices[i].seeds.top().weight(), i))
		}
	}
	for c.pages.init(); len(c.pages) > 0; {
		if page := c.pages.top().index(); l.takeKeyword(page) {
			c.pages.lowerTop(c.choices[page].seeds.top().weight())
		} else {
			c.pages.pop()
		}
	}
}

// countKept notes the terms that a kept bookmark names.
func (l *Chooser) countKept(page int) {
	l.focus(page)
	for _, keyword := range l.ledger.Keywords(page) {
		for _, use := range l.postingsOf(keyword) {
			l.stats[use.term].holders++
		}
	}
}

func (l *Chooser) choiceOf(p *page) choice {
	var squares float32
	for i := range p.postings {
		use := &p.postings[i]
		use.weight = l.weigh(use)
		squares += float32(use.weight * use.weight)
	}
	l.raiseFacts(p, root(squares))
	seeds := l.allocation.queueOf(p.postings)
	if len(seeds) == 0 {
		return choice{}
	}
	return choice{seeds: seeds, floor: minWeight * seeds.top().weight()}
}

// queueOf orders the postings that have any weight.
func (c *allocation) queueOf(postings []posting) queue {
	seeds := queue(c.seeds.room(len(postings)))
	for i := range postings {
		if weight := postings[i].weight; weight > 0 {
			seeds = append(seeds, rank(weight, i))
		}
	}
	c.seeds.keep(seeds)
	seeds.init()
	return seeds
}

// takeKeyword tries the page's best remaining term, and reports whether the page wants another turn.
func (l *Chooser) takeKeyword(page int) bool {
	c := &l.allocation.choices[page]
	seed, weight := l.nextSeed(&l.pages[page], c)
	if weight == 0 || weight < c.floor && len(l.ledger.Keywords(page)) > 0 {
		return false
	}
	if !l.takePhrase(page, seed, weight) && len(l.ledger.Keywords(page)) > 0 && l.ledger.Room(page) < 3*minKeywordTokens {
		c.misses++
	}
	c.tries++
	return len(c.seeds) > 0 && l.ledger.Room(page) >= minKeywordTokens && c.misses < maxMisses && c.tries < max(maxTries, l.Tokens)
}

// nextSeed removes the page's best term from its queue. Weights only fall as keywords are handed
// out, so a weight is brought up to date only when it comes to the top.
func (l *Chooser) nextSeed(p *page, c *choice) (seed int, weight float32) {
	for len(c.seeds) > 0 {
		top := c.seeds.top()
		switch weight := l.worth(p, &p.postings[top.index()]); weight {
		case 0:
			c.seeds.pop()
		case top.weight():
			c.seeds.pop()
			return top.index(), weight
		default:
			c.seeds.lowerTop(weight)
		}
	}
	return 0, 0
}

// worth is what naming a term would still add to its page's bookmark.
func (l *Chooser) worth(p *page, use *posting) float32 {
	crowding := float32(weightHeld * float32(l.stats[use.term].holders))
	if use.isQuantity() {
		crowding += float32(weightQuantities * float32(p.quantities))
	}
	return use.weight / (1 + crowding)
}

// takePhrase offers the phrases around a term to the ledger, best first, until one is admitted.
func (l *Chooser) takePhrase(page, seed int, weight float32) bool {
	p := &l.pages[page]
	search := phraseSearch{Chooser: l, page: p, unit: weight, room: l.ledger.Room(page) - 1}
	for phrases := search.around(seed); len(phrases) > 0; {
		best := 0
		for i := range phrases {
			if phrases[i].value > phrases[best].value {
				best = i
			}
		}
		if s := phrases[best].span; l.ledger.Admit(page, p.keyword(s)) == nil {
			l.markNamed(p, s)
			return true
		}
		phrases = slices.Delete(phrases, best, best+1)
	}
	return false
}

// markNamed takes the weight from a keyword's terms on its page, and some of it on the others.
func (l *Chooser) markNamed(p *page, s span) {
	quantity := false
	for _, ref := range p.refs[s.first : s.last+1] {
		if ref != noPosting {
			use := &p.postings[ref]
			use.weight, quantity = 0, quantity || use.isQuantity()
			l.stats[use.term].holders++
		}
	}
	if quantity {
		p.quantities++
	}
}
