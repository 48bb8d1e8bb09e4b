package text

import (
	"cmp"
	"iter"
)

// SentenceSize gives the bytes of the first sentence of s, with the mark that ends it.
func SentenceSize(s string) int { return cmp.Or(EndOfSentence(s, len(s)), len(s)) }

// EndOfSentence gives the end of the first mark in s[:limit] that ends a sentence, or 0.
func EndOfSentence(s string, limit int) int {
	for i := range limit {
		if !mayEndSentence[s[i]] {
			continue
		}
		switch s[i] {
		case '\n':
			return i + 1
		case '.', '!', '?':
			if i+1 == len(s) || s[i+1] <= ' ' {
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

// Sentences yields the bounds of the sentences of a turn, which together are all of it.
func Sentences(turn string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for start := 0; start < len(turn); {
			end := start + SentenceSize(turn[start:])
			if !yield(start, end) {
				return
			}
			start = end
		}
	}
}
