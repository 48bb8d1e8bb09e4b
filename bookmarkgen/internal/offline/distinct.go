package offline

import (
	"math"
	"slices"

	"dogear/internal/text"
)

// How scores become bookmarks, in Units.
var (
	// leastScore is the lowest score worth a keyword, once a page has one.
	leastScore = tune("leastScore", -300)
	// leastOfOwn is the score that some term must reach for a later page of a ticket to name anything.
	leastOfOwn = tune("leastOfOwn", -100)
	// heldCost is what a term loses for each other bookmark that names it.
	heldCost = tune("heldCost", 70)
	// sharedCost is what it loses as its uses on other pages double.
	sharedCost = tune("sharedCost", 0)
	// wordCost is what a phrase loses for each word beyond the first.
	wordCost = tune("wordCost", 0)
	fillCost = tune("fillCost", 0)
	// longCost
	longCost   = tune("longCost", 0)
	turnGain   = tune("turnGain", 0)
	factGain   = tune("factGain", 0)
	numberCost = tune("numberCost", 0)
	politeCost = tune("politeCost", 100)
	crowdCost  = tune("crowdCost", 0)
	rareGain   = tune("rareGain", 0)
)

const (
	// spent is the score of a term that is barred, or that the page's bookmark names.
	spent = math.MinInt16
	// minKeywordTokens is a word of one token and the comma after it.
	minKeywordTokens = 2
	// maxMisses is how many terms may prove too long for a nearly full bookmark before it is closed.
	maxMisses = 3
	// maxTries bounds the terms tried for a page. Trying one can mean a pass over the page's words.
	maxTries = 256
)

// openPage is a page that is still choosing keywords.
type openPage struct {
	terms         queue // its postings, by score
	tries, misses int
}

// Distinct hands out keywords across all pages at once. The page with the best term goes next,
// and takes the best phrase around that term that no other page holds.
func (c *Chooser) Distinct() {
	c.turns, c.queued = c.turns[:0], c.queued[:0]
	c.open = slices.Grow(c.open[:0], len(c.pages))[:len(c.pages)]
	for i := range c.pages {
		if len(c.ledger.Keywords(i)) > 0 {
			c.countKept(i)
		} else if c.open[i] = (openPage{terms: c.queueTerms(&c.pages[i])}); len(c.open[i].terms) > 0 {
			c.turns = append(c.turns, rank(c.open[i].terms.top().score(), i))
		}
	}
	for c.turns.init(); len(c.turns) > 0; {
		if page := c.turns.top().index(); c.takeKeyword(page) {
			c.turns.lowerTop(c.open[page].terms.top().score())
		} else {
			c.turns.pop()
		}
	}
}

// countKept notes the terms that a kept bookmark names.
func (c *Chooser) countKept(page int) {
	c.focus(page)
	for _, keyword := range c.ledger.Keywords(page) {
		for _, use := range c.postingsOf(keyword) {
			c.stats[use.term].hold()
		}
	}
}

func (s *termStat) hold() { s.holders = min(s.holders, math.MaxUint8-1) + 1 }

// scoreTerms scores the terms of a page, and gives the highest score. A number or a code that
// stands only in canned replies is the same in every chat, and is never a keyword.
func (c *Conversation) scoreTerms(p *page) (highest int32) {
	highest = spent
	for i := range p.postings {
		use := &p.postings[i]
		use.score = spent
		if w := p.words[use.best]; !c.isBarred(w) && (use.cues&cueOwn != 0 || !w.Shape.Has(text.Digit)) {
			use.score = bounded(c.scoreTerm(p, use))
		}
		highest = max(highest, int32(use.score))
	}
	return highest
}

// queueTerms orders the terms that are worth naming. The first page of a ticket always tries its best.
func (c *Chooser) queueTerms(p *page) queue {
	highest := c.scoreTerms(p)
	if highest == spent || !p.opens && !p.hasOwn() {
		return nil
	}
	terms, least := queue(c.queued.room(len(p.postings))), min(leastScore, highest-2*Unit)
	for i := range p.postings {
		if use := &p.postings[i]; int32(use.score) >= least {
			terms = append(terms, rank(c.worth(p, use), i))
		}
	}
	c.queued.keep(terms)
	terms.init()
	return terms
}

