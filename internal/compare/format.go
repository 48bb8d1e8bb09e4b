package compare

import (
	"fmt"
	"slices"
	"strings"

	"dogear/bookmarkgen"
	"dogear/export"
	"dogear/ingest"
	"dogear/internal/compare/terms"
	"dogear/internal/text"
)

const (
	idFormat       = "id"
	keywordsFormat = "keywords"
	// quoteRunes bounds the quotation in a bookmark.
	quoteRunes = 80
)

// mark is a page's bookmark in some format.
type mark struct {
	// fields go between the brackets, after the page number. words is what they say, less the format's own labels.
	fields []string
	words  string
}

// line renders the bookmark under a page number, which need not be its own.
func (m mark) line(number int) string {
	if len(m.fields) == 0 {
		return fmt.Sprintf("[p%d]", number)
	}
	return bookmarkgen.Render(number, m.fields)
}

type format func(b *pagedConversation, page export.Page) mark

func formatTable() []entry[format] {
	return []entry[format]{
		{idFormat, func(*pagedConversation, export.Page) mark { return mark{} }},
		{keywordsFormat, keywordsMark},
		{"quote", quoteMark},
		{"structured", structuredMark},
	}
}

// Formats lists the names of the bookmark formats.
func Formats() []string { return namesOf(formatTable()) }

func keywordsMark(_ *pagedConversation, page export.Page) mark {
	return mark{page.Keywords, strings.Join(page.Keywords, " ")}
}

// quoteMark adds the sentence that holds most of the keywords.
func quoteMark(b *pagedConversation, page export.Page) mark {
	m := keywordsMark(b, page)
	quote := clip(bestSentence(b.scrubbed()[page.FirstTurn:page.End()], terms.Set(m.words)), quoteRunes)
	return mark{append(slices.Clone(m.fields), `"`+quote+`"`), m.words + " " + quote}
}

// structuredMark calls the best keyword the topic and the others entities.
func structuredMark(b *pagedConversation, page export.Page) mark {
	m := keywordsMark(b, page)
	if len(m.fields) > 0 {
		m.fields = []string{"topic=" + page.Keywords[0] + "; entities=" + strings.Join(page.Keywords[1:], ", ")}
	}
	return m
}

// bestSentence holds nothing that could end a quotation or a bookmark.
func bestSentence(turns []ingest.Turn, wanted []string) (best string) {
	most := -1
	harmless := strings.NewReplacer("[", "(", "]", ")", `"`, "'", ". ", ".\n", "! ", "!\n", "? ", "?\n", "。", "。\n")
	for _, turn := range turns {
		for sentence := range strings.Lines(harmless.Replace(turn.Text)) {
			if n := terms.Shared(wanted, terms.Set(sentence)); n > most {
				best, most = sentence, n
			}
		}
	}
	return best
}

// clip puts s on one line of about limit characters, ending at a word if it has spaces.
func clip(s string, limit int) string {
	runes := []rune(strings.Join(strings.Fields(s), " "))
	if len(runes) <= limit {
		return string(runes)
	}
	s = string(runes[:limit])
	if space := strings.LastIndexByte(s, ' '); space > len(s)/2 {
		s = s[:space]
	}
	return s + "…"
}

// bookmarkList is a conversation's bookmarks in one format. Its slices are indexed by page number less one.
type bookmarkList struct {
	*pagedConversation
	marks  []mark
	tokens []int
	// holders lists the pages whose bookmark has a term.
	holders map[string][]int
}

func newBookmarkList(b *pagedConversation, render format) *bookmarkList {
	s := &bookmarkList{pagedConversation: b, holders: map[string][]int{}}
	for _, page := range b.pages {
		m := render(b, page)
		s.marks, s.tokens = append(s.marks, m), append(s.tokens, text.CountTokens(m.line(page.Number)))
		for _, term := range terms.Set(m.words) {
			s.holders[term] = append(s.holders[term], page.Number)
		}
	}
	return s
}

// names reports whether the bookmark of one of the pages holds every term of a phrase.
func (s *bookmarkList) names(pages []int, phrase string) bool {
	wanted := terms.Set(phrase)
	return len(wanted) > 0 && slices.ContainsFunc(pages, func(page int) bool {
		return terms.Shared(wanted, terms.Set(s.marks[page-1].words)) == len(wanted)
	})
}
