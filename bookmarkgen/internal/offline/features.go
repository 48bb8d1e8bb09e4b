package offline

import (
	"math/bits"
	"strings"

	"dogear/ingest"
	"dogear/internal/text"
)

// A family of features sorts sentences, terms or the words of a phrase into at most 256 kinds, and
// each kind has a weight. A change here needs a new bookmarkgen.WeightsFormat, and new weights.json.
const (
	sentenceFamilies = 9
	termFamilies     = 13
	memberFamilies   = 5

	firstOfTerm   = sentenceFamilies
	firstOfMember = firstOfTerm + termFamilies
	families      = firstOfMember + memberFamilies
)

// familyNames is in the order in which scoreSentence, termFeatures and memberFeatures give values.
var familyNames = [families]string{
	"sentence: canned by role", "sentence: turn by role", "sentence: length by last mark", "sentence: length of turn by role",
	"sentence: kinds of word", "sentence: commonness by role", "sentence: notable by role",
	"sentence: lists by role", "sentence: words before it by role",
	"term: turns by size of page", "term: rarity by script", "term: commonness by role", "term: form",
	"term: lists by sentence", "term: speakers", "term: pages by size of conversation", "term: share of uses",
	"term: length by rarity", "term: marks around it", "term: neighbours", "term: lists by role", "term: place on the page by role",
	"member: class by side", "member: score by side", "member: class by inner neighbour", "member: class by outer neighbour",
	"member: lists by side",
}

// doublings is 0 for 0, 1 for 1, 2 for 2 and 3, 3 for 4 to 7, and so on.
func doublings(n int) uint8 { return uint8(bits.Len(uint(n))) }

func bit(holds bool) uint8 {
	if holds {
		return 1
	}
	return 0
}

// roleOfTitle follows the roles of turns.
const (
	roleOfTitle = uint8(ingest.Tool) + 1
	roles       = roleOfTitle + 1
)

func (s *sentence) role() uint8     { return s.features[0] % roles }
func (s *sentence) isNotable() bool { return s.features[6]&1 != 0 }

func (s *sentence) isPolite() bool { return kind(s.features[7]/roles)&(courtesy|trouble) == courtesy }

// contextShare divides the weights that the words of a sentence have as context.
func contextShare(words int) int32 { return int32(words/4 + 2) }

// scoreSentence sets the features and the score of a sentence that has this text.
func (c *Conversation) scoreSentence(p *page, s *sentence, said string, sums wordSums) {
	turn, size := int(s.turn), int(s.end-s.start)
	role, place := roleOfTitle, uint8(0)
	if !p.isTitle(turn) {
		role, place = uint8(p.Turns[turn].Role), min(doublings(turn), 4)+5*bit(!p.opens)
	}
	kinds := bit(sums.all.Has(text.Personal)) | bit(sums.all.Has(text.Temporal))<<1 | bit(sums.ofSubstance.Has(text.Digit))<<2 | bit(sums.all.Has(text.Unspaced))<<3
	f, mark := &s.features, lastMark(said)
	f[0] = bit(s.canned)*roles + role
	f[1] = place*roles + role
	f[2] = min(doublings(size), 6)*4 + mark
	f[3] = min(doublings(len(p.textOf(turn))/32), 5)*roles + role
	f[4] = kinds
	f[5] = uint8(sums.commonness/max(sums.substantial, 1)/2)*roles + role
	f[6] = role*2 + bit(sums.ofSubstance.Has(text.Notable))
	f[7] = uint8(sums.kinds&(trouble|courtesy|thing))*roles + role
	f[8] = (min(doublings(int(p.said[role])/2), 6)*2+bit(p.opens))*roles + role
	s.stated = statedness(s, sums, mark)
	p.said[role] = uint16(min(int(p.said[role])+sums.substantial, 1000))
	s.score = c.model.sum(0, s.features[:]) + sums.context/contextShare(size)
}

// fullStop is below the other marks that lastMark gives.
const fullStop = 1

