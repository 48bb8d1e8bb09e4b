package offline

import (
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
func (p *page) reach(use *posting) span {
	s, word := &p.sentences[use.sentence], int(use.word)
	source, widest := p.textOf(int(s.turn)), span{word, word}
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

// phrasesAround appends the runs of up to three words that hold a term's main use.
func (c *Conversation) phrasesAround(dst []phrase, p *page, use *posting) []phrase {
	word, widest := int(use.word), p.reach(use)
	for first := word; first >= widest.first; first-- {
		for last := word; last <= widest.last && last-first < MaxWords; last++ {
			if c.isPhrase(p, span{first, last}) {
				dst = append(dst, phrase{span: span{first, last}})
			}
		}
	}
	return dst
}

// isPhrase is false of a span that says a word twice, and of one with a loose end.
func (c *Conversation) isPhrase(p *page, s span) bool {
	if s.first == s.last {
		return p.standsAlone(s.first)
	}
	first, last := p.words[s.first], p.words[s.last]
	opens := p.refs[s.first] != noPosting || c.kindOf(first) == trouble
	return first.Term != last.Term && opens && (p.refs[s.last] != noPosting || c.mayClose(p, s.last))
}

// mayClose is true of the function words and fillers that finish "locked out", "werkt niet" and "와이파이 안떠요".
func (c *Conversation) mayClose(p *page, word int) bool {
	w := p.words[word]
	switch spelled := p.textOf(p.turnOf(word))[w.Start:w.End()]; spelled {
	case "out", "off", "up", "down":
		return true
	default:
		first, _ := utf8.DecodeRuneInString(spelled)
		return c.kindOf(w) == trouble && !w.Shape.Has(text.Function) || first >= '가' && first <= '힣' && !w.Shape.Has(text.Foreign) && c.kindOf(w) == 0
	}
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
