package offline

import (
	"dogear/ingest"
	"dogear/internal/text"
)

// Some things are often said once and never taken up: a fact ("I'm allergic to cashews"), what the user
// came for, and the order number in a title. On a busy page their words would lose to any topic, so
// they are made sure of a place.

// statedness counts the signs that a sentence states a fact to remember. It is 0 for a question,
// an exclamation, a canned sentence, and one too short or too long.
func statedness(s *sentence, sums wordSums, mark uint8) int8 {
	const shortest, longest = 4, 18 // words
	size := s.end - s.start
	if mark > fullStop || size < shortest || size > longest || s.canned || s.role() >= uint8(ingest.Tool) {
		return 0
	}
	return int8(1 + 2*bit(sums.ofSubstance.Has(text.Notable)) + bit(sums.all.Has(text.Notable)) + bit(sums.all.Has(text.Personal)) +
		bit(sums.ofSubstance.Has(text.Numeral)) + bit(s.role() != uint8(ingest.Assistant)))
}

const (
	// busyPage is the number of terms from which a request needs help.
	busyPage = 16
	// leastFact is the least product of statedness and novelty.
	leastFact = 2 * Unit
)

// raiseFact lifts the two best and rarest terms of the page's clearest statement to this worth. Unless
// a word such as "allergic" marks it as a fact, they must be likely keywords by their own scores.
func (c *Chooser) raiseFact(p *page, worth int16) {
	fact := c.clearestStatement(p)
	if fact == nil {
		return
	}
	least := int16(0)
	if fact.isNotable() {
		least = spent
	}
	for word := fact.start; word < fact.end; word++ {
		if ref := p.refs[word]; c.mayRise(p, word, least) {
			c.rising = append(c.rising, rank(int32(p.postings[ref].score)+int32(p.words[word].Rarity), int(ref)))
		}
	}
	c.raise(p, 2, worth)
}

// raiseRequest lifts the three best terms of what the user first says of substance.
func (c *Chooser) raiseRequest(p *page, worth int16) {
	const terms, greeting = 3, 8 // a polite sentence of fewer words is no request
	for i := 0; i < len(p.sentences) && len(c.rising) < terms; i++ {
		s := &p.sentences[i]
		if s.role() != uint8(ingest.User) || s.isPolite() && s.end-s.start < greeting {
			continue
		}
		for word := s.start; word < s.end; word++ {
			if ref := p.refs[word]; c.mayRise(p, word, -Unit) {
				c.rising = append(c.rising, rank(int32(p.postings[ref].score), int(ref)))
			}
		}
	}
	c.raise(p, terms, worth)
}

// raiseReference lifts the codes in a ticket's title, by which people will ask for it.
func (p *page) raiseReference(worth int16) {
	if !p.isTitle(len(p.turnEnds) - 1) {
		return
	}
	start, end := p.turnBounds(len(p.Turns))
	for word := start; word < end; word++ {
		w, ref := p.words[word], p.refs[word]
		if ref != noPosting && p.postings[ref].score != spent && w.Shape.Has(text.Digit) && kindOfCode(p.Title[w.Start:w.End()]) != harmless {
			p.postings[ref].worth = worth
		}
	}
}

// mayRise is true of the main use of a term that scores above least and is nobody's name.
func (c *Chooser) mayRise(p *page, word uint32, least int16) bool {
	if p.refs[word] == noPosting {
		return false
	}
	use := &p.postings[p.refs[word]]
	return use.word == word && use.score > least && !c.stats[use.term].addressed
}

// raise gives at least this worth to the best of the rising terms, and forgets them all.
func (c *Chooser) raise(p *page, terms int, worth int16) {
	for c.rising.init(); terms > 0 && len(c.rising) > 0; terms-- {
		use := &p.postings[c.rising.top().index()]
		use.worth = max(use.worth, worth)
		c.rising.pop()
	}
	c.rising = c.rising[:0]
}

func (c *Conversation) clearestStatement(p *page) (clearest *sentence) {
	least := int32(leastFact)
	for i := range p.sentences {
		if s := &p.sentences[i]; int32(s.stated)*Unit > least {
			if rating := int32(s.stated) * c.novelty(p, s); rating > least {
				clearest, least = s, rating
			}
		}
	}
	return clearest
}

// novelty nears Unit for a sentence with several words that no other turn of the conversation uses,
// and that are unusual in the corpus.
func (c *Conversation) novelty(p *page, s *sentence) int32 {
	novel, all := int32(0), int32(2) // half a stale word, so that a single new one is no proof
	for word := s.start; word < s.end; word++ {
		ref := p.refs[word]
		if ref == noPosting || p.words[word].Shape.Has(text.Light) {
			continue
		}
		if all += 4; p.postings[ref].turns == 1 {
			stat := &c.stats[p.postings[ref].term]
			novel += 1 + int32(bit(stat.turns <= 2)+bit(stat.commonness <= unlisted+3)+bit(stat.commonness <= unlisted))
		}
	}
	return Unit * novel / all
}
