package segment

import "dogear/ingest"

// exchange ends a page after n exchanges. An exchange runs from a user's turn up to the next one
// that follows an answer. Where roles are unknown, every second change of speaker begins one.
func exchange(n int) rule {
	return func(turns []ingest.Turn) int {
		exchanges, asked, answered := 0, false, false
		for i := range turns {
			asks := turns[i].Role == ingest.User
			if turns[i].Role == ingest.Unknown {
				asks = !asked || (turns[i].Speaker != turns[i-1].Speaker) == answered
			}
			if asks && answered {
				if exchanges++; exchanges == n {
					return i
				}
			}
			asked = asked || asks
			answered = asked && !asks
		}
		return len(turns)
	}
}
