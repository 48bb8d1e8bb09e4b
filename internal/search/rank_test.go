package search

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"pgregory.net/rapid"

	"dogear/export"
	"dogear/ingest"
	"dogear/internal/proptest"
)

// spokenPages makes a page of each text. A line of it is a turn: "speaker: words", or
// "date speaker: words".
func spokenPages(texts ...string) []export.Page {
	pages := make([]export.Page, len(texts))
	for i, lines := range texts {
		pages[i].Number = i + 1
		for line := range strings.SplitSeq(lines, "\n") {
			var turn ingest.Turn
			first, rest, _ := strings.Cut(line, " ")
			if day, err := time.Parse(time.DateOnly, first); err == nil {
				turn.Time, line = ingest.TimeOf(day), rest
			}
			turn.Speaker, turn.Text, _ = strings.Cut(line, ": ")
			pages[i].Turns = append(pages[i].Turns, turn)
		}
	}
	return pages
}

func hitPages(hits []Hit) []int {
	var numbers []int
	for _, hit := range hits {
		numbers = append(numbers, hit.Number)
	}
	return numbers
}

func TestRank(t *testing.T) {
	aside := strings.Repeat("a: weather\n", 5)
	for _, c := range []struct {
		name, query string
		pages       []string
		want        []int
	}{
		{"only pages that match", "Refunds?", []string{"a: hello", "a: it was refunded"}, []int{2}},
		{"nothing but function words", "what was it", []string{"a: what was it"}, nil},
		{"words close together", "red tent", []string{"a: red\n" + aside + "a: tent", aside + "a: red\na: tent"}, []int{2, 1}},
		{"the speaker who is named", "Ana's dog", []string{"Ben: my dog", "Ana: my dog"}, []int{2, 1}},
		{"a name is no topic", "Ana's dog", []string{"Ben: Ana, Ana!", "Ana: my dog"}, []int{2, 1}},
		{"a month", "hike in June 2024", []string{"2024-03-09 a: a hike", "2024-06-09 a: a hike"}, []int{2, 1}},
		{"a day, told afterwards", "hike on 2024-06-20", []string{"2024-06-09 a: a hike", "2024-06-22 a: a hike"}, []int{2, 1}},
		{"a date alone", "2024年6月", []string{"2024-03-09 a: one", "2024-06-09 a: two"}, []int{2}},
		{"May is not always a month", "May I hike", []string{"2024-03-09 a: a hike", "2024-05-09 a: a hike"}, []int{1, 2}},
		{"a related form, after the exact one", "allergic", []string{"a: nut allergy", "a: allergic kid", "a: all"}, []int{2, 1}},
		{"an irregular verb", "buy", []string{"a: I sold it", "a: I bought it"}, []int{2}},
		{"codes have no kin", "44170", []string{"a: order 4417", "a: order 44170"}, []int{2}},
		{"one Chinese character", "猫", []string{"a: 我的狗很大", "a: 我的猫很小"}, []int{2}},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := hitPages(NewRanker(spokenPages(c.pages...)).Rank(c.query, 10)); !slices.Equal(got, c.want) {
				t.Errorf("got pages %v, want %v", got, c.want)
			}
		})
	}
}

func TestOnlyTheBaselineIgnoresKeywords(t *testing.T) {
	pages := spokenPages("a: hello", "a: no nuts for me")
	pages[1].Keywords = []string{"diet"}
	ranker := NewRanker(pages)
	if got := hitPages(ranker.Rank("diet", 3)); !slices.Equal(got, []int{2}) {
		t.Errorf("Rank gave %v, want page 2", got)
	}
	if got := ranker.BM25("diet", 3); len(got) != 0 {
		t.Errorf("BM25 gave %v, want nothing", hitPages(got))
	}
}

func TestMentions(t *testing.T) {
	ranker := NewRanker(spokenPages(
		"a: order 4417 is new", "a: order 4417 is delayed", "a: another order", "a: a third order",
		"a: one more order", "a: 4417 was refunded", "a: the blue tent"))
	keywords := []string{"order 4417", "blue tent"}
	want := []Mention{{6, []string{"order 4417"}}, {7, []string{"blue tent"}}}
	if got := ranker.Mentions(keywords, 2, 5); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if got := ranker.Mentions([]string{"order"}, 1, 2); len(got) != 2 || got[0].Page != 4 || got[1].Page != 5 {
		t.Errorf("got %v, want the latest two, pages 4 and 5", got)
	}
}

func TestSnippetShowsTheMatchOnOneShortLine(t *testing.T) {
	filler := rapid.StringOfN(rapid.RuneFrom([]rune("xyé猫 \n")), 0, 400, -1)
	proptest.Check(t, func(t *rapid.T) {
		page := spokenPages("a: a refund", "a: unused")[0]
		page.Turns = append(page.Turns, ingest.Turn{Text: filler.Draw(t, "before") + " kettle refund " + filler.Draw(t, "after")})
		got := Snippet(page, "kettle refunds")
		if !strings.Contains(got, "kettle refund") || strings.Contains(got, "\n") || !utf8.ValidString(got) || len(got) > snippetBytes+len("……") {
			t.Fatalf("got %q", got)
		}
	})
}

func TestBorrowedWordsCountForLittle(t *testing.T) {
	const macro = "a: Use the code WELCOME1234 on your next kettle."
	pages := spokenPages("a: my kettle came with a dent", macro, macro+"\na: Hold the reset button for ten seconds.", "a: Thanks.")
	pages[3].Turns[0].Text += "\n\nOn Mon, 2 Mar 2026, Ann <ann@example.com> wrote:\n> kettle dent, kettle dent"
	ranker := NewRanker(pages)
	if got := hitPages(ranker.Rank("kettle dent", 10)); len(got) != 4 || got[0] != 1 {
		t.Errorf("the pages rank %v", got)
	}
	if got := ranker.Mentions([]string{"kettle", "WELCOME1234", "reset button"}, 1, 6); !reflect.DeepEqual(got, []Mention{{3, []string{"reset button"}}}) {
		t.Errorf("the later pages are %v", got)
	}
}
