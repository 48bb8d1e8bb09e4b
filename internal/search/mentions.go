package search

import (
	"cmp"
	"maps"
	"slices"
	"sort"
	"strings"
)

const (
	// mentionHorizon is how many of the latest pages that hold a keyword are considered.
	mentionHorizon = 32
	// A word of a longer keyword counts by itself if it is a code, or is on at most rarePages later pages.
	rarePages    = 2
	minCodeBytes = 3
)

// Mention is a page that takes up keywords of an earlier one.
type Mention struct {
	Page     int      `json:"page"`
	Keywords []string `json:"keywords"`
}

// Mentions names up to limit pages after the given number that mention keywords in their own words, in page order.
// Where there are more, it prefers rare keywords, then late pages. The ranker's pages must be of
// one conversation and in order.
func (r *Ranker) Mentions(keywords []string, after, limit int) []Mention {
	next := sort.Search(len(r.pages), func(p int) bool { return r.pages[p].Number > after })
	if next == len(r.pages) {
		return nil
	}
	scores, named := map[int]float64{}, map[int][]string{}
	for _, keyword := range keywords {
		for page, score := range r.mentionsOf(keyword, r.firstRun[next]) {
			scores[page] += score
			named[page] = append(named[page], keyword)
		}
	}
	pages := slices.SortedFunc(maps.Keys(scores), func(a, b int) int {
		return cmp.Or(cmp.Compare(scores[b], scores[a]), b-a)
	})
	var mentions []Mention
	for _, page := range slices.Sorted(slices.Values(pages[:min(limit, len(pages))])) {
		mentions = append(mentions, Mention{Page: page, Keywords: named[page]})
	}
	return mentions
}

// mentionsOf scores, by page number, the pages from the given run on that mention keyword.
// "order 4417 delayed" is mentioned by "4417 was refunded", so a telling word is enough.
func (r *Ranker) mentionsOf(keyword string, from int32) map[int]float64 {
	scores := map[int]float64{}
	credit := func(pages []int, weight float64) {
		for _, page := range pages {
			scores[page] = max(scores[page], weight/float64(len(pages)))
		}
	}
	var lists [][]int32
	terms := distinctTerms(keyword)
	for _, term := range terms {
		if len(terms) > 1 && loneCharacter(term) {
			continue
		}
		runs := r.runsWith(term)
		start, _ := slices.BinarySearch(runs, from)
		runs = slices.DeleteFunc(slices.Clone(runs[start:]), func(run int32) bool { return r.weightOf[run] != ownWeight })
		lists = append(lists, runs)
		switch pages := r.pagesWithAll(runs); {
		case len(term) >= minCodeBytes && strings.ContainsAny(term, "0123456789"):
			credit(pages, 1)
		case len(pages) <= rarePages:
			credit(pages, 0.1)
		}
	}
	if len(lists) > 0 {
		credit(r.pagesWithAll(lists...), 1)
	}
	return scores
}

// pagesWithAll gives the numbers of the latest pages with a run that is in every list.
func (r *Ranker) pagesWithAll(lists ...[]int32) []int {
	var pages []int
	shortest := slices.MinFunc(lists, func(a, b []int32) int { return len(a) - len(b) })
	for i := len(shortest) - 1; i >= 0 && len(pages) < mentionHorizon; i-- {
		page := r.pages[r.pageOf[shortest[i]]].Number
		lacking := slices.ContainsFunc(lists, func(runs []int32) bool {
			_, found := slices.BinarySearch(runs, shortest[i])
			return !found
		})
		if !lacking && (len(pages) == 0 || pages[len(pages)-1] != page) {
			pages = append(pages, page)
		}
	}
	return pages
}
