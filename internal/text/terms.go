package text

import (
	"iter"
	"strings"
)

// chunkSize is about the most bytes scanned at once, which bounds memory for a giant message.
const chunkSize = 64 << 10

// AppendTerms appends the search terms of s in order, with repeats: folded stems less English
// function words, the parts of compounds, and for scripts without spaces the overlapping character
// pairs and the last character of each run. It serves text and queries alike.
func (l *Lexicon) AppendTerms(dst []Term, s string) []Term {
	for s != "" {
		end := endOfChunk(s)
		l.scratch = l.scan(l.scratch[:0], s[:end], false)
		dst, s = l.AppendWordTerms(dst, l.scratch, s[:end]), s[end:]
	}
	return dst
}

// AppendWordTerms is AppendTerms for an s whose words Scan has already found.
func (l *Lexicon) AppendWordTerms(dst []Term, words []Word, s string) []Term {
	paired := 0 // where the last run of Japanese or Thai ended
	for _, w := range words {
		switch {
		case int(w.Start) < paired, w.Shape.Has(Function):
		case w.Shape.Has(Whole):
			dst, paired = l.appendPairs(dst, s, int(w.Start))
		case w.Shape.Has(Compound):
			dst = append(dst, l.Parts(w.Term)...)
		default:
			dst = append(dst, w.Term)
		}
	}
	return dst
}

// appendPairs appends the terms that scanRun would give for the run at s[start:], and gives its
// end. These pairs are never keywords, so they need no shape or rarity.
func (l *Lexicon) appendPairs(dst []Term, s string, start int) ([]Term, int) {
	for next := endOfUnspaced(s, start); next > start; {
		end := endOfUnspaced(s, next)
		key := l.key(s, start, end)
		term := l.pairs.find(key)
		if term == nil {
			term = l.pairs.add(key, l.intern(foldUnspaced(s[start:end])))
		}
		dst, start, next = append(dst, *term), next, end
	}
	return dst, start
}

// endOfChunk finds a place near chunkSize where s can be cut without changing its words.
func endOfChunk(s string) int {
	if len(s) > chunkSize {
		if at := strings.IndexAny(s[chunkSize:], " \n\"。、"); at >= 0 {
			return chunkSize + at
		}
	}
	return len(s)
}

// Located is a search term and the bytes that it came from.
type Located struct {
	Term       Term
	Start, End int
}

// Locate yields the terms that AppendTerms gives, with their places in s.
func (l *Lexicon) Locate(s string) iter.Seq[Located] {
	return func(yield func(Located) bool) {
		var words []Word
		for offset := 0; offset < len(s); {
			end := offset + endOfChunk(s[offset:])
			words = l.scan(words[:0], s[offset:end], false)
			for _, w := range words {
				if !l.locate(w, s, offset, yield) {
					return
				}
			}
			offset = end
		}
	}
}

func (l *Lexicon) locate(w Word, s string, offset int, yield func(Located) bool) bool {
	start, end := offset+int(w.Start), offset+w.End()
	if !w.Shape.Has(Compound) {
		return w.Shape.Has(Function) || yield(Located{w.Term, start, end})
	}
	for from, to := range partsOf(TrimClitic(s[start:end])) {
		stem, class := stemOf(s[start+from : start+to])
		if !class.Has(Function) && !yield(Located{l.intern(stem), start + from, start + to}) {
			return false
		}
	}
	return true
}
