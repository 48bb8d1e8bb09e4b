package bookmarkgen

import (
	"math"
	"slices"

	"dogear/internal/text"
)

const (
	// minKeywordTokens is a word of one token and the comma after it.
	minKeywordTokens = 2
	// maxMisses is how many terms in a row may yield no keyword before a page settles for what it has.
	maxMisses = 5
)

// contest is the state of the strategy "distinct" for one conversation.
type contest struct {
	pages      queue // by the weight of their best remaining term
	candidates []contender
	seeds      queue // the memory that the contenders' queues are cut from
	phrases    []phrase
}

// contender is a page that is still choosing keywords.
type contender struct {
	seeds  queue   // its postings, by weight
	floor  float32 // the least weight worth naming
	price  float32
	misses int
	named  uint64 // the turns, modulo 64, that a keyword has been taken from
}

// distinct hands out keywords across all pages at once. The page with the weightiest term goes
// next, and takes the best phrase around that term that no other page holds.
func (l *Labeller) distinct() {
	c := &l.contest
	c.pages, c.seeds = c.pages[:0], c.seeds[:0]
	c.candidates = slices.Grow(c.candidates[:0], len(l.pages))[:len(l.pages)]
	for i := range l.pages {
		if l.job.keeps(i) {
			l.countKept(i)
		} else if c.candidates[i] = l.contenderOf(&l.pages[i]); len(c.candidates[i].seeds) > 0 {
			c.pages = append(c.pages, rank(c.candidates[i].seeds.top().weight(), i))
		}
	}
	for c.pages.init(); len(c.pages) > 0; {
		if page := c.pages.top().index(); l.takeKeyword(page) {
			c.pages.lowerTop(c.candidates[page].seeds.top().weight())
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
	c := &l.contest
	start := len(c.seeds)
	for i := range p.postings {
		use := &p.postings[i]
		if use.weight = l.weigh(use); use.weight > 0 {
			c.seeds = append(c.seeds, rank(use.weight, i))
		}
	}
	seeds := c.seeds[start:]
	if len(seeds) == 0 {
		return contender{}
	}
	seeds.init()
	return contender{seeds: seeds, floor: kFloor * seeds.top().weight()}
}

// takeKeyword tries the page's best remaining term, and reports whether the page wants another turn.
func (l *Labeller) takeKeyword(page int) bool {
	c, e := &l.contest.candidates[page], &l.ledger.entries[page]
	seed, weight := l.nextSeed(page)
	if weight == 0 || weight < c.floor && len(e.keywords) > 0 {
		return false
	}
	c.price = weight
	if l.takePhrase(page, seed) {
		c.misses = 0
	} else if len(e.keywords) > 0 && e.left < 2*minKeywordTokens+2 {
		c.misses++
	}
	return len(c.seeds) > 0 && e.left >= minKeywordTokens && c.misses < maxMisses
}

// nextSeed removes the page's best term from its queue. Weights only fall as keywords are handed
// out, so a weight is brought up to date only when it comes to the top.
func (l *Labeller) nextSeed(page int) (int, float32) {
	p, c := &l.pages[page], &l.contest.candidates[page]
	for len(c.seeds) > 0 {
		top := c.seeds.top()
		use := &p.postings[top.index()]
		if use.weight == 0 {
			c.seeds.pop()
			continue
		}
		weight := l.worth(c, use) / pow(float32(1+l.wordTokens(p, int(use.first)))/2, kCost)
		if c.seeds.lowerTop(weight); c.seeds.top().index() == top.index() {
			c.seeds.pop()
			return top.index(), weight
		}
	}
	return 0, 0
}

// worth is what naming a term would still add to its page's bookmark.
func (l *Labeller) worth(c *contender, use *posting) float32 {
	weight := use.weight / (1 + float32(kHeld*float32(l.stats[use.term].holders)))
	if use.turns == 1 && c.named>>(use.lastTurn%64)&1 != 0 {
		weight *= kSameTurn
	}
	return weight
}

// wordTokens is the cost of one word. In Chinese, where words overlap, it is an estimate.
func (l *Labeller) wordTokens(p *page, word int) int {
	w := p.words[word]
	if w.Rarity < text.MaxRarity && !w.Shape.Has(text.Capital) {
		return 1
	}
	if isPair(w.Shape) {
		return 2
	}
	return l.lex.WordTokens(p.spelling(word))
}

func isPair(s text.Shape) bool { return s&(text.Unspaced|text.Whole) == text.Unspaced }

// takePhrase offers the phrases around a term to the ledger, best first, until one is admitted.
func (l *Labeller) takePhrase(page, seed int) bool {
	p, c := &l.pages[page], &l.contest.candidates[page]
	phrases := l.phrasesAround(page, seed)
	for range phrases {
		best := &phrases[0]
		for i := range phrases {
			if phrases[i].value > best.value {
				best = &phrases[i]
			}
		}
		if l.ledger.admit(page, p.keyword(best.span)) == nil {
			l.markNamed(p, c, best.span)
			return true
		}
		best.value = -math.MaxFloat32
	}
	return false
}

func (l *Labeller) markNamed(p *page, c *contender, s span) {
	c.named |= 1 << (p.turnOf(s.first) % 64)
	for _, ref := range p.refs[s.first : s.last+1] {
		if ref != noPosting {
			use := &p.postings[ref]
			use.weight = 0
			l.stats[use.term].holders++
		}
	}
}
