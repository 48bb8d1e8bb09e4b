package compare

import (
	"fmt"
	"slices"
	"strings"

	"dogear/bookmarkgen"
	"dogear/export"
	"dogear/ingest"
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

type format func(b *book, page export.Page) mark

func formatTable() []entry[format] {
	return []entry[format]{
		{idFormat, func(*book, export.Page) mark { return mark{} }},
		{keywordsFormat, keywordsMark},
		{"quote", quoteMark},
		{"structured", structuredMark},
	}
}

// Formats lists the names of the bookmark formats.
func Formats() []string { return namesOf(formatTable()) }

func keywordsMark(_ *book, page export.Page) mark {
	return mark{page.Keywords, strings.Join(page.Keywords, " ")}
}

// quoteMark adds the sentence that holds most of the keywords.
func quoteMark(b *book, page export.Page) mark {
	m := keywordsMark(b, page)
	quote := clip(bestSentence(b.scrubbed()[page.FirstTurn:page.End()], termSet(m.words)), quoteRunes)
	return mark{append(slices.Clone(m.fields), `"`+quote+`"`), m.words + " " + quote}
}

// structuredMark calls the best keyword the topic and the others entities.
func structuredMark(b *book, page export.Page) mark {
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
			if n := shared(wanted, termSet(sentence)); n > most {
				best, most = sentence, n
			}
		}
	}
	return best
}

// shared counts the wanted terms that a sorted set holds.
func shared(wanted, set []string) (n int) {
	for _, term := range wanted {
		if _, found := slices.BinarySearch(set, term); found {
			n++
		}
	}
	return n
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

// shelf is a book's bookmarks in one format. Its slices are indexed by page number less one.
type shelf struct {
	*book
	marks  []mark
	tokens []int
	// holders lists the pages whose bookmark has a term.
	holders map[string][]int
}

func newShelf(b *book, render format) *shelf {
	s := &shelf{book: b, holders: map[string][]int{}}
	for _, page := range b.pages {
		m := render(b, page)
		s.marks, s.tokens = append(s.marks, m), append(s.tokens, text.CountTokens(m.line(page.Number)))
		for _, term := range termSet(m.words) {
			s.holders[term] = append(s.holders[term], page.Number)
		}
	}
	return s
}

// names reports whether the bookmark of one of the pages holds every term of a phrase.
func (s *shelf) names(pages []int, phrase string) bool {
	wanted := termSet(phrase)
	return len(wanted) > 0 && slices.ContainsFunc(pages, func(page int) bool {
		return shared(wanted, termSet(s.marks[page-1].words)) == len(wanted)
	})
}
