package paging

import (
	"fmt"
	"slices"
	"strings"

	"dogear/bookmarkgen"
	"dogear/export"
	"dogear/internal/text"
)

const (
	// maxMentions bounds the later pages that a recalled page names.
	maxMentions = 6
	// maxCodes bounds the codes of a page, such as order numbers, that are followed.
	maxCodes = 8
)

// Mentions names later pages that take up the keywords of page, where its facts may have changed.
// It follows the page's codes too, since an order's number may be the keyword of another page.
func (m *Memory) Mentions(page export.Page) []export.Mention {
	if page.Number >= m.lastPage() {
		return nil
	}
	followed := codesOf(page)
	if !slices.Contains(page.Keywords, bookmarkgen.TurnRange(page.Page)) {
		followed = slices.Concat(followed, page.Keywords)
	}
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

func mentionsLine(mentions []export.Mention) string {
	if len(mentions) == 0 {
		return ""
	}
	named := make([]string, len(mentions))
	for i, mention := range mentions {
		named[i] = fmt.Sprintf("p%d (%s)", mention.Page, mention.Keywords[0])
	}
	return "Later pages that mention its keywords and may update it: " + strings.Join(named, ", ") + "\n"
}
