package bookmarkgen

import (
	"math"

	"dogear/ingest"
	"dogear/internal/text"
)

// cue is a set of signs, from the surroundings of a term, that it is worth remembering.
type cue uint8

const (
	cuePersonal   cue = 1 << iota // in a sentence about the speaker
	cueTemporal                   // in a sentence that says when
	cueNotable                    // in a sentence with a word such as "deadline"
	cueDeterminer                 // after "the" or "my", so likely a noun
	cueName                       // capitalised in mid-sentence
	cueHuman                      // in a turn that is not an assistant's or a tool's
	cueProse                      // in a turn that is not a tool's
)

// countTurn adds the words of one turn to the page's postings, sentence by sentence.
func (r *reading) countTurn(p *page, turn int) {
	start, end := p.turnBounds(turn)
	skipped := r.skippedShapes(p.words[start:end])
	voice := cuesOfRole(p.Turns[turn].Role)
	for start < end {
		size, shapes := sentence(p.words[start:end])
		r.countSentence(p, turn, start, start+size, skipped, voice|cuesOfSentence(shapes))
		start += size
	}
}

// skippedShapes says which words of a turn get no posting. Function words of other languages
// are skipped only where they outnumber the English ones: "die" and "war" are words in both.
func (r *reading) skippedShapes(words []text.Word) text.Shape {
	lead := 0
	for _, w := range words {
		lead += int(w.Shape&text.Foreign/text.Foreign) - int(w.Shape&text.Function/text.Function)
	}
	r.foreign = r.foreign || lead > 1
	if lead > 0 && r.foreign || len(words) > 0 && words[len(words)-1].Shape.Has(text.Unspaced) {
		return text.Function | text.Filler | text.Foreign
	}
	return text.Function | text.Filler
}

// sentence gives the number of words in the first sentence, and all their shapes.
func sentence(words []text.Word) (int, text.Shape) {
	size, shapes := 1, words[0].Shape
	for ; size < len(words) && !words[size].Shape.Has(text.Opening); size++ {
		shapes |= words[size].Shape
	}
	return size, shapes
}

func cuesOfRole(role ingest.Role) cue {
	switch role {
	case ingest.Tool:
		return 0
	case ingest.Assistant:
		return cueProse
	}
	return cueProse | cueHuman
}

func cuesOfSentence(shapes text.Shape) (cues cue) {
	if shapes.Has(text.Personal) {
		cues |= cuePersonal
	}
	if shapes.Has(text.Temporal) {
		cues |= cueTemporal
	}
	if shapes.Has(text.Notable) {
		cues |= cueNotable
	}
	return cues
}

func (r *reading) countSentence(p *page, turn, start, end int, skipped text.Shape, cues cue) {
	source := p.Turns[turn].Text
	for i := start; i < end; i++ {
		w := &p.words[i]
		if w.Shape.Has(skipped) || isLastCharacter(w.Shape) || isMarkup(source, w) {
			p.refs[i] = noPosting
			continue
		}
		stat := &r.stats[w.Term]
		if stat.seenAt != r.serial {
			r.addPosting(p, stat, i)
		}
		p.refs[i] = stat.posting
		use := &p.postings[stat.posting]
		use.last, use.cues = uint32(i), use.cues|cues
		use.uses = min(use.uses, math.MaxUint16-1) + 1
		if use.lastTurn != uint32(turn) {
			use.lastTurn, use.turns = uint32(turn), min(use.turns, math.MaxUint16-1)+1
			stat.turns++
		}
		if i > start {
			use.noteNeighbour(p.words[i-1].Shape, w.Shape)
		}
	}
}

// isLastCharacter is true of the entry that ends a run of Chinese, and that is no pair.
func isLastCharacter(s text.Shape) bool {
	return s&(text.Unspaced|text.Single|text.Whole) == text.Unspaced|text.Single
}

// isMarkup is true of a word that opens a tag or a placeholder: "[email]", "{pause}", "<div>".
func isMarkup(source string, w *text.Word) bool {
	if w.Start == 0 || source[w.Start-1] == ' ' || w.End() == len(source) || w.Shape.Has(text.Digit|text.Capital) {
		return false
	}
	before, after := source[w.Start-1], source[w.End()]
	return (before == '[' || before == '{' || before == '<') && (after == before+2 || after == ':')
}

func (r *reading) addPosting(p *page, stat *termStat, word int) {
	if stat.seenAt < r.firstSerial {
		stat.pages, stat.turns, stat.holders = 0, 0, 0
	}
	stat.seenAt, stat.posting = r.serial, int32(len(p.postings))
	stat.pages++
	w := &p.words[word]
	p.postings = append(p.postings, posting{term: w.Term, first: uint32(word), lastTurn: math.MaxUint32, shape: w.Shape, rarity: w.Rarity})
}

// noteNeighbour learns from a use of the term in mid-sentence.
func (p *posting) noteNeighbour(before, own text.Shape) {
	if before.Has(text.Determiner) {
		p.cues |= cueDeterminer
	}
	if own.Has(text.Capital) {
		p.cues |= cueName
	} else {
		p.shape &^= text.Capital
	}
}
