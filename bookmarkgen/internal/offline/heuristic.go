package offline

import "dogear/internal/text"

const (
	heuristicTurns    = 4
	heuristicKeywords = 5
)

// Heuristic is the baseline that takes the capitalised words, numbers, amounts and dates of a
// page's first turns.
func (l *Chooser) Heuristic() {
	for i := range l.pages {
		p := &l.pages[i]
		var words []int
		for turn := range min(heuristicTurns, len(p.Turns)) {
			start, end := p.turnBounds(turn)
			for word := start; word < end; word++ {
				if p.refs[word] != noPosting && p.words[word].Shape.Has(text.Capital|text.Digit) {
					words = append(words, word)
				}
			}
		}
		l.offer(i, words, heuristicKeywords)
	}
}
