package offline

import "dogear/internal/text"

// How scores become bookmarks, in Units. The scores say what a model would write for one page.
// These say what tells a page from the others, and what is worth its tokens.
const (
	// leastWorth is the least that earns a keyword on a page that has much better ones.
	leastWorth = -150
	// leastOfOwn is the score that some term must reach for a later page of a ticket to name anything.
	// A page whose substance is moreThanFarewell is exempt, and a plain word adds plainWord to that.
	leastOfOwn, moreThanFarewell, plainWord = -25, 40, 6
	// useGain is what a term gains as its uses on the page double, and sharedCost what it loses as
	// the page's share of them halves.
	useGain, sharedCost = 100, 60
	// vastPage is the number of terms from which useGain grows with the page. Among so many words that
	// are said once, some score well by chance.
	vastPage = 300
	// cannedCost is what a term loses if only canned replies hold it.
	cannedCost = 250
	// commonCost is what a term loses as its share of the corpus doubles beyond a sixteenth, unless it
	// names trouble. Then it gains troubleGain: a desk's commonest problem is still this page's problem.
	commonCost, troubleGain = 60, 50
	// nameCost is what it loses if someone is addressed by it.
	nameCost = 300
	// heldCost is what a term loses for each other bookmark that names it.
	heldCost = 70
	// quantityCost is what a date or an amount loses for each that its bookmark already has.
	quantityCost = 40
	// lengthCost is what a word that is no token loses for every four bytes.
	lengthCost = 25
	// memberGain is what a phrase gains for each word, which spares a comma, and functionCost what it loses for a function word.
	memberGain, functionCost = 25, 50
)

// scoreTerms scores the terms of a page, and gives the highest score. A number or a code that
// stands only in canned replies is the same in every chat, and is never a keyword.
func (c *Conversation) scoreTerms(p *page) (highest int32) {
	highest = spent
	for i := range p.postings {
		use := &p.postings[i]
		use.score = spent
		if w := p.words[use.word]; !c.isBarred(w) && !use.isName() && (use.cues&cueOwn != 0 || !w.Shape.Has(text.Digit)) {
			use.score = bounded(c.scoreTerm(p, use))
		}
		highest = max(highest, int32(use.score))
	}
	return highest
}

// setWorths gives each term of a page its worth, and returns the most.
func (c *Chooser) setWorths(p *page) (most int16) {
	most = spent
	for i := range p.postings {
		use := &p.postings[i]
		if use.worth = spent; use.score != spent {
			use.worth = c.firstWorth(p, use)
			most = max(most, use.worth)
		}
	}
	p.raiseReference(most)
	c.raiseFact(p, most)
	if len(p.postings) >= busyPage && (p.opens || p.SourceID == "") {
		c.raiseRequest(p, most)
	}
	return most
}

// firstWorth is what naming a term would add to an empty bookmark.
func (c *Chooser) firstWorth(p *page, use *posting) int16 {
	stat, w, worth := &c.stats[use.term], p.words[use.word], int32(use.score)
	if use.uses > 1 || stat.turns > 1 {
		gain := useGain * int(1+doublings(len(p.postings)/vastPage))
		worth += int32(gain*text.Log2(uint32(use.uses))-sharedCost*(text.Log2(uint32(stat.turns))-text.Log2(uint32(use.turns)))) / 256
	}
	if w.Rarity == text.MaxRarity && !w.Shape.Has(text.Unspaced) {
		worth -= lengthCost * int32(w.Size/4)
	}
	if use.cues&cueOwn == 0 {
		worth -= cannedCost
	}
	if stat.addressed {
		worth -= nameCost
	}
	if stat.kind&trouble == 0 {
		worth -= commonCost * max(int32(stat.commonness)-aSixteenth, 0)
	} else {
		worth += troubleGain
	}
	return bounded(worth)
}

// worth is what naming a term would still add, given the keywords so far.
func (c *Chooser) worth(p *page, use *posting) int32 {
	worth := int32(use.worth) - heldCost*int32(c.stats[use.term].holders)
	if isQuantity(p.words[use.word]) {
		worth -= quantityCost * p.quantities
	}
	return worth
}

func isQuantity(w text.Word) bool { return w.Shape.Has(text.Digit | text.Temporal) }
