package bookmarkgen

import "slices"

const (
	// minKeywordTokens is a word of one token and the comma after it.
	minKeywordTokens = 2
	// maxMisses is how many terms may prove too long for a nearly full bookmark before it is closed.
	maxMisses = 3
	// maxTries bounds the terms tried for a page. Trying one can mean a pass over the page's words.
	maxTries = 256
)

// contest is the state of the strategy "distinct" for one conversation.
type contest struct {
	pages      queue // by the weight of their best remaining term
	contenders []contender
	seeds      block[ranked] // the memory that the contenders' queues are cut from
	phrases    []phrase
}

// contender is a page that is still choosing keywords.
type contender struct {
	seeds         queue   // its postings, by weight
	floor         float32 // the least weight worth naming
	tries, misses int
}

// distinct hands out keywords across all pages at once. The page with the weightiest term goes
// next, and takes the best phrase around that term that no other page holds.
func (l *Labeller) distinct() {
	c := &l.contest
	c.pages, c.seeds = c.pages[:0], c.seeds[:0]
	c.contenders = slices.Grow(c.contenders[:0], len(l.pages))[:len(l.pages)]
	for i := range l.pages {
		if l.job.keeps(i) {
			l.countKept(i)
		} else if c.contenders[i] = l.contenderOf(&l.pages[i]); len(c.contenders[i].seeds) > 0 {
			c.pages = append(c.pages, rank(c.contenders[i].seeds.top().weight(), i))
		}
	}
	for c.pages.init(); len(c.pages) > 0; {
		if page := c.pages.top().index(); l.takeKeyword(page) {
			c.pages.lowerTop(c.contenders[page].seeds.top().weight())
		} else {
			c.pages.pop()
		}
	}
}

// countKept notes the terms that a kept bookmark names.
func (l *Labeller) countKept(page int) {
	l.focus(page)
	for _, keyword := range l.job.Kept[page].Keywords {
		for _, use := range l.postingsOf(keyword) {
			l.stats[use.term].holders++
		}
	}
}

func (l *Labeller) contenderOf(p *page) contender {
	var squares float32
	for i := range p.postings {
		use := &p.postings[i]
		use.weight = l.weigh(use)
		squares += float32(use.weight * use.weight)
	}
	l.raiseFacts(p, root(squares))
	seeds := l.contest.queueOf(p.postings)
	if len(seeds) == 0 {
		return contender{}
	}
	return contender{seeds: seeds, floor: minWeight * seeds.top().weight()}
}

// queueOf orders the postings that have any weight.
func (c *contest) queueOf(postings []posting) queue {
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
func (l *Labeller) takeKeyword(page int) bool {
	c, e := &l.contest.contenders[page], &l.ledger.entries[page]
	seed, weight := l.nextSeed(&l.pages[page], c)
	if weight == 0 || weight < c.floor && len(e.keywords) > 0 {
		return false
	}
	if !l.takePhrase(page, seed, weight) && len(e.keywords) > 0 && e.left < 3*minKeywordTokens {
		c.misses++
	}
	c.tries++
	return len(c.seeds) > 0 && e.left >= minKeywordTokens && c.misses < maxMisses && c.tries < max(maxTries, l.options.Tokens)
}

// nextSeed removes the page's best term from its queue. Weights only fall as keywords are handed
// out, so a weight is brought up to date only when it comes to the top.
func (l *Labeller) nextSeed(p *page, c *contender) (seed int, weight float32) {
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
func (l *Labeller) worth(p *page, use *posting) float32 {
	crowding := float32(weightHeld * float32(l.stats[use.term].holders))
	if use.isQuantity() {
		crowding += float32(weightQuantities * float32(p.quantities))
	}
	return use.weight / (1 + crowding)
}

// takePhrase offers the phrases around a term to the ledger, best first, until one is admitted.
func (l *Labeller) takePhrase(page, seed int, weight float32) bool {
	p := &l.pages[page]
	search := phraseSearch{Labeller: l, page: p, unit: weight, room: l.ledger.entries[page].left - 1}
	for phrases := search.around(seed); len(phrases) > 0; {
		best := 0
		for i := range phrases {
			if phrases[i].value > phrases[best].value {
				best = i
			}
		}
		if s := phrases[best].span; l.ledger.admit(page, p.keyword(s)) == nil {
			l.markNamed(p, s)
			return true
		}
		phrases = slices.Delete(phrases, best, best+1)
	}
	return false
}

// markNamed takes the weight from a keyword's terms on its page, and some of it on the others.
func (l *Labeller) markNamed(p *page, s span) {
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
