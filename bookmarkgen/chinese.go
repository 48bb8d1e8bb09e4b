package bookmarkgen

import "dogear/internal/text"

// maxPairs bounds a Chinese keyword, which has one character more than it has pairs.
const maxPairs = 5

// addChinese adds the spans that hold this character pair and that begin and end where words do.
func (l *Labeller) addChinese(page, pair int) {
	p, c := &l.pages[page], &l.contest.candidates[page]
	for first := pair; first > pair-maxPairs && p.isOpenPair(first); first-- {
		if !l.isWordEdge(p, first, first-1) {
			continue
		}
		for last := pair; last < first+maxPairs && p.isOpenPair(last); last++ {
			if l.isWordEdge(p, last, last+1) {
				s := span{first, last}
				l.contest.phrases = append(l.contest.phrases, phrase{s, l.valueOfPairs(p, c, s)})
			}
		}
	}
}

// isOpenPair is true of a pair that holds no grammar, no secret and nothing that is named already.
func (p *page) isOpenPair(word int) bool {
	return word >= 0 && word < len(p.words) && isPair(p.words[word].Shape) &&
		p.refs[word] != noPosting && p.postings[p.refs[word]].weight > 0
}

// isWordEdge reports whether a keyword may stop at the pair inner and leave out the pair outer,
// which shares a character with it. It may if that character belongs more firmly to inner.
func (l *Labeller) isWordEdge(p *page, inner, outer int) bool {
	if p.words[inner].Shape.Has(text.Light) && p.postings[p.refs[inner]].turns < 3 {
		return false
	}
	if outer < 0 || outer >= len(p.words) || !isPair(p.words[outer].Shape) || p.words[outer].Shape.Has(text.Single) {
		return true
	}
	shape := p.words[outer].Shape
	switch {
	case shape.Has(text.Filler):
		return l.cohesion(p, inner) > kKnownBond*2
	case shape.Has(text.Foreign | text.Light):
		return true
	}
	beyond := 2*outer - inner
	if beyond >= 0 && beyond < len(p.words) && isPair(p.words[beyond].Shape) && !p.words[beyond].Shape.Has(text.Single) &&
		l.cohesion(p, beyond) >= kCut*l.cohesion(p, outer) && l.cohesion(p, inner) >= l.cohesion(p, outer) {
		return true
	}
	return l.cohesion(p, inner) >= kCut*l.cohesion(p, outer)
}

// cohesion grows with the evidence that a pair lies inside a word: its uses in this conversation
// and in the corpus, and its being a token.
func (l *Labeller) cohesion(p *page, pair int) float32 {
	w := p.words[pair]
	if w.Shape.Has(text.Filler) {
		return 4 * kKnownBond
	}
	if p.refs[pair] == noPosting {
		return 0
	}
	use := &p.postings[p.refs[pair]]
	evidence := float32(l.stats[w.Term].turns + uint32(use.uses-use.turns))
	if l.unusual(w.Term) != unheardOf {
		evidence += kCommonBond
	}
	if w.Rarity < text.MaxRarity {
		evidence *= kKnownBond
	}
	return evidence
}

func (l *Labeller) valueOfPairs(p *page, c *contender, s span) float32 {
	var value float32
	tokens := s.last - s.first + 2
	for i, free := s.first, true; i <= s.last; i++ {
		value += l.worth(c, &p.postings[p.refs[i]])
		if free = !free || p.words[i].Rarity == text.MaxRarity; !free {
			tokens--
		}
	}
	return value - float32(kPairPrice*c.price*float32(tokens))
}
