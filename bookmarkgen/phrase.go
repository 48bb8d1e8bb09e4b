package bookmarkgen

import (
	"strings"
	"unicode/utf8"

	"dogear/internal/text"
)

// maxUses is how many uses of a term are searched for phrases.
const maxUses = 4

// span is the indexes of the first and last word of a keyword, both in one turn.
type span struct{ first, last int }

// phrase is a span that could be a keyword, and what it adds less what its tokens could buy elsewhere.
type phrase struct {
	span
	value float32
}

// phrasesAround gives the spans that hold a use of the term with this posting.
func (l *Labeller) phrasesAround(page, seed int) []phrase {
	p, c := &l.pages[page], &l.contest
	c.phrases = c.phrases[:0]
	use := &p.postings[seed]
	for word, seen := int(use.first), 0; word <= int(use.last) && seen < maxUses; word++ {
		if p.refs[word] != int32(seed) {
			continue
		}
		if seen++; isPair(p.words[word].Shape) {
			l.addChinese(page, word)
		} else {
			l.addPhrases(page, word, seen == 1)
		}
	}
	return c.phrases
}

// addPhrases adds the runs of up to three words that hold this one.
func (l *Labeller) addPhrases(page, word int, alone bool) {
	p, c := &l.pages[page], &l.contest.candidates[page]
	source := p.Turns[p.turnOf(word)].Text
	first, last := word, word
	for first > word-maxWords+1 && l.extends(p, source, first-1, first) {
		first--
	}
	for last < word+maxWords-1 && l.extends(p, source, last+1, last) {
		last++
	}
	var gains [2*maxWords - 1]float32
	for i := first; i <= last; i++ {
		gains[i-first] = l.gain(p, c, i)
	}
	for start := word; start >= first; start-- {
		for end := word; end <= last && end-start < maxWords; end++ {
			if s := (span{start, end}); p.isPhrase(s) && (alone || start < end) {
				l.addPhrase(p, c, s, gains[start-first:end-first+1])
			}
		}
	}
}

func (l *Labeller) addPhrase(p *page, c *contender, s span, gains []float32) {
	var value float32
	for i, gain := range gains {
		if value += gain; i > 0 {
			value += float32(c.price * p.bond(s.first+i))
		}
	}
	l.contest.phrases = append(l.contest.phrases, phrase{s, value})
}

// gain is what a word adds to a phrase, less the price of its tokens.
func (l *Labeller) gain(p *page, c *contender, word int) float32 {
	cost := float32(kPrice * c.price * float32(l.wordTokens(p, word)))
	if ref := p.refs[word]; ref != noPosting {
		return l.worth(c, &p.postings[ref]) - cost
	}
	return -cost
}

// bond says how firmly a word belongs with the one before it.
func (p *page) bond(word int) float32 {
	before, own := p.words[word-1].Shape, p.words[word].Shape
	if before.Has(text.Capital) && own.Has(text.Capital) || before.Has(text.Numeral) != own.Has(text.Numeral) {
		return kNameJoin
	}
	return 0
}

// extends reports whether the word at next can join a phrase whose edge is the word beside it.
func (l *Labeller) extends(p *page, source string, next, edge int) bool {
	right := max(next, edge)
	if next < 0 || next >= len(p.words) || p.words[right].Shape.Has(text.Opening) || isPair(p.words[next].Shape) {
		return false
	}
	w := p.words[next]
	if ref := p.refs[next]; ref != noPosting {
		if use := &p.postings[ref]; use.weight == 0 {
			return false
		}
	} else if !isConnector(source[w.Start:w.End()]) {
		return false
	}
	switch source[p.words[right-1].End():p.words[right].Start] {
	case "", "・", " ", " $", " €", " £", " #":
		return true
	}
	return false
}

// isConnector is true of the function words that may stand inside a phrase: "allergic to cashews".
func isConnector(word string) bool {
	switch word {
	case "of", "to", "de", "の":
		return true
	}
	return false
}

// isPhrase is true of a span that begins and ends with a word of substance.
func (p *page) isPhrase(s span) bool {
	if s.first == s.last {
		shape := p.words[s.first].Shape
		return shape.Has(text.Unspaced) || !shape.Has(text.Single) && !(shape.Has(text.Numeral) && p.words[s.first].Size < 3)
	}
	return p.refs[s.first] != noPosting && p.refs[s.last] != noPosting && p.refs[s.first] != p.refs[s.last]
}

// keyword gives the text of a span, with a sign of currency before it or of percent after it.
func (p *page) keyword(s span) string {
	source := p.Turns[p.turnOf(s.first)].Text
	first, last := p.words[s.first], p.words[s.last]
	start, end := int(first.Start), last.End()
	if first.Shape.Has(text.Numeral) {
		if sign, size := utf8.DecodeLastRuneInString(source[:start]); strings.ContainsRune("$€£¥", sign) {
			start -= size
		}
	}
	if last.Shape.Has(text.Numeral) && strings.HasPrefix(source[end:], "%") {
		end++
	}
	return dropThousandsCommas(text.TrimClitic(source[start:end]))
}
