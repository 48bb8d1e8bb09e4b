package offline

import (
	"math"
	"slices"
	"strings"

	"dogear/ingest"
	"dogear/internal/text"
)

// sentence is a run of words of one turn.
type sentence struct {
	start, end uint32 // indexes of words
	turn       uint32
	// score is what the sentence adds to each of its words.
	score    int32
	features [sentenceFamilies]uint8
	canned   bool
	// stated is its statedness.
	stated int8
}

// cue is a set of facts about the uses of a term on a page.
type cue uint8

const (
	cueUser  cue = 1 << iota // used by the user
	cueOther                 // used by someone else
	cueEcho                  // taken up by another speaker
	cueTitle                 // in the ticket's title
	cueName                  // capitalised in mid-sentence
	cueFirst                 // no earlier page holds it
	cueOwn                   // used outside canned replies
)

// skipped is the words that get no posting.
const skipped = text.Function | text.Filler | text.Foreign

// countText counts a turn's bytes from offset up to limit, sentence by sentence.
func (c *Conversation) countText(p *page, turn, offset, limit int) {
	source := p.textOf(turn)
	start, end := p.turnBounds(turn)
	if offset > 0 || limit < len(source) {
		start, end = start+wordsBefore(p.words[start:end], offset), start+wordsBefore(p.words[start:end], limit)
	}
	for start < end {
		size, from, to := firstSentence(p.words[start:end], source[:limit], offset)
		p.sentences = append(p.sentences, sentence{start: uint32(start), end: uint32(start + size), turn: uint32(turn)})
		s := &p.sentences[len(p.sentences)-1]
		s.canned = c.common.IsCanned(source[from:to])
		c.scoreSentence(p, s, source[from:to], c.sumWords(p.words[s.start:s.end]))
		c.countSentence(p, s, source)
		start, offset = start+size, to
	}
}

// firstSentence gives the number of words in the first sentence from source[offset:] that has any,
// and its bytes. It finds the bounds that text.Sentences would, but reads only between the words.
func firstSentence(words []text.Word, source string, offset int) (size, from, to int) {
	for from = offset; ; from += size {
		if size = text.EndOfSentence(source[from:], int(words[0].Start)-from); size == 0 {
			break
		}
	}
	for size = 1; size < len(words); size++ {
		if words[size].Shape.Has(text.Opening) {
			gap := words[size-1].End()
			if end := text.EndOfSentence(source[gap:], int(words[size].Start)-gap); end > 0 {
				return size, from, gap + end
			}
		}
	}
	gap := min(words[size-1].End(), len(source))
	return size, from, gap + text.SentenceSize(source[gap:])
}

// wordsBefore counts the words that begin before this byte.
func wordsBefore(words []text.Word, offset int) int {
	before, _ := slices.BinarySearchFunc(words, offset, func(w text.Word, offset int) int { return int(w.Start) - offset })
	return before
}

// wordSums is what the words of a sentence have between them.
type wordSums struct {
	all, ofSubstance text.Shape
	kinds            kind
	// substantial counts the words that may be keywords.
	substantial, commonness int
	context                 int32
}

// sumWords is a loop of its own and masks instead of branching, since no processor can guess which word is a function word.
func (c *Conversation) sumWords(words []text.Word) wordSums {
	var all, ofSubstance text.Shape
	var kinds kind
	var substantial, commonness, context int32
	for _, w := range words {
		stat, hasTerm, counts := &c.stats[w.Term], -int32(bit(w.HasTerm())), -int32(bit(!w.Shape.Has(skipped)))
		all, kinds, context = all|w.Shape, kinds|stat.kind&kind(hasTerm), context+int32(stat.weights[asContext])&hasTerm
		ofSubstance, substantial, commonness = ofSubstance|w.Shape&text.Shape(counts), substantial-counts, commonness+int32(stat.commonness)&counts
	}
	return wordSums{all, ofSubstance, kinds, int(substantial), int(commonness), context}
}

