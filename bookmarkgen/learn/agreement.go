package learn

import (
	"slices"
	"strings"

	"dogear/bookmarkgen"
)

// agreement is the share of the words of a model's keywords that "distinct" chooses too.
func agreement(lessons []lesson, weights *bookmarkgen.Weights) float64 {
	var found, wanted int
	labellers := map[*bookmarkgen.Common]*bookmarkgen.Labeller{}
	for _, l := range lessons {
		if labellers[l.common] == nil {
			labellers[l.common], _ = bookmarkgen.NewLabeller(bookmarkgen.Options{Common: l.common, Weights: weights}) // the defaults are valid
		}
		labeller := labellers[l.common]
		for page, mark := range labeller.Label(bookmarkgen.Job{ID: l.ID, Pages: l.Pages}) {
			if !l.Keeps(page) {
				continue
			}
			chosen := termsOf(labeller.Lexicon(), mark)
			for _, term := range termsOf(labeller.Lexicon(), l.Kept[page]) {
				if wanted++; slices.Contains(chosen, term) {
					found++
				}
			}
		}
	}
	return float64(found) / float64(max(wanted, 1))
}

func termsOf(lex bookmarkgen.Lexicon, mark bookmarkgen.Bookmark) []uint32 {
	terms := lex.AppendTerms(nil, strings.Join(bookmarkgen.Topical(mark.Keywords), "\n"))
	slices.Sort(terms)
	return slices.Compact(terms)
}
