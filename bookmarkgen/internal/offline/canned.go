package offline

import (
	"iter"
	"strings"

	"dogear/internal/text"
)

// hashSentence is 0 for a sentence so short that many people would write it by chance.
func hashSentence(sentence string) uint64 {
	const shortest = 12 // bytes
	if sentence = strings.TrimSpace(sentence); len(sentence) < shortest {
		return 0
	}
	return text.HashTerm(sentence)
}

// IsCanned reports whether many conversations hold this sentence word for word.
func (c *Common) IsCanned(sentence string) bool {
	return c != nil && len(c.Sentences) > 0 && c.Sentences[hashSentence(sentence)] > 0
}

// Canned yields the bounds of the turn's canned sentences.
func (c *Common) Canned(turn string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for start, end := range text.Sentences(turn) {
			if c.IsCanned(turn[start:end]) && !yield(start, end) {
				return
			}
		}
	}
}
