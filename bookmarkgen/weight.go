package bookmarkgen

import (
	"math"

	"dogear/internal/text"
)

// The weights of the strategy "distinct".
const (
	kRepeat      = 0.3
	kTf          = 1.0
	kShare       = 0.5
	kRarity      = 1.0
	kRarityZero  = 20.0
	kRarityCap   = 230.0
	kPairKnown   = 190.0
	kPairUnknown = 150.0
	kCommon      = 1.0
	kCommonBits  = 6.0
	kPersonal    = 1.3
	kTemporal    = 1.3
	kNotableCue  = 1.5
	kDeterminer  = 1.3
	kName        = 1.3
	kHuman       = 1.5
	kProse       = 2.0
	kNotable     = 1.5
	kLight       = 0.3
	kNumeral     = 0.5
	kCompound    = 0.8
	kShort       = 0.5
	kVerb        = 0.8
	kHeld        = 0.5
	kSameTurn    = 0.9
	kCost        = 0.5
	kPrice       = 0.3
	kPairPrice   = 0.3
	kPhrase      = 0.2
	kNameJoin    = 0.5
	kFloor       = 0.03
	kCut         = 2.0
	kKnownBond   = 4.0
	kCommonBond  = 1.0
)

func pow(x, y float32) float32 {
	switch y {
	case 1:
		return x
	case 0.5:
		return float32(math.Sqrt(float64(x)))
	}
	return float32(math.Pow(float64(x), float64(y)))
}

// weigh says how well a term tells its page from the others, to someone who will ask about it.
func (l *Labeller) weigh(p *posting) float32 {
	if l.namesSpeaker(p) || l.isSecret(p.term, l.serial) {
		return 0
	}
	uses := float32(p.turns) + float32(kRepeat*float32(p.uses-p.turns))
	return pow(uses, kTf) * pow(l.share(p), kShare) * l.specificity(p) * emphasis(p)
}

// share is the page's part of the conversation's turns that hold the term.
func (r *reading) share(p *posting) float32 {
	return float32(p.turns) / float32(r.stats[p.term].turns)
}

// specificity is near 0 for a word that everyone uses, in this corpus or anywhere, and near 1 for a rare one.
func (l *Labeller) specificity(p *posting) float32 {
	rarity := min(float32(p.rarity), kRarityCap)
	if p.shape&(text.Unspaced|text.Whole) == text.Unspaced {
		rarity = kPairUnknown
		if p.rarity < text.MaxRarity {
			rarity = kPairKnown
		}
	}
	rarity = max(rarity-kRarityZero, 10) / (kRarityCap - kRarityZero)
	return pow(rarity, kRarity) * pow(min(float32(l.unusual(p.term)+64)/(256*kCommonBits), 1), kCommon)
}

const unheardOf = 32 << 8

// unusual is the information, in 256ths of a bit, in finding the term in a window of this corpus.
func (l *Labeller) unusual(term text.Term) int {
	stat := &l.stats[term]
	if stat.unusual == 0 {
		stat.unusual = unheardOf
		if windows := l.options.Common.windowsWith(l.lex.TermText(term)); windows > 0 {
			stat.unusual = uint16(max(1, text.Log2(uint32(l.options.Common.Windows))-text.Log2(uint32(windows))))
		}
	}
	return int(stat.unusual)
}

func emphasis(p *posting) float32 {
	e := float32(1)
	for i, f := range [...]float32{kPersonal, kTemporal, kNotableCue, kDeterminer, kName, kHuman, kProse} {
		if p.cues&(1<<i) != 0 {
			e *= f
		}
	}
	if p.shape.Has(text.Notable) {
		e *= kNotable
	}
	if p.shape.Has(text.Light) {
		e *= kLight
	}
	if p.shape.Has(text.Numeral) {
		e *= kNumeral
	}
	if p.shape.Has(text.Compound) {
		e *= kCompound
	}
	if p.shape.Has(text.Single) {
		e *= kShort
	}
	return e
}
