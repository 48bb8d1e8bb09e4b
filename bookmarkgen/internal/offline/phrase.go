package offline

import (
	"slices"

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

// phraseSearch looks for the keywords that could name one term on one page.
type phraseSearch struct {
	*Chooser
	page   *page
	unit   float32 // the term's weight, by which tokens are priced
	room   int     // the tokens that the keyword may take
	source string  // the text of the turn being searched
}

// around gives the phrases that hold a use of the term with this posting.
func (s *phraseSearch) around(seed int) []phrase {
	p := s.page
	s.allocation.phrases = s.allocation.phrases[:0]
	word, last := int(p.postings[seed].first), int(p.postings[seed].last)
	for range maxUses {
		if p.words[word].IsPair() {
			s.addChinese(word)
		} else {
			s.addPhrases(word)
		}
		if word == last {
			break
		}
		word += 1 + slices.Index(p.refs[word+1:], int32(seed))
	}
	if len(s.allocation.phrases) == 0 && p.words[word].IsPair() {
		s.addOpening(word)
	}
	return s.allocation.phrases
}

// member is a word that a phrase could take in.
type member struct {
	gain   float32 // its weight less the price of its tokens
	tokens int
}

// addPhrases adds the runs of up to three words that hold this one.
func (s *phraseSearch) addPhrases(word int) {
	s.source = s.page.Turns[s.page.turnOf(word)].Text
	first, last := word, word
	for first > word-MaxWords+1 && s.extends(first, first-1) {
		first--
	}
	for last < word+MaxWords-1 && s.extends(last, last+1) {
		last++
	}
	var members [2*MaxWords - 1]member
	for i := first; i <= last; i++ {
		members[i-first] = s.memberAt(i)
	}
	for start := word; start >= first; start-- {
		for end := word; end <= last && end-start < MaxWords; end++ {
			if s.page.isPhrase(span{start, end}) {
				s.addPhrase(span{start, end}, members[start-first:end-first+1])
			}
		}
	}
}

func (s *phraseSearch) memberAt(word int) member {
	w := s.page.words[word]
	m := member{tokens: 1}
	if w.Rarity == text.MaxRarity || w.Shape.Has(text.Capital) {
		m.tokens = s.lex.WordTokens(text.TrimClitic(s.source[w.Start:w.End()]))
	}
	m.gain = -float32(priceToken * s.unit * float32(m.tokens))
	if ref := s.page.refs[word]; ref != noPosting {
		m.gain += s.worth(s.page, &s.page.postings[ref])
	}
	return m
}

func (s *phraseSearch) addPhrase(at span, members []member) {
	value, tokens := float32(s.unit*s.page.wholeness(at)), 0
	for _, m := range members {
		value, tokens = value+m.gain, tokens+m.tokens
	}
	if tokens <= s.room {
		s.allocation.phrases = append(s.allocation.phrases, phrase{at, value})
	}
}

// wholeness is above 0 for a span that reads as one thing, and below for one that reads as a piece.
func (p *page) wholeness(s span) (sum float32) {
	if s.first == s.last {
		return 0
	}
	for i := s.first; i < s.last; i++ {
		this, next := p.words[i].Shape, p.words[i+1].Shape
		if (this & next).Has(text.Capital) || (this ^ next).Has(text.Numeral) {
			sum += gainName
		}
	}
	if !p.words[s.first].Shape.Has(text.Opening) && p.words[s.first-1].Shape.Has(text.Determiner) {
		sum += gainNounPhrase
	}
	if p.words[s.last].Shape.Has(text.Modifier) {
		sum -= lossDangling
	}
	return sum - p.cutShort(s.last)
}

// cutShort is the loss for ending a phrase at this word when a noun, or more of a name, follows.
func (p *page) cutShort(word int) float32 {
	if word+1 == len(p.words) || p.refs[word+1] == noPosting {
		return 0
	}
	this, next := p.words[word], p.words[word+1]
	switch {
	case int(next.Start) != this.End()+1, next.Shape.Has(text.Opening | text.Modifier | text.Temporal):
		return 0
	case (this.Shape & next.Shape).Has(text.Capital):
		return gainName
	}
	return lossCutShort
}

// extends reports whether the word at next can join a phrase whose edge is the word beside it.
func (s *phraseSearch) extends(edge, next int) bool {
	p, right := s.page, max(edge, next)
	if next < 0 || next >= len(p.words) || p.words[right].Shape.Has(text.Opening) || p.words[next].IsPair() {
		return false
	}
	if ref, w := p.refs[next], p.words[next]; ref == noPosting {
		if !isConnector(s.source[w.Start:w.End()]) {
			return false
		}
	} else if p.postings[ref].weight == 0 || ref == p.refs[edge] {
		return false
	}
	switch s.source[p.words[right-1].End():p.words[right].Start] {
	case " ", "", "・", " $", " €", " £", " #":
		return true
	}
	return false
}

// isConnector is true of the function words that may stand inside a phrase: "allergic to cashews".
func isConnector(word string) bool {
	return word == "of" || word == "to" || word == "de" || word == "の"
}

// isPhrase is true of a span that begins and ends with a word of substance.
func (p *page) isPhrase(s span) bool {
	if s.first == s.last {
		return p.standsAlone(s.first)
	}
	return p.refs[s.first] != noPosting && p.refs[s.last] != noPosting && p.refs[s.first] != p.refs[s.last]
}
