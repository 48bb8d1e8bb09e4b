package offline

import (
	"math"

	"dogear/internal/text"
)

// cue is a set of signs, from the surroundings of a term, that it is worth remembering.
type cue uint8

const (
	cueNoun   cue = 1 << iota // after "the" or "my"
	cueName                   // capitalised in mid-sentence
	cueEcho                   // taken up by another speaker
	cueFirst                  // no earlier page holds it
	cueCode                   // it looks like an order or ticket number
	cueSprawl                 // a link, a path or a hash, which would take the room of several keywords
)

// cuesOfForm tells codes such as "48213" and "LS-223" from "2024", "26th" and "12:30".
func cuesOfForm(w *text.Word) cue {
	const minCode, maxCode = 5, 16 // bytes
	switch {
	case !w.Shape.Has(text.Digit | text.Compound), w.Size < minCode:
		return 0
	case w.Size > maxCode:
		return cueSprawl
	case w.Shape.Has(text.Digit) && ^w.Shape&(text.Numeral|text.Compound) != 0:
		return cueCode
	}
	return 0
}

// countTurn adds the words of one turn to the page's postings, sentence by sentence.
func (r *Conversation) countTurn(p *page, turn int) {
	start, end := p.turnBounds(turn)
	skipped := r.skippedShapes(p.words[start:end])
	for start < end {
		size, signs := firstSentence(p.words[start:end])
		s := sentence{uint32(start), uint32(start + size), signs.stated(&p.Turns[turn], p.words[start:start+size])}
		if s.stated >= minStated {
			p.statements = append(p.statements, s)
		}
		r.countSentence(p, turn, s, skipped, signs.stress(&p.Turns[turn], size))
		start += size
	}
}

// skippedShapes says which words of a turn get no posting. Function words of other languages
// are skipped only where they outnumber the English ones: "die" and "war" are words in both.
func (r *Conversation) skippedShapes(words []text.Word) text.Shape {
	lead, all := 0, text.Shape(0)
	for _, w := range words {
		lead += int(w.Shape&text.Foreign/text.Foreign) - int(w.Shape&text.Function/text.Function)
		all |= w.Shape
	}
	r.foreign = r.foreign || lead > 1
	if lead > 0 && r.foreign || all.Has(text.Unspaced) {
		return text.Function | text.Filler | text.Foreign
	}
	return text.Function | text.Filler
}

func (r *Conversation) countSentence(p *page, turn int, s sentence, skipped text.Shape, stress float32) {
	source := p.Turns[turn].Text
	words, refs := p.words[s.start:s.end], p.refs[s.start:s.end]
	for i := range words {
		w := &words[i]
		if w.Shape.Has(skipped) || w.IsPair() && w.IsSingle() || isMarkup(source, w) {
			refs[i] = noPosting
			continue
		}
		stat := &r.stats[w.Term]
		if stat.seenAt != r.serial {
			r.addPosting(p, stat, s.start+uint32(i))
		}
		refs[i] = stat.posting
		use := &p.postings[stat.posting]
		use.last = s.start + uint32(i)
		use.count(p, stat, uint32(turn), stress)
		if i > 0 {
			use.noteNeighbour(words[i-1].Shape, w.Shape)
		}
	}
}

// isMarkup is true of a word that opens a tag or a placeholder: "[email]", "{pause}", "<div>".
func isMarkup(source string, w *text.Word) bool {
	return w.Start > 0 && source[w.Start-1] != ' ' && isEnclosed(source, w)
}

func isEnclosed(source string, w *text.Word) bool {
	if w.End() == len(source) || w.Shape.Has(text.Digit|text.Capital|text.Unspaced) {
		return false
	}
	before, after := source[w.Start-1], source[w.End()]
	return before == '[' && after == ']' || before == '{' && after == '}' || before == '<' && after == '>' ||
		before == '[' && after == ':'
}

func (r *Conversation) addPosting(p *page, stat *termStat, word uint32) {
	var cues cue
	if stat.seenAt < r.firstSerial {
		stat.pages, stat.turns, stat.holders, cues = 0, 0, 0, cueFirst
	}
	stat.seenAt, stat.posting = r.serial, int32(len(p.postings))
	stat.pages++
	w := &p.words[word]
	cues |= cuesOfForm(w)
	// Filling the posting in place is quicker than copying in one made of narrow fields.
	p.postings = append(p.postings, posting{})
	use := &p.postings[stat.posting]
	use.term, use.first, use.lastTurn, use.shape, use.rarity, use.cues = w.Term, word, math.MaxUint32, w.Shape, w.Rarity, cues
}

// count adds one use of the term.
func (p *posting) count(on *page, stat *termStat, turn uint32, stress float32) {
	p.uses = min(p.uses, math.MaxUint16-1) + 1
	if p.lastTurn == turn {
		p.weight += float32(stress * weightRepeat)
		return
	}
	if p.turns > 0 && p.cues&cueEcho == 0 && on.Turns[p.lastTurn].Speaker != on.Turns[turn].Speaker {
		p.cues |= cueEcho
	}
	p.lastTurn, p.turns = turn, min(p.turns, math.MaxUint16-1)+1
	p.weight += stress
	stat.turns++
}

// noteNeighbour learns from a use of the term in mid-sentence.
func (p *posting) noteNeighbour(before, own text.Shape) {
	p.cues |= cue(before&text.Determiner/text.Determiner)*cueNoun | cue(own&text.Capital/text.Capital)*cueName
	p.shape &= own | ^text.Capital
}
