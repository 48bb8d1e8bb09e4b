package llmlabel

import (
	"container/heap"
	"math"
	"slices"
	"strings"

	"github.com/clipperhouse/uax29/v2/sentences"

	"dogear/internal/text"
)

// passage is a sentence, or a piece of a very long one.
type passage struct {
	position, turn, tokens int
	text                   string
	terms                  []text.Term
	// worth is as last computed. It can only fall, as other passages cover its terms.
	worth float64
}

// excerpt gives at most budget tokens of a page: the sentences that say most which the other
// pages do not, in their order, with no word counted twice.
func (t *transcript) excerpt(page, budget int) string {
	if whole := t.whole(page); len(whole) <= 8*budget && text.CountTokens(whole) <= budget {
		return whole
	}
	covered := map[text.Term]bool{}
	candidates := passageHeap(t.passages(page, budget))
	for _, p := range candidates {
		p.worth = t.worth(p, covered)
	}
	heap.Init(&candidates)
	var chosen []*passage
	for len(candidates) > 0 {
		best := candidates[0]
		if worth := t.worth(best, covered); best.tokens <= budget && worth < best.worth {
			best.worth = worth
			heap.Fix(&candidates, 0)
			continue
		}
		heap.Pop(&candidates)
		if best.tokens <= budget && (best.worth > 0 || len(chosen) == 0) {
			chosen, budget = append(chosen, best), budget-best.tokens
			for _, term := range best.terms {
				covered[term] = true
			}
		}
	}
	return t.join(page, chosen)
}

// passages cuts a page small enough that several pieces fit the budget. Each is charged for its speaker.
func (t *transcript) passages(page, budget int) []*passage {
	t.countTerms()
	longest := min(max(2*budget, 32), 400)
	var all []*passage
	for turn, line := range t.pages[page] {
		frame := text.CountTokens(line.speaker) + 2
		for split := sentences.FromString(line.text); split.Next(); {
			for rest := split.Value(); rest != ""; {
				piece := rest[:cutPoint(rest, longest)]
				rest = rest[len(piece):]
				terms := t.lexicon.AppendTerms(nil, piece)
				slices.Sort(terms)
				all = append(all, &passage{position: len(all), turn: turn, tokens: frame + text.CountTokens(piece), text: piece, terms: slices.Compact(terms)})
			}
		}
	}
	return all
}

func (t *transcript) countTerms() {
	if t.lexicon != nil {
		return
	}
	t.lexicon, t.pagesWith = text.NewLexicon(), map[text.Term]int{}
	var terms []text.Term
	for _, page := range t.pages {
		terms = terms[:0]
		for _, line := range page {
			terms = t.lexicon.AppendTerms(terms, line.text)
		}
		slices.Sort(terms)
		for _, term := range slices.Compact(terms) {
			t.pagesWith[term]++
		}
	}
}

// worth is the rarity of a passage's new terms, for its length. The constant keeps "Wow, great!" from winning by brevity.
func (t *transcript) worth(p *passage, covered map[text.Term]bool) float64 {
	const brevity = 10
	sum := 0.0
	for _, term := range p.terms {
		if !covered[term] {
			rarity := math.Log(1 + float64(len(t.pages))/float64(max(1, t.pagesWith[term])))
			sum += float64(rarity * rarity) // unfused, so that every processor builds the same prompt
		}
	}
	return sum / float64(p.tokens+brevity)
}

func (t *transcript) join(page int, chosen []*passage) string {
	slices.SortFunc(chosen, func(a, b *passage) int { return a.position - b.position })
	var sheet strings.Builder
	for i, p := range chosen {
		if i == 0 || chosen[i-1].turn != p.turn {
			sheet.WriteString(t.pages[page][p.turn].speaker + ": ")
		} else if chosen[i-1].position+1 != p.position {
			sheet.WriteString("… ")
		}
		if i+1 < len(chosen) && chosen[i+1].turn == p.turn {
			sheet.WriteString(p.text)
		} else {
			sheet.WriteString(strings.TrimSpace(p.text) + "\n")
		}
	}
	return sheet.String()
}

// passageHeap has the worthiest passage first, and the earlier on a tie.
type passageHeap []*passage

func (h passageHeap) Len() int      { return len(h) }
func (h passageHeap) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h passageHeap) Less(i, j int) bool {
	return h[i].worth > h[j].worth || h[i].worth == h[j].worth && h[i].position < h[j].position
}
func (h *passageHeap) Push(p any) { *h = append(*h, p.(*passage)) }
func (h *passageHeap) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
