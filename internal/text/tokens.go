package text

import (
	"sync"

	"github.com/tiktoken-go/tokenizer/codec"
)

var o200k = sync.OnceValue(codec.NewO200kBase)

// CountTokens counts the o200k_base tokens of s. It is safe for concurrent use, and its first call
// loads the vocabulary.
func CountTokens(s string) int {
	count, _ := o200k().Count(s) // fails only in a strict mode that is not used here
	return count
}

// EstimateTokens guesses CountTokens without the vocabulary: a token for four ASCII bytes, and for
// four bytes of other scripts too, which is three quarters of a token for a Chinese character.
func EstimateTokens(s string) int { return (len(s) + 3) / 4 }
