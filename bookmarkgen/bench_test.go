package bookmarkgen_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"dogear/bookmarkgen"
)

// chatter makes pages of twenty turns, from words whose frequencies fall as those of a language do.
func chatter(pages, wordsInTurn int) (job bookmarkgen.Job, bytes int64) {
	dice := rand.New(rand.NewPCG(1, 1))
	zipf := rand.NewZipf(dice, 1.1, 2, 50_000)
	commonest := strings.Fields("the I to a and you it is my of that we")
	texts := make([][]string, pages)
	for i := range pages * 20 {
		var turn []byte
		for range wordsInTurn {
			if n := zipf.Uint64(); n < uint64(len(commonest)) {
				turn = append(append(turn, commonest[n]...), ' ')
			} else {
				turn = fmt.Appendf(turn, "%ca%ce%c%c ", 'a'+n%26, 'a'+n/26%26, 'a'+n/676%26, 'k'+n/17576)
			}
		}
		texts[i/20], bytes = append(texts[i/20], string(turn)), bytes+int64(len(turn))
	}
	return paged(texts...), bytes
}

// The rate should hardly fall from a short chat to a million turns, or to giant messages.
func BenchmarkDistinct(b *testing.B) {
	for _, size := range []struct{ pages, wordsInTurn int }{{2, 12}, {50_000, 12}, {1, 150_000}} {
		b.Run(fmt.Sprintf("turns=%d/words=%d", 20*size.pages, size.wordsInTurn), func(b *testing.B) {
			job, bytes := chatter(size.pages, size.wordsInTurn)
			l := newLabeller(bookmarkgen.Options{})
			b.SetBytes(bytes)
			b.ReportAllocs()
			for b.Loop() {
				l.Label(job)
			}
		})
	}
}
