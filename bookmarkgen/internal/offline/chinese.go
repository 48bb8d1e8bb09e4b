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

// addChinese adds the spans that hold this pair and that begin and end where words do.
func (s *phraseSearch) addChinese(pair int) {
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
func (s *phraseSearch) addOpening(pair int) {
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
	if !p.isFullPair(next) || p.refs[next] == noPosting || p.postings[p.refs[next]].weight == 0 {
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
func (s *phraseSearch) isWordEdge(inner, outer int) bool {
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
func (s *phraseSearch) outweighsParticle(pair, beside int) bool {
	const often = 3
	own := s.cohesion(pair)
	return own >= often && (!s.page.isFullPair(beside) || own >= s.cohesion(beside))
}

// cohesion grows with the evidence that a pair lies inside a word: its uses in this conversation,
// its being common in the corpus, and its being a token.
func (s *phraseSearch) cohesion(pair int) int {
	w, ref := s.page.words[pair], s.page.refs[pair]
	if ref == noPosting {
		return int(w.Shape&text.Filler/text.Filler) * fillerCohesion
	}
	use := &s.page.postings[ref]
	evidence := int(s.stats[w.Term].turns) + int(use.uses-use.turns)
	if s.information(w.Term) != unheardOf {
		evidence++
	}
	if w.Rarity < text.MaxRarity {
		evidence *= tokenCohesion
	}
	return evidence
}

// addPairs adds a span, unless it stutters or has no hope of fitting. Its tokens are estimated:
// one a character, and one for a pair that is a token.
func (s *phraseSearch) addPairs(at span) {
	refs := s.page.refs[at.first : at.last+1]
	value, tokens, merged := float32(0), len(refs)+1, false
	for i, ref := range refs {
		if slices.Contains(refs[:i], ref) {
			return
		}
		value += s.worth(s.page, &s.page.postings[ref])
		if merged = !merged && s.page.postings[ref].rarity < text.MaxRarity; merged {
			tokens--
		}
	}
	if tokens <= s.room {
		s.allocation.phrases = append(s.allocation.phrases, phrase{at, value - float32(pricePairToken*s.unit*float32(tokens))})
	}
}
