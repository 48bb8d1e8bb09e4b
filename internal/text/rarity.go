package text

import (
	"math/bits"
	"strings"
	"unicode/utf8"
)

// MaxRarity is the Rarity of a word that the token vocabulary does not hold.
const MaxRarity = 255

// Log2 is the binary logarithm of n > 0 in 256ths, right to within 0.02. It uses integers alone,
// so that every processor gives the same bookmarks.
func Log2(n uint32) int {
	whole := bits.Len32(n) - 1
	fraction := int(uint64(n) << 8 >> whole & 255)
	return whole<<8 + fraction + fraction*(256-fraction)*89>>16
}

// measure sets the rarity of a word and the classes that only labelling needs.
func (l *Lexicon) measure(known *spelling, word string) {
	known.rarity = MaxRarity
	switch {
	case known.shape.Has(Unspaced):
		known.rarity = rarityOfRank(o200k().rank(word))
		known.shape |= classOfUnspaced(word, known.rarity < MaxRarity)
	case known.shape.Has(Compound | Digit):
		if isFrenchQuestion(word) {
			known.shape |= Filler
		}
	default:
		folded := strings.ToLower(TrimClitic(word))
		known.shape |= wordClasses()[folded] | classOfEnding(folded)
		known.rarity = rarityOfRank(rankOfWord(folded, l.TermText(known.term)))
		if listed, ok := listings()[listedForm(folded)]; ok {
			known.shape |= Foreign
			l.listings.add(l.keyOf(word), listed)
		}
	}
}

// isFrenchQuestion is true of a verb with its pronoun attached: "avez-vous", "est-ce".
func isFrenchQuestion(word string) bool {
	switch verb, pronoun, _ := strings.Cut(word, "-"); pronoun {
	case "vous", "tu", "ce", "je", "moi", "nous", "il", "elle", "t-il", "t-elle":
		return !strings.EqualFold(verb, "rendez") && len(verb) > 1
	}
	return false
}

func classOfEnding(word string) Shape {
	for _, ending := range [...]string{"ly", "ed", "ful", "ous", "able", "ible", "less", "est", "ish"} {
		if len(word) > len(ending)+3 && strings.HasSuffix(word, ending) {
			return Modifier
		}
	}
	if isKoreanVerb(word) {
		return Filler
	}
	return 0
}

// rankOfWord uses the order in which the vocabulary learnt its tokens as a frequency list of every
// language. An inflected word counts as no rarer than its stem.
func rankOfWord(folded, stem string) uint32 {
	v := o200k()
	rank := v.rank(" " + folded)
	if rank == noRank && folded[0] < utf8.RuneSelf {
		rank = v.rank(" " + strings.ToUpper(folded[:1]) + folded[1:])
	}
	if ending, ok := strings.CutPrefix(folded, stem); ok && len(stem) > 3 {
		switch ending {
		case "s", "es", "ed", "ing", "ly", "d":
			rank = min(rank, v.rank(" "+stem))
		}
	}
	return rank
}

// rarityOfRank is 1 up to rank 256, the last single byte, and rises by 24 as the rank doubles.
func rarityOfRank(rank uint32) uint8 {
	if rank == noRank {
		return MaxRarity
	}
	return uint8(1 + (Log2(max(rank, 256))-Log2(256))*24>>8)
}

// WordTokens is CountTokens of a space and then word, which is one that Scan found.
func (l *Lexicon) WordTokens(word string) int {
	known := l.spell(l.keyOf(word), word)
	if known.tokens == 0 {
		known.tokens = uint8(CountTokens(" " + word))
		if !isOneOff(word) {
			l.spellings.find(l.keyOf(word)).tokens = known.tokens
		}
	}
	return int(known.tokens)
}
