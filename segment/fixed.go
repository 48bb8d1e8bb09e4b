package segment

import "dogear/ingest"

// fixed ends a page after n turns.
func fixed(n int) rule {
	return func(turns []ingest.Turn) int { return min(n, len(turns)) }
}
