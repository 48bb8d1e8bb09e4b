package segment

import "dogear/ingest"

// fixed ends a page after n turns.
func fixed(n int) rule {
	return func(turns []ingest.Turn, start int) int { return start + min(n, len(turns)-start) }
}
