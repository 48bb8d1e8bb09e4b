package paging

import (
	"fmt"
	"slices"
	"strings"

	"dogear/bookmarkgen"
	"dogear/export"
)

const (
	// rangeTokens is the most that the line of one range costs.
	rangeTokens = 28
	// rangeKeywords is how many keywords are tried for a range.
	rangeKeywords = 8
	// minRangePages is the length of the shortest full range.
	minRangePages = 10
)

func bookmarkLine(page export.Page) string {
	return bookmarkgen.Render(page.Number, page.Keywords) + "\n"
}

func bookmarkLines(pages []export.Page) string {
	var lines strings.Builder
	for _, page := range pages {
		lines.WriteString(bookmarkLine(page))
	}
	return lines.String()
}

// tailCosts gives the cost of the last 0, 1, 2... bookmarks, for as many as fit budget.
func tailCosts(pages []export.Page, budget int) []int {
	costs := []int{0}
	for _, page := range slices.Backward(pages) {
		sum := costs[len(costs)-1] + cost(bookmarkLine(page))
		if sum > budget {
			break
		}
		costs = append(costs, sum)
	}
	return costs
}

// fold renders the bookmarks of consecutive pages within budget, which must hold one range at
// least. If they do not fit, the oldest become ranges, which get up to half of the budget.
//
// The number of folded pages moves in steps, and a range depends only on its own pages. So between
// steps the result only grows at its end, and a step leaves full ranges alone unless they must double.
func fold(pages []export.Page, budget int) string {
	tail := tailCosts(pages, budget)
	if len(tail) > len(pages) {
		return bookmarkLines(pages)
	}
	step := minRangePages * max(1, budget/(4*rangeTokens*minRangePages))
	maxRanges := max(1, budget/2/rangeTokens)
	for folded := step; ; folded += step {
		folded = min(folded, len(pages))
		span := step
		for span*maxRanges < folded {
			span *= 2
		}
		ranges, single := (folded+span-1)/span, len(pages)-folded
		if single == 0 || single < len(tail) && ranges*rangeTokens+tail[single] <= budget {
			return rangeLines(pages[:folded], span) + bookmarkLines(pages[folded:])
		}
	}
}

func rangeLines(pages []export.Page, span int) string {
	var lines strings.Builder
	for within := range slices.Chunk(pages, span) {
		lines.WriteString(rangeLine(within))
	}
	return lines.String()
}

// rangeLine names a range by the leading keywords of pages spread over it.
func rangeLine(pages []export.Page) string {
	render := func(keywords []string) string {
		return fmt.Sprintf("[p%d-%d: %s]\n", pages[0].Number, pages[len(pages)-1].Number, strings.Join(keywords, ", "))
	}
	var keywords []string
	// These eighths are ordered so that the first few, which are all that may fit, lie far apart.
	for _, eighth := range [rangeKeywords]int{0, 4, 2, 6, 1, 5, 3, 7} {
		page := pages[len(pages)*eighth/rangeKeywords]
		if len(page.Keywords) == 0 || bookmarkgen.IsPosition(page.Keywords[0]) || slices.Contains(keywords, page.Keywords[0]) {
			continue
		}
		if more := append(keywords, page.Keywords[0]); cost(render(more)) <= rangeTokens {
			keywords = more
		}
	}
	if len(keywords) == 0 {
		keywords = []string{"earlier pages"}
	}
	return render(keywords)
}
