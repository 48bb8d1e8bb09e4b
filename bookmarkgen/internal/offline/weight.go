package offline

import (
	"math"

	"dogear/internal/text"
)

// Weights are only multiplied, divided and rooted, and a product is converted to float32 before it
// is added. That forbids fused multiply-adds, so every processor gives the same bookmarks.
//
// These are the weights of the strategy "distinct".
const (
	// How much a use counts, by its sentence.
	stressPersonal   = 1.6
	stressPossessive = 1.3
	stressTemporal   = 2.5
	stressLongTurn   = 1.3
	stressRamble     = 0.8
	stressAssistant  = 0.7
	stressTool       = 0.3

	// How much a term counts as a topic of its page.
	weightRepeat     = 0.4 // for a further use in one turn
	weightNoun       = 1.3
	weightName       = 1.1
	weightEcho       = 1.4
	weightFirst      = 1.15 // on the page that brings up a recurring term
	weightOnce       = 1.6  // in the whole conversation
	weightLight      = 0.3
	weightNumber     = 0.5
	weightQuantities = 0.5 // a date or amount weighs 1 / (1 + this times those that its bookmark has)
	weightCode       = 0.7
	weightSprawl     = 0.5
	weightCompound   = 0.6
	weightModifier   = 0.7
	weightHeld       = 0.5 // a term weighs 1 / (1 + this times the bookmarks that name it)
	maxBurst         = 2.5
	fewPages         = 2   // with no more, other pages say little, so being common in the corpus counts twice
	commonBits       = 6.0 // a term in more than one window of 2^6 loses weight

	// How much a sentence looks like the statement of a fact.
	statedPersonal    = 1.2
	statedNotable     = 3.5
	statedHint        = 1.6
	statedNumber      = 1.4
	statedEffusive    = 0.6
	statedRaisedVoice = 0.25
	statedBrief       = 0.3
	statedLong        = 0.85
	statedUnspaced    = 0.2
	statedAssistant   = 0.5
	minStated         = 0.3

	// How much a word counts as the point of such a sentence, and what it gains.
	pointNumber   = 1.5
	pointNotable  = 1.3
	pointNoun     = 1.2
	pointModifier = 0.6
	pointCompound = 0.4
	pointLight    = 0.2
	novelBase     = 0.6  // stale words imputed to each sentence, so that one new word is no proof
	sureFact      = 0.68 // the rating at which a fact gets all of factLift
	factLift      = 0.3  // as a share of the length of the page's vector of weights
	factSlack     = 0.35 // a fact rated this close to the page's best gets as much

	// What a phrase gains or loses, as a share of the weight of the term that it grew from.
	priceToken     = 0.25
	pricePairToken = 0.5
	gainName       = 0.5 // for keeping a name, or a number and its unit, together
	gainNounPhrase = 0.12
	lossDangling   = 0.2 // for ending in a modifier
	lossCutShort   = 0.08
	minWeight      = 0.03 // of the page's best: lighter terms are not worth a keyword

	// The rarity of Chinese pairs. A pair that is no token is less likely to be a word at all.
	rarityWordPair  = 230.0
	rarityOtherPair = 150.0
)

// weigh turns a term's stressed uses into its weight as a topic: much used on this page, little on
// the others, in bursts wherever it is used, and rare in the corpus and in the language.
func (l *Chooser) weigh(p *posting) float32 {
	stat := &l.stats[p.term]
	if l.isSecret(p.term, l.serial) || l.namesSpeaker(p) {
		return 0
	}
	unusual := l.unusual(p)
	burst := min(float32(stat.turns)/float32(stat.pages), maxBurst)
	weight := p.weight * root(rarityOf(p)*root(p.weight*l.share(p))) * burst * unusual * factor(len(l.pages) <= fewPages, unusual)
	return weight * factor(p.cues&cueNoun != 0, weightNoun) *
		factor(p.cues&cueName != 0, weightName) *
		factor(p.cues&cueEcho != 0, weightEcho) *
		factor(p.cues&cueFirst != 0 && stat.pages > 1, weightFirst) *
		factor(stat.turns == 1, weightOnce) *
		factor(p.shape.Has(text.Light), weightLight) *
		factor(p.cues&cueCode != 0, weightCode) *
		factor(p.shape.Has(text.Digit) && p.cues&cueCode == 0, weightNumber) *
		factor(p.shape.Has(text.Compound) && p.cues&cueCode == 0, weightCompound) *
		factor(p.cues&cueSprawl != 0, weightSprawl) *
		factor(p.shape.Has(text.Modifier), weightModifier)
}

func root(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// share is the page's part of the conversation's turns that hold the term.
func (r *Conversation) share(p *posting) float32 {
	return float32(p.turns) / float32(r.stats[p.term].turns)
}

// rarityOf is near 0 for the commonest words of a language, and 1 for the rarest.
func rarityOf(p *posting) float32 {
	const commonest = 20
	if p.shape&(text.Unspaced|text.Whole) != text.Unspaced {
		return float32(max(int(p.rarity)-commonest, commonest/2)) * (1.0 / (text.MaxRarity - commonest))
	}
	if p.rarity < text.MaxRarity {
		return rarityWordPair / text.MaxRarity
	}
	return rarityOtherPair / text.MaxRarity
}

// specificity is near 0 for a word that everyone uses, here or anywhere, and 1 for a rare one.
func (l *Chooser) specificity(p *posting) float32 { return rarityOf(p) * root(l.unusual(p)) }

// unusual is near 0 for a term that is all over the corpus, and 1 for one that Common leaves out.
func (l *Chooser) unusual(p *posting) float32 {
	if p.cues&cueCode != 0 {
		return 1
	}
	return min(float32(l.information(p.term))*(1.0/(256*commonBits)), 1)
}

const unheardOf = math.MaxUint16

// information is the surprise, in 256ths of a bit, of finding the term in a window of this corpus.
func (l *Chooser) information(term text.Term) uint16 {
	if known := l.stats[term].information; known != 0 {
		return known
	}
	return l.lookUp(term)
}

func (l *Chooser) lookUp(term text.Term) uint16 {
	const least = 64 // a page of nothing but boilerplate still has something to name
	common, information := l.Common, uint16(unheardOf)
	word := l.lex.TermText(term)
	if windows := common.windowsWith(word); windows > 0 {
		information = uint16(least + max(0, text.Log2(uint32(common.windowsLike(word)))-text.Log2(uint32(windows))))
	}
	l.stats[term].information = information
	return information
}
