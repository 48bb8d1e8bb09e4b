package llmlabel

import (
	"fmt"
	"slices"
	"strings"

	"dogear/bookmarkgen"
	"dogear/internal/text"
)

// A hybrid request shows excerptPercent of a page's tokens, but no fewer than leastSheet.
const excerptPercent = 20

// hybridRecipe has the model add one keyword to those of the offline strategy base, from excerpts.
func hybridRecipe(name, base string) recipe {
	return recipe{name: name, prompt: "hybrid", base: base, show: (*inquiry).keywordsAndExcerpt, context: (*inquiry).takenKeywords}
}

func (q *inquiry) keywordsAndExcerpt(page int) string {
	budget := max(leastSheet, text.CountTokens(q.transcript.whole(page))*excerptPercent/100)
	return "Has: " + strings.Join(bookmarkgen.Topical(q.offline()[page].Keywords), ", ") + "\n" + q.transcript.excerpt(page, budget)
}

// withOffline puts each answered page's offline keywords after the model's one, less those that
// the model gave to any page. chosen starts at the page first.
func (q *inquiry) withOffline(first int, chosen [][]string) [][]string {
	offline, proposed := q.offline()[first:first+len(chosen)], make([][]string, len(chosen))
	q.generator.withLabeller(func(l *bookmarkgen.Labeller) {
		displaced := map[string]bool{}
		for page, keywords := range chosen {
			if len(keywords) > 0 {
				proposed[page], displaced[termsOf(l.Lexicon(), keywords[0])] = []string{keywords[0]}, true
			}
		}
		for page, mark := range offline {
			for _, keyword := range mark.Keywords {
				if q.states[first+page] == answered && !displaced[termsOf(l.Lexicon(), keyword)] {
					proposed[page] = append(proposed[page], keyword)
				}
			}
		}
	})
	return proposed
}

// termsOf is the same for keywords that differ only in case, inflection or word order.
func termsOf(lex bookmarkgen.Lexicon, keyword string) string {
	terms := lex.AppendTerms(nil, keyword)
	slices.Sort(terms)
	return fmt.Sprint(terms)
}
