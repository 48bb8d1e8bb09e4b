package offline

import (
	"dogear/ingest"
	"dogear/internal/text"
)

// sentence is a run of words of one turn.
type sentence struct {
	start, end uint32 // indexes of words
	// stated is how much the sentence looks like the plain statement of a fact. An ordinary one has 1.
	stated float32
}

// signs is what the words of a sentence have between them, by the kind of word.
type signs struct {
	all, vague, content, personal text.Shape
}

// Lengths of a sentence in words, and of a turn in bytes.
const (
	briefSentence = 4
	longSentence  = 10
	ramble        = 16
	longTurn      = 160
)

// firstSentence gives the number of words in the first sentence, and their signs.
func firstSentence(words []text.Word) (size int, s signs) {
	for _, w := range words {
		if w.Shape.Has(text.Opening) && size > 0 {
			break
		}
		size++
		s.all |= w.Shape
		s.personal |= onlyIf(w.Shape.Has(text.Personal), w.Shape)
		s.vague |= onlyIf(w.Shape.Has(text.Filler|text.Light), w.Shape)
		s.content |= onlyIf(!w.Shape.Has(text.Function|text.Filler|text.Light), w.Shape)
	}
	return size, s
}

// onlyIf compiles to a conditional move, where a branch would be mispredicted at every other word.
func onlyIf(holds bool, shape text.Shape) text.Shape {
	if !holds {
		shape = 0
	}
	return shape
}

// stress is how much a use of a word counts in this sentence. People ask later about what they
// said of themselves, about events, and about what was set out at length.
func (s signs) stress(turn *ingest.Turn, words int) float32 {
	return factor(s.all.Has(text.Personal), stressPersonal) *
		factor(s.personal.Has(text.Determiner), stressPossessive) *
		factor(s.all.Has(text.Temporal), stressTemporal) *
		factor(len(turn.Text) > longTurn, stressLongTurn) *
		factor(words > ramble, stressRamble) *
		factor(turn.Role == ingest.Assistant, stressAssistant) *
		factor(turn.Role == ingest.Tool, stressTool)
}

// stated rates a sentence as a statement of fact: calm, of middling length, and better still with a
// number or a word such as "deadline".
func (s signs) stated(turn *ingest.Turn, words []text.Word) float32 {
	var closer byte
	if end := words[len(words)-1].End(); end < len(turn.Text) {
		closer = turn.Text[end]
	}
	return factor(s.all.Has(text.Personal), statedPersonal) *
		factor(s.content.Has(text.Notable), statedNotable) *
		factor(s.vague.Has(text.Notable), statedHint) *
		factor(s.content.Has(text.Numeral), statedNumber) *
		factor(s.vague.Has(text.Modifier), statedEffusive) *
		factor(closer == '?' || closer == '!', statedRaisedVoice) *
		factor(len(words) < briefSentence, statedBrief) *
		factor(len(words) > longSentence, statedLong) *
		factor(len(words) > ramble, statedLong) *
		factor(s.all.Has(text.Unspaced) && !s.content.Has(text.Notable), statedUnspaced) *
		factor(turn.Role == ingest.Assistant, statedAssistant) *
		factor(turn.Role == ingest.Tool, stressTool)
}

// factor is weight if holds, and else 1. It indexes, since these conditions defeat branch prediction.
func factor(holds bool, weight float32) float32 {
	i := 0
	if holds {
		i = 1
	}
	return [2]float32{1, weight}[i]
}