func lastMark(sentence string) uint8 {
	switch last := sentence[len(sentence)-1]; {
	case last == '.', strings.HasSuffix(sentence, "。"):
		return fullStop
	case last == '?', strings.HasSuffix(sentence, "？"):
		return 2
	case last == '!', strings.HasSuffix(sentence, "！"):
		return 3
	}
	return 0
}

// longPage is the number of terms beyond which a page is seldom about one thing.
const longPage = 60

// termFeatures describes a term on a page, and its main use there.
func (c *Conversation) termFeatures(p *page, use *posting, f *[termFamilies]uint8) {
	stat, s, w := &c.stats[use.term], &p.sentences[use.sentence], p.words[use.word]
	source, once := p.textOf(int(s.turn)), bit(use.turns == 1)
	script := scriptOf(w, source)
	lists := bit(w.Shape.Has(text.Light)) | bit(w.Shape.Has(text.Modifier))<<1 | bit(w.Shape.Has(text.Notable))<<2 | bit(w.Shape.Has(text.Temporal))<<3
	f[0] = (uint8(min(use.turns-1, 4))*2+bit(use.uses > use.turns))*8 + min(doublings(len(p.postings)/6), 7)
	f[1] = (w.Rarity/24+bit(w.Rarity == text.MaxRarity))*scripts + script
	f[2] = stat.commonness*roles + s.role()
	f[3] = (formOf(w, use.cues, source)*2+once)*2 + bit(stat.addressed)
	f[4] = lists*2 + bit(s.isNotable())
	f[5] = uint8(use.cues & (cueUser | cueOther | cueEcho | cueTitle))
	f[6] = min(doublings(int(stat.pages-1)), 5)*8 + min(doublings(len(c.pages)-1), 5)
	f[7] = (uint8(4*int(use.turns)/int(stat.turns))*2+bit(use.cues&cueFirst != 0))*2 + once
	f[8] = (min(w.Size/2, 10)*2+bit(w.Rarity == text.MaxRarity))*scripts + script
	f[9] = markClasses[byteAt(source, int(w.Start)-1)]*marks + markClasses[byteAt(source, w.End())]
	f[10] = p.classBeside(s, int(use.word), -1)*classes + p.classBeside(s, int(use.word), +1)
	f[11] = uint8(stat.kind)*roles + s.role()
	f[12] = (bit(len(p.postings) > longPage)*8+uint8(8*uint64(use.word)/uint64(len(p.words))))*roles + s.role()
}

// scoreTerm is the log odds, in Units, that a model would put the term in the page's keywords.
func (c *Conversation) scoreTerm(p *page, use *posting) int32 {
	var features [termFamilies]uint8
	c.termFeatures(p, use, &features)
	s := &p.sentences[use.sentence]
	score := s.score + c.model.sum(firstOfTerm, features[:]) + int32(c.stats[use.term].weights[asItself])
	if use.word > s.start {
		score += c.weightOf(p.words[use.word-1], asBefore)
	}
	if use.word+1 < s.end {
		score += c.weightOf(p.words[use.word+1], asAfter)
	}
	return score
}

func (c *Conversation) weightOf(w text.Word, place int) int32 {
	if !w.HasTerm() {
		return 0
	}
	return int32(c.stats[w.Term].weights[place])
}

func (c *Conversation) kindOf(w text.Word) kind {
	if !w.HasTerm() {
		return 0
	}
	return c.stats[w.Term].kind
}

const scripts = 4

// scriptOf tells Latin letters, other letters, Chinese pairs and whole unspaced words apart.
func scriptOf(w text.Word, source string) uint8 {
	const firstAfterLatin = 0xC9 // as the first byte of a character
	if w.Shape.Has(text.Unspaced) {
		return 2 + bit(w.Shape.Has(text.Whole))
	}
	return bit(source[w.Start] >= firstAfterLatin)
}