// hasOwn reports whether some term scores well enough to show that the page is more than a farewell.
func (p *page) hasOwn() bool {
	return slices.ContainsFunc(p.postings, func(use posting) bool {
		return int32(use.score)-politeCost*int32(bit(p.sentences[use.sentence].isPolite())) >= leastOfOwn
	})
}

// worth is a term's score, less what the other pages take from it.
func (c *Chooser) worth(p *page, use *posting) int32 {
	stat := &c.stats[use.term]
	w := p.words[use.best]
	extra := turnGain * int32(text.Log2(uint32(use.turns))) / 256
	if w.Rarity == text.MaxRarity && !w.Shape.Has(text.Unspaced) {
		extra -= longCost * int32(w.Size/4)
	}
	if p.sentences[use.sentence].isNotable() {
		extra += factGain
	}
	if w.Shape.Has(text.Digit | text.Temporal) {
		extra -= numberCost + crowdCost*int32(p.quantities)
	}
	extra += rareGain * int32(w.Rarity) / 100
	return extra + int32(use.score) - heldCost*int32(stat.holders) - sharedCost*int32(text.Log2(uint32(stat.turns))-text.Log2(uint32(use.turns)))/256
}

// takeKeyword tries the page's best remaining term, and reports whether the page wants another turn.
func (c *Chooser) takeKeyword(page int) bool {
	open := &c.open[page]
	use := c.nextTerm(&c.pages[page], &open.terms)
	if use == nil {
		return false
	}
	taken := c.takePhrase(page, use)
	room := c.ledger.Room(page)
	if !taken && room < 3*minKeywordTokens && len(c.ledger.Keywords(page)) > 0 {
		open.misses++
	}
	open.tries++
	return len(open.terms) > 0 && room >= minKeywordTokens && open.misses < maxMisses && open.tries < max(maxTries, room)
}

// nextTerm removes the page's best term from its queue. Worth only falls as keywords are handed
// out, so it is brought up to date only when a term comes to the top.
func (c *Chooser) nextTerm(p *page, terms *queue) *posting {
	for len(*terms) > 0 {
		use := &p.postings[terms.top().index()]
		switch worth := c.worth(p, use); {
		case use.score == spent:
			terms.pop()
		case worth == terms.top().score():
			terms.pop()
			return use
		default:
			terms.lowerTop(worth)
		}
	}
	return nil
}

// takePhrase offers the phrases around a term to the ledger, best first, until one is admitted.
func (c *Chooser) takePhrase(page int, use *posting) bool {
	p, room := &c.pages[page], c.ledger.Room(page)-1
	if p.words[use.best].IsPair() {
		c.phrases = c.chinesePhrases(c.phrases[:0], p, use, room)
	} else {
		c.phrases = c.scoredPhrases(c.phrases[:0], p, use, room)
	}
	for len(c.phrases) > 0 {
		best := 0
		for i := range c.phrases {
			if c.phrases[i].score > c.phrases[best].score {
				best = i
			}
		}
		if s := c.phrases[best].span; c.ledger.Admit(page, p.keyword(s)) == nil {
			c.spend(p, s)
			return true
		}
		c.phrases = slices.Delete(c.phrases, best, best+1)
	}
	return false
}

// scoredPhrases gives the phrases around a term that have at most room words.
func (c *Chooser) scoredPhrases(dst []phrase, p *page, use *posting, room int) []phrase {
	dst = slices.DeleteFunc(c.phrasesAround(dst, p, use), func(ph phrase) bool { return ph.last-ph.first >= room })
	var members [MaxWords - 1]member
	for i := range dst {
		for _, m := range dst[i].members(members[:0], int(use.best)) {
			dst[i].score += c.scoreMember(p, &p.sentences[use.sentence], m) - wordCost
			if p.refs[m.word] == noPosting {
				dst[i].score -= fillCost
			}
		}
	}
	return dst
}

// spend takes a keyword's terms out of its page's choice, and lowers their worth on the others.
func (c *Chooser) spend(p *page, s span) {
	if slices.ContainsFunc(p.words[s.first:s.last+1], func(w text.Word) bool { return w.Shape.Has(text.Digit | text.Temporal) }) {
		p.quantities++
	}
	for _, ref := range p.refs[s.first : s.last+1] {
		if ref != noPosting {
			p.postings[ref].score = spent
			c.stats[p.postings[ref].term].hold()
		}
	}
}
