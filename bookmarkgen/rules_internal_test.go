package bookmarkgen

import (
	"testing"

	"dogear/internal/text"
)

// A keyword's key is a sum, so "D&D" must not come to the same as some other word.
func TestAWordSaidTwiceHasAKeyOfItsOwn(t *testing.T) {
	const terms = 100_000
	single := make(map[uint64]text.Term, terms)
	for term := range text.Term(terms) {
		single[scatter(term)] = term
	}
	for term := range text.Term(terms) {
		for times := uint64(2); times <= 4; times++ {
			if other, same := single[times*scatter(term)]; same {
				t.Fatalf("term %d said %d times has the key of term %d", term, times, other)
			}
		}
	}
}
