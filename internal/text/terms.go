package text

import (
	"iter"
	"strings"
)

// chunkSize is about the most bytes scanned at once, which bounds memory for a giant message.
const chunkSize = 64 << 10

// AppendTerms appends the search terms of s in order, with repeats: folded stems less English
// function words, the parts of compounds, and for scripts without spaces the overlapping character
// pairs and the last character of each run (see eachPair). It serves text and queries alike.
func (l *Lexicon) AppendTerms(dst []Term, s string) []Term {
	for s != "" {
		end := endOfChunk(s)
		l.scratch = l.complete(l.scan(l.scratch[:0], s[:end], false))
		dst, s = l.AppendWordTerms(dst, l.scratch, s[:end]), s[end:]
	}
	return dst
}

// AppendWordTerms is AppendTerms for an s whose words Scan has already found.
func (l *Lexicon) AppendWordTerms(dst []Term, words []Word, s string) []Term {
	paired := 0 // where the last run of a script without spaces ended
	for _, w := range words {
		switch {
		case int(w.Start) < paired, w.Shape.Has(Function):
		case w.Shape.Has(Whole):
			paired = eachPair(s, int(w.Start), func(start, end int) { dst = append(dst, l.pairTerm(s, start, end)) })
		case w.Shape.Has(Compound):
			dst = append(dst, l.Parts(w.Term)...)
		default:
			dst = append(dst, w.Term)
		}
	}
	return dst
}

// eachPair gives the bounds of the search terms of the unspaced run at s[start:], and returns its
// end. Hiragana is mostly the grammar that ends a Japanese phrase, so no pair leads from it into
// another script, and its last character is no term.
func eachPair(s string, start int, use func(start, end int)) int {
	for next := endOfUnspaced(s, start); next > start; {
		end := endOfUnspaced(s, next)
		if !startsHiragana(s[start:]) || startsHiragana(s[next:]) || strings.HasPrefix(s[next:], "ー") {
			use(start, end)
		}
		start, next = next, end
	}
	return start
}

// pairTerm is the term of s[start:end]. It is for search alone, and so needs no shape or rarity.
func (l *Lexicon) pairTerm(s string, start, end int) Term {
	if first, second := kanaIndex(s[start:]), kanaIndex(s[start+3:]); end-start == 6 && first >= 0 && second >= 0 {
		term := &l.kanaPairs[first][second]
		if *term == 0 { // as the first term of all does, at the cost of a second look
			*term = l.intern(foldUnspaced(s[start:end]))
		}
		return *term
	}
	key := l.key(s, start, end)
	if term := l.pairs.find(key); term != nil {
		return *term
	}
	return *l.pairs.add(key, l.intern(foldUnspaced(s[start:end])))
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
		var found []Located
		for offset := 0; offset < len(s); {
			chunk := s[offset : offset+endOfChunk(s[offset:])]
			words, found = l.complete(l.scan(words[:0], chunk, false)), found[:0]
			for _, w := range words {
				found = l.appendLocated(found, w, chunk)
			}
			for _, at := range found {
				if !yield(Located{at.Term, offset + at.Start, offset + at.End}) {
					return
				}
			}
			offset += len(chunk)
		}
	}
}

func (l *Lexicon) appendLocated(dst []Located, w Word, s string) []Located {
	at := int(w.Start)
	switch {
	case w.Shape.Has(Function):
	case w.Shape.Has(Whole):
		eachPair(s, at, func(start, end int) { dst = append(dst, Located{l.pairTerm(s, start, end), start, end}) })
	case w.Shape.Has(Compound):
		for start, end := range partsOf(TrimClitic(s[at:w.End()])) {
			if stem, class := stemOf(s[at+start : at+end]); !class.Has(Function) {
				dst = append(dst, Located{l.intern(stem), at + start, at + end})
			}
		}
	default:
		dst = append(dst, Located{w.Term, at, w.End()})
	}
	return dst
}
