package text

import "strings"

// maxMerged is the longest piece, in bytes, that the quadratic merge below takes on.
const maxMerged = 64

// LoadVocabulary does now what the first CountTokens or Scan would wait for.
func LoadVocabulary() { o200k() }

// CountTokens counts the o200k_base tokens of s. It is safe for concurrent use, and its first call
// loads the vocabulary.
func CountTokens(s string) int {
	v, count := o200k(), 0
	for s != "" {
		size := pieceSize(s)
		count += v.count(s[:size])
		s = s[size:]
	}
	return count
}

// EstimateTokens guesses CountTokens without the vocabulary, at four bytes a token in any script.
func EstimateTokens(s string) int { return (len(s) + 3) / 4 }

// count gives the tokens of one piece.
func (v *vocabulary) count(piece string) int {
	switch {
	case len(piece) == 1, len(piece) <= 3 && isDigit(piece[0]) && piece[1] < 0x80: // every group of digits is a token
		return 1
	case len(piece) > 2 && v.rank(piece) != noRank:
		return 1
	case len(piece) > maxMerged:
		// The copy lets every other piece stay on its caller's stack.
		count, _ := longPieces().Count(strings.Clone(piece)) // fails only in a strict mode that is not used here
		return count
	}
	return v.merge(piece)
}

// merge joins the bytes of piece, the pair of lowest rank first, and counts what is left.
func (v *vocabulary) merge(piece string) int {
	var starts [maxMerged + 1]uint8
	var ranks [maxMerged]uint32 // of part i joined with part i+1
	parts := len(piece)
	for i := range parts + 1 {
		starts[i] = uint8(i)
	}
	for i := range parts - 1 {
		ranks[i] = v.pairs[uint16(piece[i])<<8|uint16(piece[i+1])]
	}
	for parts > 1 {
		best := lowest(ranks[:parts-1])
		if ranks[best] == noRank {
			break
		}
		copy(starts[best+1:], starts[best+2:parts+1])
		copy(ranks[best:], ranks[best+1:parts])
		parts--
		for i := max(best-1, 0); i <= best && i < parts-1; i++ {
			ranks[i] = v.rank(piece[starts[i]:starts[i+2]])
		}
	}
	return parts
}

func lowest(ranks []uint32) int {
	best := 0
	for i, rank := range ranks {
		if rank < ranks[best] {
			best = i
		}
	}
	return best
}
