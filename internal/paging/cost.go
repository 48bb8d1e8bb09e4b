package paging

import (
	"github.com/go-json-experiment/json/jsontext"

	"dogear/internal/text"
)

// maxTokenBytes is more than the mean length of a token in any text that is worth counting.
const maxTokenBytes = 16

// cost is the tokens of s, as it is or escaped for JSON, whichever is more. So a budget holds
// whether one measures the prompt or the request.
func cost(s string) int {
	quoted, _ := jsontext.AppendQuote(nil, s) // An invalid byte is replaced, as in a request.
	return max(text.CountTokens(s), text.CountTokens(string(quoted[1:len(quoted)-1])))
}

// costUpTo is cost, or more than limit for a text too long to be worth counting.
func costUpTo(s string, limit int) int {
	if len(s)/maxTokenBytes > limit {
		return limit + 1
	}
	return cost(s)
}
