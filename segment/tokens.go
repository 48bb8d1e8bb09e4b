package segment

import (
	"dogear/ingest"
	"dogear/internal/text"
)

// tokens ends a page before the turn that would take its text past n tokens.
// A turn longer than that is a page by itself.
func tokens(n int) rule {
	return func(turns []ingest.Turn, start int) int {
		total := 0
		for i := start; i < len(turns); i++ {
			if total += text.CountTokens(turns[i].Text); total > n {
				return max(i, start+1)
			}
		}
		return len(turns)
	}
}
