package segment

import (
	"errors"
	"strings"
	"time"

	"dogear/ingest"
)

func parseGap(argument string) (rule, string, error) {
	silence, err := time.ParseDuration(argument)
	if err != nil || silence < time.Second {
		return nil, "", errors.New("it needs a length of time from 1s")
	}
	spelling := strings.NewReplacer("h0m0s", "h", "m0s", "m").Replace(silence.String())
	return gap(ingest.Time(silence.Microseconds())), spelling, nil
}

// gap ends a page at a silence longer than the given one. Turns without a time end no page.
func gap(silence ingest.Time) rule {
	return func(turns []ingest.Turn) int {
		last := turns[0].Time
		for i := 1; i < len(turns); i++ {
			now := turns[i].Time
			if now == 0 {
				continue
			}
			if last != 0 && now-last > silence {
				return i
			}
			last = now
		}
		return len(turns)
	}
}
