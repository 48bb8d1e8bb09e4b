package text

import (
	"math"
	"sync"

	"github.com/cespare/xxhash/v2"
	"github.com/tiktoken-go/tokenizer/codec"
)

const (
	vocabularySize = 199_998
	rankBits       = 18
	rankMask       = 1<<rankBits - 1
	slotBits       = 19
	noRank         = math.MaxUint32
)

// vocabulary is o200k_base with ranks that can be looked up. The codec hides its own, and its
// regular expression makes counting a keyword cost more than choosing it; see BenchmarkCountTokens.
type vocabulary struct {
	// slots is an open-addressing table. Each holds the high bits of a token's hash above its rank.
	slots [1 << slotBits]uint64
	// present has a bit for each token. Most strings tried are none, and this much stays in cache.
	present [1 << 15]uint64
	pairs   [1 << 16]uint32 // the ranks of all strings of two bytes
}

var o200k = sync.OnceValue(func() *vocabulary {
	v, tokens := new(vocabulary), codec.NewO200kBase()
	for i := range v.pairs {
		v.pairs[i] = noRank
	}
	hashes := make([]uint64, vocabularySize)
	for rank := range hashes {
		token, _ := tokens.Decode([]uint{uint(rank)}) // fails only for ranks past the end
		if hashes[rank] = xxhash.Sum64String(token); len(token) == 2 {
			v.pairs[uint16(token[0])<<8|uint16(token[1])] = uint32(rank)
		}
	}
	for rank, hash := range hashes {
		word, bit := v.presence(hash)
		*word |= bit
		*v.slot(hash) = hash&^rankMask | uint64(rank)
	}
	return v
})

func (v *vocabulary) presence(hash uint64) (word *uint64, bit uint64) {
	return &v.present[hash>>49], 1 << (hash >> 43 & 63)
}

// slot returns the slot of the token with this hash, or the empty one where it belongs.
func (v *vocabulary) slot(hash uint64) *uint64 {
	for i := hash; ; i++ {
		if slot := &v.slots[i%(1<<slotBits)]; *slot == 0 || *slot^hash <= rankMask {
			return slot
		}
	}
}

// rank gives the rank of a token, or noRank.
func (v *vocabulary) rank(token string) uint32 {
	hash := xxhash.Sum64String(token)
	if word, bit := v.presence(hash); *word&bit != 0 {
		if slot := *v.slot(hash); slot != 0 {
			return uint32(slot & rankMask)
		}
	}
	return noRank
}

// longPieces counts what is too long for merge. The codec that o200k decodes with keeps a second map of all tokens.
var longPieces = sync.OnceValue(codec.NewO200kBase)