// countSentence adds the words of the page's latest sentence to its postings.
func (c *Conversation) countSentence(p *page, s *sentence, source string) {
	cues := s.cues(p)
	for i := s.start; i < s.end; i++ {
		w := &p.words[i]
		if w.Shape.Has(skipped) || w.IsPair() && w.IsSingle() || isMarkup(source, w) {
			continue
		}
		stat := &c.stats[w.Term]
		if stat.kind == vague && int(w.Size) <= len("een") && !c.verbatim && !isAcronym(*w, source) {
			continue
		}
		if stat.seenAt != c.serial {
			c.addPosting(p, stat, i)
		}
		p.refs[i] = stat.posting
		p.postings[stat.posting].count(p, stat, i, cues)
		if mayBeName(*w, i == s.start) && isAddress(source, p.words[s.start:i+1], i+1 == s.end) {
			use := &p.postings[stat.posting]
			stat.addressed, use.addresses = true, min(use.addresses, math.MaxUint8-1)+1
		}
	}
}

// cues gives what holds for every use of a word in the sentence.
func (s *sentence) cues(p *page) cue {
	switch turn := int(s.turn); {
	case p.isTitle(turn):
		return cueTitle | cueOwn
	case p.Turns[turn].Role == ingest.User:
		return cueUser | cueOwn
	case s.canned:
		return cueOther
	}
	return cueOther | cueOwn
}

// byteAt gives 0 outside s.
func byteAt(s string, i int) byte {
	if uint(i) < uint(len(s)) {
		return s[i]
	}
	return 0
}

// isMarkup is true of a word that is a link, or opens a tag or a placeholder: "[email]", "{pause}", "<div>".
func isMarkup(source string, w *text.Word) bool {
	return w.Start > 0 && source[w.Start-1] != ' ' && isEnclosed(source, w)
}

func isEnclosed(source string, w *text.Word) bool {
	if strings.HasSuffix(source[:w.Start], "://") {
		return true
	}
	if w.Shape.Has(text.Digit | text.Capital | text.Unspaced) {
		return false
	}
	before, after := source[w.Start-1], byteAt(source, w.End())
	return before == '[' && after == ']' || before == '{' && after == '}' || before == '<' && after == '>' ||
		before == '[' && after == ':'
}

func (c *Conversation) addPosting(p *page, stat *termStat, word uint32) {
	// Filling the posting in place is quicker than copying in one made of narrow fields.
	p.postings = append(p.postings, posting{})
	use := &p.postings[len(p.postings)-1]
	use.term, use.word, use.sentence = p.words[word].Term, word, uint32(len(p.sentences)-1)
	if stat.seenAt < c.firstSerial {
		stat.pages, stat.turns, stat.holders, stat.addressed, use.cues = 0, 0, 0, false, cueFirst
	}
	stat.seenAt, stat.posting, stat.pages = c.serial, int32(len(p.postings)-1), oneMore(stat.pages)
}

// count adds one use of the term, in the page's latest sentence.
func (use *posting) count(p *page, stat *termStat, word uint32, cues cue) {
	latest := len(p.sentences) - 1
	turn := p.sentences[latest].turn
	if cues&^use.cues&(cueOwn|cueTitle) != 0 {
		use.word, use.sentence = word, uint32(latest)
	}
	use.cues |= cues | cue(bit(p.words[word].Shape&(text.Capital|text.Opening) == text.Capital))*cueName
	again := use.uses > 0
	use.uses = oneMore(use.uses)
	if again && use.lastTurn == turn {
		return
	}
	if again && use.cues&cueEcho == 0 && !p.isTitle(int(turn)) && p.Turns[use.lastTurn].Speaker != p.Turns[turn].Speaker {
		use.cues |= cueEcho
	}
	use.lastTurn, use.turns, stat.turns = turn, oneMore(use.turns), oneMore(stat.turns)
}

// oneMore stops at the largest count.
func oneMore(n uint16) uint16 { return min(n, math.MaxUint16-1) + 1 }
