package offline

import (
	"cmp"
	"iter"
	"strings"

	"dogear/internal/text"
)

// sentenceSize gives the bytes of the first sentence of s, with the mark that ends it.
func sentenceSize(s string) int { return cmp.Or(endOfSentence(s, len(s)), len(s)) }

// endOfSentence gives the end of the first mark in s[:limit] that ends a sentence, or 0.
func endOfSentence(s string, limit int) int {
	for i := range limit {
		if !mayEndSentence[s[i]] {
			continue
		}
		switch next := byteAt(s, i+1); s[i] {
		case '\n':
			return i + 1
		case '.', '!', '?':
			if next <= ' ' {
				return i + 1
			}
		default:
			if mark := s[i:min(i+len("。"), len(s))]; mark == "。" || mark == "！" || mark == "？" {
				return i + len(mark)
			}
		}
	}
	return 0
}

var mayEndSentence = [256]bool{'\n': true, '.': true, '!': true, '?': true, 0xE3: true, 0xEF: true}

// sentencesOf yields the bounds of the sentences of a turn, which together are all of it.
func sentencesOf(turn string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for start := 0; start < len(turn); {
			end := start + sentenceSize(turn[start:])
			if !yield(start, end) {
				return
			}
			start = end
		}
	}
}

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
		for start, end := range sentencesOf(turn) {
			if c.IsCanned(turn[start:end]) && !yield(start, end) {
				return
			}
		}
	}
}
