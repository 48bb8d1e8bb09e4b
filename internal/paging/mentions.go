package paging

import (
	"fmt"
	"slices"
	"strings"

	"dogear/bookmarkgen"
	"dogear/export"
	"dogear/internal/search"
	"dogear/internal/text"
)

const (
	// maxMentions bounds the later pages that a recalled page names.
	maxMentions = 6
	// maxTicketPages bounds the other pages of its ticket that it names.
	maxTicketPages = 10
	// maxCodes bounds the codes of a page, such as order numbers, that are followed.
	maxCodes = 8
)

// Mentions names later pages that take up the keywords of page, where its facts may have changed.
// It follows the page's codes too, since an order's number may be the keyword of another page.
func (m *Memory) Mentions(page export.Page) []search.Mention {
	if page.Number >= m.stored[len(m.stored)-1].Number {
		return nil
	}
	followed := append(codesOf(page), slices.DeleteFunc(slices.Clone(page.Keywords), bookmarkgen.IsPosition)...)
	return m.Ranker().Mentions(followed, page.Number, maxMentions)
}

// codesOf gives the codes that a page holds and its keywords do not.
func codesOf(page export.Page) []string {
	var codes []string
	keywords := strings.Join(page.Keywords, ",")
	for _, turn := range page.Turns {
		for word := range text.Codes(turn.Text) {
			if len(codes) < maxCodes && !strings.Contains(keywords, word) && !slices.Contains(codes, word) {
				codes = append(codes, word)
			}
		}
	}
	return codes
}

// footer follows a recalled page. It names the other pages of its ticket, and later ones that may update it.
func (m *Memory) footer(page export.Page) string {
	return ticketLine(page.Number, m.ticketPages()[page.SourceID]) + mentionsLine(m.Mentions(page))
}

func pagesByTicket(pages []export.Page) map[string][]int {
	numbers := map[string][]int{}
	for _, page := range pages {
		if page.SourceID != "" {
			numbers[page.SourceID] = append(numbers[page.SourceID], page.Number)
		}
	}
	return numbers
}

// ticketLine names, of a long ticket, the pages that are nearest to the given one.
func ticketLine(number int, numbers []int) string {
	if len(numbers) < 2 {
		return ""
	}
	own, _ := slices.BinarySearch(numbers, number)
	first := max(min(own-maxTicketPages/2, len(numbers)-maxTicketPages-1), 0)
	var named []string
	for _, other := range numbers[first:min(first+maxTicketPages+1, len(numbers))] {
		if other != number {
			named = append(named, fmt.Sprintf("p%d", other))
		}
	}
	line := "Other pages of this ticket: " + strings.Join(named, ", ")
	if more := len(numbers) - 1 - len(named); more > 0 {
		line += fmt.Sprintf(" and %d more, from p%d to p%d", more, numbers[0], numbers[len(numbers)-1])
	}
	return line + "\n"
}

func mentionsLine(mentions []search.Mention) string {
	if len(mentions) == 0 {
		return ""
	}
	named := make([]string, len(mentions))
	for i, mention := range mentions {
		named[i] = fmt.Sprintf("p%d (%s)", mention.Page, mention.Keywords[0])
	}
	return "Later pages that mention its keywords and may update it: " + strings.Join(named, ", ") + "\n"
}