// formOf tells how a word is spelled: with which letters, digits and joints.
func formOf(w text.Word, cues cue, source string) uint8 {
	const longCode, link = 5, 17 // bytes
	compound := bit(w.Shape.Has(text.Compound))
	switch {
	case w.Size >= link && w.Shape.Has(text.Compound|text.Digit):
		return 0
	case w.Shape.Has(text.Digit):
		return 1 + compound + 2*bit(w.Shape.Has(text.Numeral)) + 4*bit(w.Size >= longCode)
	case !w.Shape.Has(text.Capital):
		return 9 + compound + 2*bit(cues&cueName != 0)
	case isAcronym(w, source):
		return 13
	}
	return 14 + bit(cues&cueName != 0)
}

func isAcronym(w text.Word, source string) bool {
	return w.Shape.Has(text.Capital) && w.Size > 1 && source[w.Start+1]-'A' < 26
}

const marks = 9

// markClasses sorts the bytes that stand beside a word. Most are of class 0.
var markClasses = [256]uint8{
	' ': 1, 0: 2, '\n': 2, ',': 3, ';': 3, '.': 4, '!': 4, '?': 5, ':': 6, '/': 6,
	'"': 7, '\'': 7, '`': 7, '(': 7, ')': 7, '$': 8, '%': 8, '#': 8,
}

// The classes of a word beside another.
const (
	noWord = iota
	determiner
	function
	filler
	numeral
	capitalised
	light
	plain
	classes
)

func classOf(w text.Word) uint8 {
	switch shape := w.Shape; {
	case shape.Has(skipped):
		return function - bit(shape.Has(text.Determiner)) + bit(shape&(text.Filler|text.Determiner) == text.Filler)
	case shape.Has(text.Digit):
		return numeral
	case shape&(text.Capital|text.Opening) == text.Capital:
		return capitalised
	case shape.Has(text.Light | text.Modifier):
		return light
	}
	return plain
}

// classBeside gives the class of the word one step from this one, if no punctuation parts them.
func (p *page) classBeside(s *sentence, word, step int) uint8 {
	next := word + step
	if next < int(s.start) || next >= int(s.end) {
		return noWord
	}
	if left := min(word, next); int(p.words[left+1].Start) > p.words[left].End()+1 {
		return noWord
	}
	return classOf(p.words[next])
}

// member is a word that joins the one from which a phrase grows.
type member struct {
	word int
	// step is -1 before that word and +1 after it.
	step int
	// far is true of a word two steps away, and inside of one that is not at the phrase's edge.
	far, inside bool
}

func (m member) place() int {
	switch {
	case m.inside:
		return asInside
	case m.step < 0:
		return asOpener
	}
	return asCloser
}

// memberFeatures needs the scores of the page's terms.
func (c *Conversation) memberFeatures(p *page, s *sentence, m member, f *[memberFamilies]uint8) {
	const sides, lowest = 6, -6 * Unit
	w, inner := p.words[m.word], m.word-m.step
	side := bit(m.step > 0)*3 + bit(m.far) + 2*bit(m.inside)
	class, score := classOf(w), uint8(0)
	if ref := p.refs[m.word]; ref != noPosting {
		score = 1 + uint8(min(max(int(p.postings[ref].score)-lowest, 0)/Unit, 7))
	}
	way := bit(m.step > 0)*2 + bit(m.inside)
	f[0] = (class*scripts+scriptOf(w, p.textOf(int(s.turn))))*sides + side
	f[1] = score*sides + side
	f[2] = (class*classes+classOf(p.words[inner]))*4 + bit(m.step > 0)*2 + bit(m.far)
	f[3] = (class*classes+p.classBeside(s, m.word, m.step))*4 + way
	f[4] = (uint8(c.kindOf(w))*2+bit(w.Shape.Has(skipped)))*sides + side
}

// scoreMember is what a word adds to the log odds, in Units, that a model would choose the phrase.
func (c *Conversation) scoreMember(p *page, s *sentence, m member) int32 {
	var features [memberFamilies]uint8
	c.memberFeatures(p, s, m, &features)
	return c.model.sum(firstOfMember, features[:]) + c.weightOf(p.words[m.word], m.place())
}
