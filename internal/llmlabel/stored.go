package llmlabel

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A stored reply is found by the pages that it covers, not by the request that got it. So it still
// counts when a later run would cut other windows, and when the conversation has grown since.
// Its tag is FIRST_LAST_HEAD_TAIL: the range of pages, a digest of all but the last, and one of the
// last, which alone can grow. Both digests also cover the model and the prompt.

func (q *inquiry) tag(first, last int) string {
	return fmt.Sprintf("%d_%d_%s_%s", first, last, q.fingerprint(first, last), q.fingerprint(last, last+1))
}

func (q *inquiry) fingerprint(first, end int) string {
	hash := sha256.New()
	fmt.Fprintf(hash, "%q %q\n", q.client.Model(), q.system)
	for page := first; page < end; page++ {
		// What is shown of a page depends on the common words, which may have been learned again since.
		fmt.Fprintf(hash, "%d %q\n", q.job.Pages[page].Number, linesOf(q.transcript.masked[page]))
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:5])
}

// storedAnswer is a reply that holds for the pages from first up to end.
type storedAnswer struct {
	first, end int
	given      answer
}

// reuseStored answers what it can from the cache.
func (q *inquiry) reuseStored() error {
	stored, err := q.client.Stored(q.job.ID)
	var valid []storedAnswer
	for _, s := range stored {
		if first, last, end := q.covered(s.Tag); first < end {
			given, flaw := q.judge(s.Text(), positions(first, last))
			if flaw != "" { // a batch's replies are cached before they are judged
				err = cmp.Or(err, q.client.Discard(s))
			}
			valid = append(valid, storedAnswer{first, end, given})
		}
	}
	// In the order of asking: a request for missing pages starts no earlier than the one that missed them.
	slices.SortStableFunc(valid, func(a, b storedAnswer) int { return a.first - b.first })
	open := q.open()
	for _, s := range valid {
		from, _ := slices.BinarySearch(open, s.first)
		to, _ := slices.BinarySearch(open, s.end)
		if q.accept(open[from:to], s.given) > 0 {
			q.client.Reused()
		}
	}
	return err
}

func positions(first, last int) (pages []int) {
	for page := first; page <= last; page++ {
		pages = append(pages, page)
	}
	return pages
}

// covered gives the range of a tag, and the end of those of its pages that are still as they were.
func (q *inquiry) covered(tag string) (first, last, end int) {
	parts := strings.Split(tag, "_")
	if len(parts) != 4 {
		return 0, 0, 0
	}
	first, _ = strconv.Atoi(parts[0])
	last, _ = strconv.Atoi(parts[1])
	switch {
	case last < first || last >= len(q.job.Pages) || !slices.Contains(q.states[first:last+1], unasked):
		return 0, 0, 0
	case parts[2] != q.fingerprint(first, last):
		return 0, 0, 0
	case parts[3] != q.fingerprint(last, last+1):
		return first, last, last
	}
	return first, last, last + 1
}
