package offline

import "dogear/internal/text"

// raiseFacts adds weight to the words of the page's clearest statements. A fact is often said once
// and never taken up ("I'm allergic to cashews"), so by its uses alone it would lose to any topic.
// scale is the length of the page's vector of weights.
func (l *Chooser) raiseFacts(p *page, scale float32) {
	var best float32
	for i := range p.statements {
		s := &p.statements[i]
		if s.stated *= square(l.novelty(p, s)); s.stated*pointNumber > negligibleFact*sureFact {
			s.stated *= l.bestPoint(p, s)
		} else {
			s.stated = 0
		}
		best = max(best, s.stated)
	}
	full := max(factSlack*best, sureFact)
	for i := range p.statements {
		s := &p.statements[i]
		if rating := min(s.stated/full, 1); rating > negligibleFact {
			l.lift(p, s, factLift*scale*rating*rating*rating)
		}
	}
}

// negligibleFact is a rating whose lift would change nothing.
const negligibleFact = 0.3

func square(x float32) float32 { return x * x }

// lift gives the sentence's point all of the amount, and its other words less.
func (l *Chooser) lift(p *page, s *sentence, amount float32) {
	best := l.bestPoint(p, s)
	for _, ref := range p.refs[s.start:s.end] {
		if ref != noPosting {
			use := &p.postings[ref]
			use.weight += float32(amount * square(l.point(use)/best))
		}
	}
}

// point says how likely a word is to be what a statement is about.
func (l *Chooser) point(p *posting) float32 {
	if p.weight == 0 {
		return 0
	}
	return l.specificity(p) *
		factor(p.shape.Has(text.Digit), pointNumber) *
		factor(p.cues&cueSprawl != 0, pointLight) *
		factor(p.shape.Has(text.Compound) && p.cues&cueCode == 0, pointCompound) *
		factor(p.shape.Has(text.Notable), pointNotable) *
		factor(p.cues&cueNoun != 0, pointNoun) *
		factor(p.shape.Has(text.Modifier), pointModifier) *
		factor(p.shape.Has(text.Light), pointLight)
}

func (l *Chooser) bestPoint(p *page, s *sentence) (best float32) {
	for _, ref := range p.refs[s.start:s.end] {
		if ref != noPosting {
			best = max(best, l.point(&p.postings[ref]))
		}
	}
	return best
}

// novelty nears 1 for a sentence with several words that are nowhere else in the conversation. It
// is 0 for one whose words other turns of the page use too: those are named as topics anyway.
func (l *Chooser) novelty(p *page, s *sentence) float32 {
	novel, all := float32(0), float32(novelBase)
	for _, ref := range p.refs[s.start:s.end] {
		if ref == noPosting || p.postings[ref].shape.Has(text.Light) {
			continue
		}
		if all++; p.postings[ref].turns == 1 {
			novel += root(root(l.share(&p.postings[ref])))
		}
	}
	return novel / all
}
