package paging

import (
	"fmt"
	"slices"
	"strings"

	"dogear/bookmarkgen"
	"dogear/export"
)

const (
	// maxMentions bounds the later pages that a recalled page names.
	maxMentions = 6
	// A code, such as an order number, has minCodeDigits at least. The first maxCodes of a page are followed.
	minCodeDigits = 4
	maxCodeBytes  = 24
	maxCodes      = 8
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
		if !strings.ContainsAny(turn.Text, "0123456789") {
			continue
		}
		for word := range strings.FieldsFuncSeq(turn.Text, endsCode) {
			if len(codes) < maxCodes && isCode(word) && !strings.Contains(keywords, word) && !slices.Contains(codes, word) {
				codes = append(codes, word)
			}
		}
	}
	return codes
}

func endsCode(r rune) bool {
	return (r < '0' || r > '9') && (r < 'A' || r > 'Z') && (r < 'a' || r > 'z') && r != '-'
}

func isCode(word string) bool {
	digits := 0
	for _, c := range []byte(word) {
		if c >= '0' && c <= '9' {
			digits++
		}
	}
	first, _, _ := strings.Cut(word, "-")
	isDate := len(first) == len("2026") && first >= "1900" && first < "2100"
	return digits >= minCodeDigits && len(word) <= maxCodeBytes && !isDate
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
