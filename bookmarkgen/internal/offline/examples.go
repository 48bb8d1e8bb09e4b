package offline

import (
	"slices"
	"strings"

	"dogear/internal/text"
)

// Feature names one weight, and how much of it a score takes.
type Feature struct {
	// Name is that of a family, or the stem of a word, and Index a place in its list of weights.
	Name   string
	IsWord bool
	Index  uint8
	Share  float32
}

// Example teaches that the weights of its features should add up to more than zero, or to less.
type Example struct {
	// Features is valid until the next Example.
	Features []Feature
	Positive bool
	// Rank is the place among the keywords of the one that holds the term, or Asked, or -1.
	Rank int
}

// Asked is the Rank of an example for a term that a question uses.
const Asked = -2

// Teacher turns the keywords that a model gave the pages of a Conversation into examples.
type Teacher struct {
	*Conversation
	// Learn is called with each example.
	Learn    func(Example)
	features []Feature
}

// Teach gives an example for each term of a page: whether the keywords hold it. For each term that
// they hold, it gives examples that rank the phrase nearest to the keyword above the others. A term
// that a question about the page uses gets one more.
func (t *Teacher) Teach(page int, keywords, questions []string) {
	p, terms, asked := &t.pages[page], make([][]text.Term, len(keywords)), t.termsOf(strings.Join(questions, "\n"))
	for i, keyword := range keywords {
		terms[i] = t.termsOf(keyword)
	}
	t.scoreTerms(p)
	for i := range p.postings {
		use := &p.postings[i]
		if use.score == spent {
			continue
		}
		holder := slices.IndexFunc(terms, func(keyword []text.Term) bool { return slices.Contains(keyword, use.term) })
		t.addTerm(p, use)
		t.emit(holder >= 0, holder)
		if slices.Contains(asked, use.term) {
			t.addTerm(p, use)
			t.emit(true, Asked)
		}
		if holder >= 0 && !p.words[use.word].IsPair() {
			t.teachPhrases(p, use, terms[holder])
		}
	}
}

func (t *Teacher) termsOf(keyword string) (terms []text.Term) {
	for _, w := range t.Scan(nil, keyword) {
		if w.HasTerm() {
			terms = append(terms, w.Term)
		}
	}
	return terms
}

func (t *Teacher) teachPhrases(p *page, use *posting, keyword []text.Term) {
	phrases := slices.Collect(t.phrasesAround(p, use))
	best, most := span{}, 0
	for _, ph := range phrases {
		if n := p.sharedWords(ph, keyword); n > most {
			best, most = ph, n
		}
	}
	for _, ph := range phrases {
		if most > 0 && p.sharedWords(ph, keyword) < most {
			t.addPhrase(p, use, best, +1)
			t.addPhrase(p, use, ph, -1)
			t.emit(true, -1)
		}
	}
}

// sharedWords counts the words of a span that the keyword has too. It is 0 if the span has others,
// but for a function word in the middle, which a model would leave out.
func (p *page) sharedWords(s span, keyword []text.Term) (shared int) {
	for word := s.first; word <= s.last; word++ {
		if w := p.words[word]; w.HasTerm() && slices.Contains(keyword, w.Term) {
			shared++
		} else if word == s.first || word == s.last || p.refs[word] != noPosting {
			return 0
		}
	}
	return shared
}

func (t *Teacher) emit(positive bool, rank int) {
	t.Learn(Example{t.features, positive, rank})
	t.features = t.features[:0]
}

// addTerm adds the features that scoreTerm sums.
func (t *Teacher) addTerm(p *page, use *posting) {
	var values [termFamilies]uint8
	t.termFeatures(p, use, &values)
	s := &p.sentences[use.sentence]
	t.addValues(0, s.features[:], 1)
	t.addValues(firstOfTerm, values[:], 1)
	t.addWord(p.words[use.word], asItself, 1)
	if use.word > s.start {
		t.addWord(p.words[use.word-1], asBefore, 1)
	}
	if use.word+1 < s.end {
		t.addWord(p.words[use.word+1], asAfter, 1)
	}
	// A long sentence is taught by the words nearest to the term, or its cost would be the square of its length.
	const nearest = 24
	for _, w := range p.words[max(int(s.start), int(use.word)-nearest):min(s.end, use.word+nearest)] {
		t.addWord(w, asContext, 1/float32(contextShare(int(s.end-s.start))))
	}
}

// addPhrase adds the features that scoreMember sums for each member.
func (t *Teacher) addPhrase(p *page, use *posting, s span, share float32) {
	for _, m := range s.members(nil, int(use.word)) {
		var values [memberFamilies]uint8
		t.memberFeatures(p, &p.sentences[use.sentence], m, &values)
		t.addValues(firstOfMember, values[:], share)
		t.addWord(p.words[m.word], m.place(), share)
	}
}

func (t *Teacher) addValues(first int, values []uint8, share float32) {
	for i, value := range values {
		t.features = append(t.features, Feature{Name: familyNames[first+i], Index: value, Share: share})
	}
}

func (t *Teacher) addWord(w text.Word, place int, share float32) {
	if t.isShareable(w) {
		t.features = append(t.features, Feature{Name: keyOf(t.lex.TermText(w.Term)), IsWord: true, Index: uint8(place), Share: share})
	}
}

// Speakers gives the stems of the names of the conversation's speakers.
func (c *Conversation) Speakers() (stems []string) {
	for term, b := range c.barred.terms {
		if b.name || b.inName {
			stems = append(stems, keyOf(c.lex.TermText(term)))
		}
	}
	return stems
}
