package text

import (
	"iter"
	"strings"
)

// stretchSize is about the most bytes scanned at once, which bounds memory for a giant message.
const stretchSize = 64 << 10

// AppendTerms appends the search terms of s in order, with repeats: case-folded stems less English
// function words, the parts of compounds, and for scripts without spaces the overlapping character
// pairs and the last character of each run.
func (l *Lexicon) AppendTerms(dst []Term, s string) []Term {
	for s != "" {
		end := endOfStretch(s)
		l.scratch = l.scan(l.scratch[:0], s[:end], false)
		dst, s = l.AppendWordTerms(dst, l.scratch, s[:end]), s[end:]
	}
	return dst
}

// AppendWordTerms is AppendTerms for an s whose words Scan has already found.
func (l *Lexicon) AppendWordTerms(dst []Term, words []Word, s string) []Term {
	before := len(dst)
	for _, w := range words {
		if w.Shape.Has(Whole) {
			return l.AppendTerms(dst[:before], s)
		}
		if w.Shape.Has(Compound) {
			dst = append(dst, l.Parts(w.Term)...)
			continue
		}
		// Dropping a function word again is quicker than a branch that no processor can predict.
		dst = append(dst, w.Term)
		dst = dst[:len(dst)-int(w.Shape&Function/Function)]
	}
	return dst
}

// endOfStretch finds a place near stretchSize where s can be cut without changing its words.
func endOfStretch(s string) int {
	if len(s) > stretchSize {
		if at := strings.IndexAny(s[stretchSize:], " \n\"。，"); at >= 0 {
			return stretchSize + at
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
			end := offset + endOfStretch(s[offset:])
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
