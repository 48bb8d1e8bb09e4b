package offline

import (
	"slices"

	"dogear/internal/text"
)

// Chinese has no spaces and there is no dictionary here. Its terms are overlapping character pairs,
// and a keyword is a run of them that stops where one pair is much likelier than the next to lie
// inside a word.
const (
	// maxPairs bounds a keyword, which has one character more than it has pairs.
	maxPairs = 5
	// edgeRatio is how many times the cohesion must fall at the edge of a word.
	edgeRatio = 2
	// tokenCohesion multiplies the cohesion of a pair that is a token.
	tokenCohesion = 4
	// fillerCohesion is that of a listed word such as 因为, whose uses are not counted.
	fillerCohesion = 4 * tokenCohesion
)

// pairSearch looks for the keywords that could name one pair on one page.
type pairSearch struct {
	*Conversation
	page    *page
	seed    *posting
	room    int // the tokens that the keyword may take
	phrases []phrase
}

// chinesePhrases appends the phrases around the main use of a pair or, if that has none, around its next uses.
func (c *Conversation) chinesePhrases(dst []phrase, p *page, use *posting, room int) []phrase {
	s, word := pairSearch{c, p, use, room, dst}, int(use.word)
	s.addChinese(word)
	for tried, at := uint16(0), -1; len(s.phrases) == 0 && tried < min(moreUses, use.uses); tried++ {
		at += 1 + slices.Index(p.refs[at+1:], p.refs[word])
		s.addChinese(at)
	}
	if len(s.phrases) == 0 {
		s.addOpening(word)
	}
	return s.phrases
}

// moreUses is how many other uses of a pair are tried.
const moreUses = 3

// addChinese adds the spans that hold this pair and that begin and end where words do.
func (s *pairSearch) addChinese(pair int) {
	var ends [maxPairs]int
	count := 0
	for last := pair; last < pair+maxPairs && s.page.continues(pair, last); last++ {
		if s.isWordEdge(last, last+1) {
			ends[count], count = last, count+1
		}
	}
	for first := pair; count > 0 && first > ends[0]-maxPairs && s.page.continues(pair, first); first-- {
		if !s.isWordEdge(first, first-1) {
			continue
		}
		for _, last := range ends[:count] {
			if last-first < maxPairs {
				s.addPairs(span{first, last})
			}
		}
	}
}

// addOpening is for a page too short to show where its words end. A run starts with a word, and most
// words have two characters, so its first four are a fair guess.
func (s *pairSearch) addOpening(pair int) {
	const shortPage = 64 // words
	p := s.page
	opens := !p.isFullPair(pair-1) || p.refs[pair-1] == noPosting
	if opens && len(p.words) <= shortPage && p.continues(pair, pair+1) && p.continues(pair, pair+2) {
		s.addPairs(span{pair, pair + 2})
	}
}

// continues reports whether a keyword that grew from the pair seed may take in the pair next. It may
// not if next holds a particle or a secret, or is named already.
func (p *page) continues(seed, next int) bool {
	if next == seed {
		return true
	}
	if !p.isFullPair(next) || p.refs[next] == noPosting || p.postings[p.refs[next]].score == spent {
		return false
	}
	before := next - 1
	if next < seed {
		before = next + 1
	}
	return !(p.words[before].Shape & p.words[next].Shape).Has(text.Light)
}

func (p *page) isFullPair(word int) bool {
	return word >= 0 && word < len(p.words) && p.words[word].IsPair() && !p.words[word].IsSingle()
}

// isWordEdge reports whether a keyword may stop at the pair inner and leave out the pair outer,
// which shares a character with it.
func (s *pairSearch) isWordEdge(inner, outer int) bool {
	p := s.page
	if p.words[inner].Shape.Has(text.Light) && !s.outweighsParticle(inner, 2*inner-outer) {
		return false
	}
	if !p.isFullPair(outer) {
		return true
	}
	in, out := s.cohesion(inner), s.cohesion(outer)
	switch shape := p.words[outer].Shape; {
	case shape.Has(text.Filler):
		return edgeRatio*in > out
	case shape.Has(text.Foreign | text.Light), in >= edgeRatio*out:
		return true
	}
	beyond := 2*outer - inner
	return in >= out && p.isFullPair(beyond) && s.cohesion(beyond) >= edgeRatio*out
}

// outweighsParticle reports whether a pair with a loose particle is a word all the same: it is used
// often, and no less than the pair beside it.
func (s *pairSearch) outweighsParticle(pair, beside int) bool {
	const often = 3
	own := s.cohesion(pair)
	return own >= often && (!s.page.isFullPair(beside) || own >= s.cohesion(beside))
}

// cohesion grows with the evidence that a pair lies inside a word: its uses in this conversation,
// its being common in the corpus, and its being a token.
func (s *pairSearch) cohesion(pair int) int {
	w, ref := s.page.words[pair], s.page.refs[pair]
	if ref == noPosting {
		return int(bit(w.Shape.Has(text.Filler))) * fillerCohesion
	}
	use := &s.page.postings[ref]
	evidence := int(s.stats[w.Term].turns) + int(use.uses-use.turns)
	if s.stats[w.Term].commonness > unlisted {
		evidence++
	}
	if w.Rarity < text.MaxRarity {
		evidence *= tokenCohesion
	}
	return evidence
}

// addPairs adds a span, unless it stutters or has no hope of fitting. Its tokens are estimated:
// one a character, and one for a pair that is a token.
func (s *pairSearch) addPairs(at span) {
	refs := s.page.refs[at.first : at.last+1]
	score, tokens, merged := int32(0), len(refs)+1, false
	for i, ref := range refs {
		if slices.Contains(refs[:i], ref) {
			return
		}
		// A pair adds a Unit if it scores as well as the one searched for, and less if it scores lower. A token costs half a Unit.
		score += Unit * Unit / (Unit + max(int32(s.seed.score)-int32(s.page.postings[ref].score), 0))
		if merged = !merged && s.page.words[at.first+i].Rarity < text.MaxRarity; merged {
			tokens--
		}
	}
	if tokens <= s.room {
		s.phrases = append(s.phrases, phrase{at, score - Unit/2*int32(tokens)})
	}
}
