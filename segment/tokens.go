package segment

import (
	"dogear/ingest"
	"dogear/internal/text"
)

// tokens ends a page before the turn that would take its text past n tokens.
// A turn longer than that is a page by itself.
func tokens(n int) rule {
	return func(turns []ingest.Turn) int {
		total := 0
		for i := range turns {
			if total += text.CountTokens(turns[i].Text); total > n {
				return max(i, 1)
			}
		}
		return len(turns)
	}
}
