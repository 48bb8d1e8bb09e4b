package offline

import (
	"dogear/ingest"
	"dogear/internal/text"
)

// A fact is often said once and never taken up: "I'm allergic to cashews". On a busy page its words
// would lose to any topic, so the page's clearest statement of that sort is sure of a place.

// statedness counts the signs that a sentence states a fact to remember. It is 0 for a question,
// an exclamation, a canned sentence, and one too short or too long.
func statedness(s *sentence, sums wordSums, mark uint8) int8 {
	const shortest, longest = 4, 18 // words
	size := s.end - s.start
	if mark > fullStop || size < shortest || size > longest || s.canned || s.role() >= uint8(ingest.Tool) {
		return 0
	}
	return int8(1 + 2*bit(sums.ofSubstance.Has(text.Notable)) + bit(sums.all.Has(text.Notable)) + bit(sums.all.Has(text.Personal)) +
		bit(sums.ofSubstance.Has(text.Numeral)) + bit(s.role() != uint8(ingest.Assistant)) - bit(s.isPolite()))
}

const (
	// busyPage is the number of terms from which a fact needs help.
	busyPage = 16
	// leastFact is the least product of statedness and novelty.
	leastFact = 2 * Unit
)

// raiseFact lifts the two best and rarest terms of the page's clearest statement to this worth.
func (c *Conversation) raiseFact(p *page, worth int16) {
	if len(p.postings) < busyPage {
		return
	}
	fact := c.clearestStatement(p)
	if fact == nil {
		return
	}
	var first, second ranked
	for word := fact.start; word < fact.end; word++ {
		ref := p.refs[word]
		if ref == noPosting || p.postings[ref].score == spent {
			continue
		}
		point := limit + int32(p.postings[ref].score) + int32(p.words[word].Rarity) // above 0
		if r := rank(point, int(ref)); r != first {
			first, second = max(first, r), max(second, min(first, r))
		}
	}
	for _, r := range [...]ranked{first, second} {
		if r != 0 {
			p.postings[r.index()].worth = max(p.postings[r.index()].worth, worth)
		}
	}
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
