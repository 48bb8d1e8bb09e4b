package search

import (
	"math"
	"slices"

	"dogear/export"
)

const (
	// A speaker's name in a query says whose turns matter, and little about what is in them.
	nameWeight      = 0.1
	bystanderWeight = 0.5
	// A term that has other forms keeps exactShare of its weight to itself.
	exactShare = 0.25
)

// question is what a Ranker makes of a query.
type question struct {
	clues []clue
	// runs is empty where a run is a page.
	runs
	// named tells, by speaker, whom the query names; speakerOf gives the speaker at each place.
	// Both are nil if it names no one.
	named     []bool
	speakerOf []int32
}

// clue is a term of a query, or a period that the query names, with the runs in which it is found.
type clue struct {
	runs   []int32
	weight float64
	// A period is found in the first run of each page that falls in it.
	period bool
}

// A weigher says how much it tells that a page has a term or, with forms set, any form of it.
// runs are the uses at hand.
type weigher func(term string, forms bool, runs []int32) float64

func (r *Ranker) understand(query string, weigh weigher) question {
	q := question{runs: r.runs}
	terms, names := distinctTerms(query), []string(nil)
	for speaker, name := range r.speakers().names {
		if len(name) > 0 && !slices.ContainsFunc(name, func(term string) bool { return !slices.Contains(terms, term) }) {
			if q.named == nil {
				q.named, q.speakerOf = make([]bool, len(r.speakers().names)), r.speakers().ofPlace
			}
			q.named[speaker], names = true, append(names, name...)
		}
	}
	for _, term := range terms {
		if runs := r.runsWith(term); slices.Contains(names, term) {
			q.clues = append(q.clues, clue{runs: runs, weight: nameWeight * weigh(term, false, runs)})
		} else {
			q.addTerm(term, r.index.find(want(term)), weigh)
		}
	}
	q.clues = append(q.clues, r.periods(query)...)
	return q
}

// addTerm shares a term's weight between the term itself and all of its forms.
func (q *question) addTerm(term string, uses termUses, weigh weigher) {
	own, ofForms := exactShare*weigh(term, false, uses.exact), (1-exactShare)*weigh(term, true, uses.ofAnyForm())
	if uses.all == nil {
		q.clues = append(q.clues, clue{runs: uses.exact, weight: own + ofForms})
	} else {
		q.clues = append(q.clues, clue{runs: uses.exact, weight: own}, clue{runs: uses.all, weight: ofForms})
	}
}

// weightAmongPages makes a term count for more the rarer it is: among the pages, and among
// passages, which still tells words apart where the pages are few.
func (r *Ranker) weightAmongPages(_ string, _ bool, runs []int32) float64 {
	amongPassages := math.Log(1 + float64(r.places)/passageTurns/(float64(len(runs))+0.5))
	return (r.rarity(runs) + amongPassages) / 2
}

// rarity is the inverse document frequency of the pages that runs are in.
func (r *Ranker) rarity(runs []int32) float64 {
	holders := 0
	for i, run := range runs {
		if i == 0 || r.pageOf[run] != r.pageOf[runs[i-1]] {
			holders++
		}
	}
	return idf(len(r.pages), holders)
}

func (q *question) runWeight(run int32) float64 {
	switch {
	case q.weightOf == nil:
		return 1
	case q.named != nil && !q.named[q.speakerOf[q.placeOf[run]]]:
		return bystanderWeight * float64(q.weightOf[run])
	}
	return float64(q.weightOf[run])
}

// speakers is who speaks in some pages. Speaker 0 has no name, and stands for the keywords.
type speakers struct {
	names   [][]string
	ofPlace []int32
}

func speakersOf(pages []export.Page) speakers {
	s, numbers := speakers{names: [][]string{nil}}, map[string]int32{}
	for _, page := range pages {
		s.ofPlace = append(s.ofPlace, 0)
		for _, turn := range page.Turns {
			if numbers[turn.Speaker] == 0 {
				numbers[turn.Speaker] = int32(len(s.names))
				s.names = append(s.names, distinctTerms(turn.Speaker))
			}
			s.ofPlace = append(s.ofPlace, numbers[turn.Speaker])
		}
	}
	return s
}
