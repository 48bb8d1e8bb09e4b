package text

import (
	"math"
	"sync"

	"github.com/cespare/xxhash/v2"
	"github.com/tiktoken-go/tokenizer/codec"
)

const (
	vocabularySize = 199_998
	vocabularyBits = 19
	noRank         = math.MaxUint32
	// maxMerged is the longest piece, in bytes, that the quadratic merge below takes on.
	maxMerged = 64
)

// vocabulary is o200k_base with ranks that can be looked up. The codec hides its own, and its
// regular expression makes counting a keyword cost more than choosing it; see BenchmarkCountTokens.
type vocabulary struct {
	codec *codec.Codec
	ranks table[uint32]
}

var o200k = sync.OnceValue(func() *vocabulary {
	v := &vocabulary{codec: codec.NewO200kBase(), ranks: newTableOf[uint32](vocabularyBits)}
	keys := make([]uint64, vocabularySize)
	for rank := range keys {
		token, _ := v.codec.Decode([]uint{uint(rank)}) // fails only for ranks past the end
		keys[rank] = xxhash.Sum64String(token)
	}
	for rank, key := range keys {
		v.ranks.add(key, uint32(rank))
	}
	return v
})

// LoadVocabulary does now what the first CountTokens or Scan would wait for.
func LoadVocabulary() { o200k() }

// CountTokens counts the o200k_base tokens of s. It is safe for concurrent use, and its first call
// loads the vocabulary.
func CountTokens(s string) int {
	v, count := o200k(), 0
	for s != "" {
		size := pieceSize(s)
		count += v.count(s[:size])
		s = s[size:]
	}
	return count
}

// EstimateTokens guesses CountTokens without the vocabulary, at four bytes a token in any script.
func EstimateTokens(s string) int { return (len(s) + 3) / 4 }

func (v *vocabulary) rank(token string) uint32 {
	if rank := v.ranks.find(xxhash.Sum64String(token)); rank != nil {
		return *rank
	}
	return noRank
}

// count gives the tokens of one piece.
func (v *vocabulary) count(piece string) int {
	switch {
	case len(piece) == 1, v.rank(piece) != noRank:
		return 1
	case len(piece) > maxMerged:
		count, _ := v.codec.Count(piece) // fails only in a strict mode that is not used here
		return count
	}
	return v.merge(piece)
}

// merge joins the bytes of piece, the pair of lowest rank first, and counts what is left.
func (v *vocabulary) merge(piece string) int {
	var starts [maxMerged + 1]uint8
	var ranks [maxMerged]uint32 // of part i joined with part i+1
	parts := len(piece)
	for i := range parts + 1 {
		starts[i] = uint8(i)
	}
	for i := range parts - 1 {
		ranks[i] = v.rank(piece[i : i+2])
	}
	for parts > 1 {
		best := lowest(ranks[:parts-1])
		if ranks[best] == noRank {
			break
		}
		copy(starts[best+1:], starts[best+2:parts+1])
		copy(ranks[best:], ranks[best+1:parts])
		parts--
		for i := max(best-1, 0); i <= best && i < parts-1; i++ {
			ranks[i] = v.rank(piece[starts[i]:starts[i+2]])
		}
	}
	return parts
}

func lowest(ranks []uint32) int {
	best := 0
	for i, rank := range ranks {
		if rank < ranks[best] {
			best = i
		}
	}
	return best
}
