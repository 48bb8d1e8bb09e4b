package offline

import (
	"iter"
	"unicode/utf8"

	"dogear/internal/text"
)

// span is the indexes of the first and last word of a keyword, both in one sentence.
type span struct{ first, last int }

// phrase is a span that could be a keyword.
type phrase struct {
	span
	score int32
}

// reach gives the widest span from which the phrases around a term's main use may take words.
func (p *page) reach(use *posting, source string) span {
	s, word := &p.sentences[use.sentence], int(use.word)
	widest := span{word, word}
	for widest.first > max(word-MaxWords+1, int(s.start)) && p.joins(source, widest.first, widest.first-1) {
		widest.first--
	}
	for widest.last < min(word+MaxWords-1, int(s.end)-1) && p.joins(source, widest.last, widest.last+1) {
		widest.last++
	}
	return widest
}

// joins reports whether the word at next can join a phrase whose edge is the word beside it.
func (p *page) joins(source string, edge, next int) bool {
	w, right := p.words[next], max(edge, next)
	if ref := p.refs[next]; w.IsPair() || ref != noPosting && (p.postings[ref].score == spent || ref == p.refs[edge]) {
		return false
	}
	if !w.HasTerm() && source[w.Start:w.End()] != "の" {
		return false
	}
	switch source[p.words[right-1].End():p.words[right].Start] {
	case " ", "", "・", " $", " €", " £", " #":
		return true
	}
	return false
}

// phrasesAround yields the runs of up to three words that hold a term's main use. None says a word
// twice or has a loose end.
func (c *Conversation) phrasesAround(p *page, use *posting) iter.Seq[span] {
	return func(yield func(span) bool) {
		source := p.textOf(int(p.sentences[use.sentence].turn))
		word, widest := int(use.word), p.reach(use, source)
		for first := word; first >= widest.first; first-- {
			if p.refs[first] == noPosting && c.kindOf(p.words[first]) != trouble {
				continue
			}
			for last := word; last <= widest.last && last-first < MaxWords; last++ {
				if c.mayClose(p, span{first, last}, source) && !yield(span{first, last}) {
					return
				}
			}
		}
	}
}

// mayClose judges the last word of a span. Some function words and fillers finish a phrase well:
// "locked out", "werkt niet", "와이파이 안떠요".
func (c *Conversation) mayClose(p *page, s span, source string) bool {
	w := p.words[s.last]
	switch {
	case s.first == s.last:
		return p.standsAlone(s.first)
	case w.Term == p.words[s.first].Term:
		return false
	case p.refs[s.last] != noPosting:
		return true
	}
	spelled := source[w.Start:w.End()]
	if first, _ := utf8.DecodeRuneInString(spelled); '가' <= first && first <= '힣' {
		return !w.Shape.Has(text.Foreign) && c.kindOf(w)&^trouble == 0
	}
	return spelled == "out" || spelled == "off" || spelled == "up" || spelled == "down" || c.kindOf(w) == trouble && !w.Shape.Has(text.Function)
}

// members appends the words that a phrase has beside the one from which it grew.
func (s span) members(dst []member, seed int) []member {
	for word := s.first; word <= s.last; word++ {
		if distance := word - seed; distance != 0 {
			step := max(-1, min(distance, 1))
			dst = append(dst, member{word: word, step: step, far: distance != step, inside: s.first < word && word < s.last})
		}
	}
	return dst
}
