package export

import (
	"math"
	"slices"
	"strings"
	"sync"
	"unicode"
)

const (
	// A speaker's name in a query says whose turns matter, and little about what is in them.
	nameWeight      = 0.1
	bystanderWeight = 0.5
	// Stems are kin, as those of "allergic" and "allergy" are, if they begin with the same kinLetters
	// and differ only in an ending of up to kinEnding. The exact stem keeps exactShare of its weight to itself.
	kinLetters = 4
	kinEnding  = 4
	exactShare = 0.25
)

// question is what a Ranker makes of a query.
type question struct {
	clues []clue
	// named tells, by speaker, whom the query names; speakerOf gives each run's speaker.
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

func (r *Ranker) understand(query string) question {
	var q question
	terms, names := distinctTerms(query), []string(nil)
	for speaker, name := range r.cast().names {
		if len(name) > 0 && !slices.ContainsFunc(name, func(term string) bool { return !slices.Contains(terms, term) }) {
			if q.named == nil {
				q.named, q.speakerOf = make([]bool, len(r.cast().names)), r.cast().speakerOf
			}
			q.named[speaker], names = true, append(names, name...)
		}
	}
	for _, term := range terms {
		if slices.Contains(names, term) {
			q.clues = append(q.clues, r.weigh(r.runsWith(term), nameWeight))
		} else {
			q.clues = append(q.clues, r.cluesOf(term)...)
		}
	}
	q.clues = append(q.clues, r.periods(query)...)
	return q
}

// cluesOf shares a term's weight between the term itself and the term with its kin.
func (r *Ranker) cluesOf(term string) []clue {
	if kin := r.kin(term); len(kin) > 0 {
		return []clue{r.weigh(r.runsWith(term), exactShare), r.weigh(r.runsWithAny(append(kin, term)), 1-exactShare)}
	}
	return []clue{r.weigh(r.runsWith(term), 1)}
}

// kin gives the other terms of the pages that are likely forms of the same word.
func (r *Ranker) kin(term string) []string {
	forms := slices.Clone(irregularForms()[term])
	if len(term) >= kinLetters && !strings.ContainsFunc(term, func(c rune) bool { return !unicode.IsLower(c) }) {
		for _, other := range r.beginning(term[:kinLetters]) {
			shared := min(len(term)-1, len(other))
			if term[:shared] == other[:shared] && max(len(term), len(other)) <= min(len(term), len(other))+kinEnding {
				forms = append(forms, other)
			}
		}
	}
	slices.Sort(forms)
	return slices.DeleteFunc(slices.Compact(forms), func(form string) bool {
		_, used := r.ids[form]
		return form == term || !used
	})
}

// irregularVerbs lets "what did she buy" find "I bought", which no stemmer does.
const irregularVerbs = `become/became begin/began/begun break/broke/broken bring/brought build/built buy/bought
catch/caught choose/chose/chosen come/came draw/drew/drawn drink/drank/drunk drive/drove/driven eat/ate/eaten
fall/fell/fallen feel/felt fight/fought find/found fly/flew/flown forget/forgot/forgotten freeze/froze/frozen
get/got/gotten give/gave/given go/went/gone grow/grew/grown hear/heard hold/held keep/kept know/knew/known
lead/led leave/left lend/lent lose/lost make/made meet/met pay/paid ride/rode/ridden run/ran see/saw/seen
sell/sold send/sent shoot/shot sing/sang/sung sleep/slept speak/spoke/spoken spend/spent steal/stole/stolen
swim/swam/swum take/took/taken teach/taught tell/told think/thought throw/threw/thrown wear/wore/worn win/won
write/wrote/written`

var irregularForms = sync.OnceValue(func() map[string][]string {
	forms := map[string][]string{}
	for verb := range strings.FieldsSeq(irregularVerbs) {
		terms := distinctTerms(strings.ReplaceAll(verb, "/", " "))
		for _, term := range terms {
			forms[term] = terms
		}
	}
	return forms
})

// weigh makes a clue that counts for more the rarer it is: among pages, and among passages, which
// still tells words apart where the pages are few.
func (r *Ranker) weigh(runs []int32, share float64) clue {
	amongPassages := math.Log(1 + float64(len(r.pageOf))/passageTurns/(float64(len(runs))+0.5))
	return clue{runs: runs, weight: share * (r.rarity(runs) + amongPassages) / 2}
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
	if q.named != nil && !q.named[q.speakerOf[run]] {
		return bystanderWeight
	}
	return 1
}

// cast is who speaks in some pages. Speaker 0 has no name, and stands for the keywords.
type cast struct {
	names     [][]string
	speakerOf []int32
}

func castOf(pages []Page) cast {
	c, numbers := cast{names: [][]string{nil}}, map[string]int32{}
	for _, page := range pages {
		c.speakerOf = append(c.speakerOf, 0)
		for _, turn := range page.Turns {
			if numbers[turn.Speaker] == 0 {
				numbers[turn.Speaker] = int32(len(c.names))
				c.names = append(c.names, distinctTerms(turn.Speaker))
			}
			c.speakerOf = append(c.speakerOf, numbers[turn.Speaker])
		}
	}
	return c
}
