package search

import (
	"cmp"
	"encoding/binary"
	"slices"
	"sort"
	"strings"

	"dogear/bookmarkgen"
)

// postings is an inverted index of some units of text, which are turns or pages.
type postings struct {
	// terms are sorted. terms[i] is used in units[starts[i]:starts[i+1]], once for each use, in rising order.
	terms         []string
	starts, units []int32
}

func (p *postings) uses(i int) []int32 { return p.units[p.starts[i]:p.starts[i+1]] }

// add appends a term that sorts after all others. One without a use is left out.
func (p *postings) add(term string, units []int32) {
	if len(p.starts) == 0 {
		p.starts = append(p.starts, 0)
	}
	if len(units) > 0 {
		p.terms, p.units = append(p.terms, term), append(p.units, units...)
		p.starts = append(p.starts, int32(len(p.units)))
	}
}

// termUses has the uses of a term itself, and of all its forms if it has others. They must not be changed.
type termUses struct{ exact, all []int32 }

func (u termUses) ofAnyForm() []int32 {
	if u.all == nil {
		return u.exact
	}
	return u.all
}

func (p *postings) findAll(terms []wanted) []termUses {
	found := make([]termUses, len(terms))
	for i, w := range terms {
		found[i] = p.find(w)
	}
	return found
}

func (p *postings) find(w wanted) termUses {
	var exactLists, allLists [][]int32
	for _, bounds := range w.ranges() {
		for i := sort.SearchStrings(p.terms, bounds[0]); i < len(p.terms) && p.terms[i] <= bounds[1]; i++ {
			if w.is(p.terms[i]) {
				exactLists = append(exactLists, p.uses(i))
			}
			if w.matches(p.terms[i]) {
				allLists = append(allLists, p.uses(i))
			}
		}
	}
	if len(allLists) == len(exactLists) {
		return termUses{exact: merged(exactLists)}
	}
	return termUses{merged(exactLists), merged(allLists)}
}

// merged joins sorted lists into one.
func merged(lists [][]int32) []int32 {
	switch len(lists) {
	case 0:
		return nil
	case 1:
		return lists[0]
	}
	a, b := merged(lists[:len(lists)/2]), merged(lists[len(lists)/2:])
	units := make([]int32, 0, len(a)+len(b))
	for len(a) > 0 && len(b) > 0 {
		if b[0] < a[0] {
			a, b = b, a
		}
		units, a = append(units, a[0]), a[1:]
	}
	return append(append(units, a...), b...)
}

// A stream gathers the terms of units of text, in the numbers of one lexicon.
type stream struct {
	terms []uint32
	// spans has the bounds in terms of each unit.
	spans [][2]int32
	// counts is all zeros between calls of invert.
	counts   []int32
	distinct []sortedTerm
}

// sortedTerm has the first bytes of its text, which nearly always decide its order.
type sortedTerm struct {
	start uint64
	term  uint32
}

// endUnit makes a unit of the terms since the last one.
func (s *stream) endUnit() {
	start := int32(0)
	if n := len(s.spans); n > 0 {
		start = s.spans[n-1][1]
	}
	s.spans = append(s.spans, [2]int32{start, int32(len(s.terms))})
}

func (s *stream) reset() { s.terms, s.spans = s.terms[:0], s.spans[:0] }

// invert is a counting sort of the units by term.
func (s *stream) invert(lex bookmarkgen.Lexicon) postings {
	s.counts = append(s.counts, make([]int32, max(lex.Len()-len(s.counts), 0))...)
	distinct := s.distinct[:0]
	for _, term := range s.terms {
		if s.counts[term]++; s.counts[term] == 1 {
			distinct = append(distinct, sortedTerm{term: term})
		}
	}
	for i := range distinct {
		var start [8]byte
		copy(start[:], lex.TermText(distinct[i].term))
		distinct[i].start = binary.BigEndian.Uint64(start[:])
	}
	slices.SortFunc(distinct, func(a, b sortedTerm) int {
		if a.start != b.start {
			return cmp.Compare(a.start, b.start)
		}
		return strings.Compare(lex.TermText(a.term), lex.TermText(b.term))
	})
	s.distinct = distinct

	p := postings{make([]string, 0, len(distinct)), make([]int32, 1, len(distinct)+1), make([]int32, len(s.terms))}
	next := s.counts
	for i, d := range distinct {
		p.terms, p.starts = append(p.terms, lex.TermText(d.term)), append(p.starts, p.starts[i]+next[d.term])
		next[d.term] = p.starts[i]
	}
	for unit, span := range s.spans {
		for _, term := range s.terms[span[0]:span[1]] {
			p.units[next[term]] = int32(unit)
			next[term]++
		}
	}
	for _, d := range distinct {
		s.counts[d.term] = 0
	}
	return p
}
