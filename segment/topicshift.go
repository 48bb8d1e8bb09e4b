package segment

import (
	"errors"
	"hash/maphash"
	"slices"
	"strconv"

	"dogear/ingest"
	"dogear/internal/text"
)

// topicWindow is the number of earlier turns that a turn is compared with. It is also the shortest
// page: until then the window still holds the topic before.
const topicWindow = 5

func parseTopicShift(argument string) (rule, string, error) {
	least, err := strconv.ParseFloat(argument, 64)
	if err != nil || !(least > 0 && least <= 1) {
		return nil, "", errors.New("it needs a number above 0 and at most 1")
	}
	return topicShift(least), strconv.FormatFloat(least, 'f', -1, 64), nil
}

// topicShift ends a page before a turn whose words have a Jaccard overlap below least with the
// words of the five turns before it.
func topicShift(least float64) rule {
	seed := maphash.MakeSeed()
	return func(turns []ingest.Turn) int {
		var recent [topicWindow][]uint64
		for i := range turns {
			words := wordSet(seed, turns[i].Text)
			if i >= topicWindow && len(words) > 0 && jaccard(words, set(slices.Concat(recent[:]...))) < least {
				return i
			}
			recent[i%topicWindow] = words
		}
		return len(turns)
	}
}

// wordSet hashes the distinct words of s, function words included. In scripts without spaces,
// each character is a word.
func wordSet(seed maphash.Seed, s string) []uint64 {
	words := make([]uint64, 0, len(s)/4)
	for word := range text.Split(s) {
		words = append(words, maphash.String(seed, text.Fold(word)))
	}
	return set(words)
}

func set(words []uint64) []uint64 {
	slices.Sort(words)
	return slices.Compact(words)
}

func jaccard(a, b []uint64) float64 {
	shared := 0
	for _, word := range a {
		if _, found := slices.BinarySearch(b, word); found {
			shared++
		}
	}
	return float64(shared) / float64(len(a)+len(b)-shared)
}
