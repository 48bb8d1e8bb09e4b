package offline

import (
	"math"
	"slices"

	"dogear/internal/text"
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

// queueTerms orders the terms that are worth naming. The first page of a ticket always tries its best,
// and so does a page that says far more than any farewell.
func (c *Chooser) queueTerms(p *page) queue {
	if highest := c.scoreTerms(p); highest == spent || !p.opens && highest < leastOfOwn && p.substance() < moreThanFarewell {
		return nil
	}
	least := min(leastWorth, c.setWorths(p)-Unit)
	terms := queue(c.queued.room(len(p.postings)))
	for i := range p.postings {
		if worth := p.postings[i].worth; worth >= least {
			terms = append(terms, rank(int32(worth), i))
		}
	}
	c.queued.keep(terms)
	terms.init()
	return terms
}

// substance counts the terms that a page uses outside canned replies. A whole word that is neither
// light nor part of a courtesy counts several times.
func (p *page) substance() (sum int) {
	for i := range p.postings {
		switch use := &p.postings[i]; {
		case use.cues&cueOwn == 0 || use.score == spent:
		case p.sentences[use.sentence].isPolite() || p.words[use.word].Shape.Has(text.Light|text.Unspaced):
			sum++
		default:
			sum += plainWord
		}
	}
	return sum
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
	if p.words[use.word].IsPair() {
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

// scoredPhrases gives the phrases around a term that have a hope of fitting room tokens.
func (c *Chooser) scoredPhrases(dst []phrase, p *page, use *posting, room int) []phrase {
	s, seed := &p.sentences[use.sentence], int(use.word)
	if w := p.words[seed]; leastTokens(w) > room || w.Shape.Has(text.Digit) && p.isBareCode(w, p.textOf(int(s.turn))) {
		use.score = spent
		return dst
	}
	var members [MaxWords - 1]member
	for at := range c.phrasesAround(p, use) {
		ph, tokens := phrase{span: at}, 0
		for _, w := range p.words[at.first : at.last+1] {
			tokens += leastTokens(w)
		}
		if tokens > room || c.dropsNegation(p, use, at) {
			continue
		}
		for _, m := range at.members(members[:0], seed) {
			ph.score += memberGain + c.scoreMember(p, s, m) - c.costOfMember(p, m.word)
		}
		dst = append(dst, ph)
	}
	return dst
}

func (c *Chooser) costOfMember(p *page, word int) int32 {
	if p.refs[word] == noPosting {
		return functionCost
	}
	return nameCost * int32(bit(c.stats[p.words[word].Term].addressed))
}

// leastTokens saves most words that cannot fit from being counted exactly.
func leastTokens(w text.Word) int {
	const longestToken = 10 // bytes, but for a few
	if w.Rarity < text.MaxRarity || w.Shape.Has(text.Unspaced) {
		return 1
	}
	return 2 + int(w.Size)/longestToken
}

// spend takes a keyword's terms out of its page's choice, and lowers their worth on the others.
func (c *Chooser) spend(p *page, s span) {
	if slices.ContainsFunc(p.words[s.first:s.last+1], isQuantity) {
		p.quantities++
	}
	for _, ref := range p.refs[s.first : s.last+1] {
		if ref != noPosting {
			p.postings[ref].score = spent
			c.stats[p.postings[ref].term].hold()
		}
	}
}
