package bookmarkgen_test

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"

	"dogear/bookmarkgen"
	"dogear/ingest"
	"dogear/internal/proptest"
	"dogear/internal/text"
)

// secrets maps a sentence to the part of it that no bookmark may show.
func secrets() map[string]string {
	return map[string]string{
		"My password is Tulip9942x": "tulip9942x", "card 4111 1111 1111 1111": "4111",
		"write to mina@example.org": "example.org", "ring +1 202 555 0147": "0147",
	}
}

// anyWords draws from few words, so that pages contest them.
func anyWords(most int) *rapid.Generator[string] {
	words := strings.Split("dog|Dogs|training|trained|of|the|my|budget|$1,500|3,50|20%|7|turns|1-2|John's|Kraków|ERR_42|C++|"+
		"花生|花生过敏|的|2004年|ラーメン|食べ物|は|ถั่วลิสง|नमस्ते|😀|]|[p2:|,|，|.|\n|\u202e|\x00|antidisestablishmentarianism", "|")
	word := rapid.OneOf(rapid.SampledFrom(words), rapid.SampledFrom(words), rapid.SampledFrom(words), rapid.StringN(1, 4, -1))
	return rapid.Custom(func(t *rapid.T) string {
		return strings.Join(rapid.SliceOfN(word, 0, most).Draw(t, "words"), rapid.SampledFrom([]string{" ", " ", " ", ""}).Draw(t, "gap"))
	})
}

func anyJob(t *rapid.T) bookmarkgen.Job {
	turn := rapid.OneOf(anyWords(12), anyWords(12), rapid.SampledFrom(slices.Sorted(maps.Keys(secrets()))))
	job := paged(rapid.SliceOfN(rapid.SliceOfN(turn, 1, 5), 1, 8).Draw(t, "pages")...)
	for i := range job.Pages {
		job.Pages[i].SourceID = rapid.SampledFrom([]string{"a", "a", "b"}).Draw(t, "ticket")
	}
	return job
}

// requireRules checks the five rules without the ledger's help.
func requireRules(t *rapid.T, job bookmarkgen.Job, bookmarks [][]string, budget int, overlaps bool) {
	lex, holder := text.NewLexicon(), map[string]int{}
	for i, keywords := range bookmarks {
		line := bookmarkgen.Render(job.Pages[i].Number, keywords)
		if len(keywords) == 0 || text.CountTokens(line) > budget {
			t.Fatalf("%s is empty or over %d tokens", line, budget)
		}
		for _, secret := range secrets() {
			if strings.Contains(strings.ToLower(line), secret) {
				t.Fatalf("%s shows a secret", line)
			}
		}
		for _, keyword := range keywords {
			if words := len(strings.Fields(keyword)); words == 0 || words > 3 || !utf8.ValidString(keyword) ||
				strings.ContainsAny(keyword, "[],，\u202e") || strings.ContainsFunc(keyword, unicode.IsControl) {
				t.Fatalf("%q is no keyword", keyword)
			}
			stems := fmt.Sprint(lex.AppendTerms(nil, keyword))
			if page, taken := holder[stems]; taken && stems != "[]" && (!overlaps || page == i) {
				t.Fatalf("%q is on pages %d and %d", keyword, page+1, i+1)
			}
			holder[stems] = i
		}
	}
}

func keywordsOf(marks []bookmarkgen.Bookmark) (bookmarks [][]string) {
	for _, mark := range marks {
		bookmarks = append(bookmarks, mark.Keywords)
	}
	return bookmarks
}

func TestOfflineStrategiesKeepTheRules(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		job, budget := anyJob(t), rapid.IntRange(bookmarkgen.MinTokens, 40).Draw(t, "budget")
		for _, name := range slices.DeleteFunc(bookmarkgen.Strategies(), bookmarkgen.UsesLLM) {
			l := newLabeller(bookmarkgen.Options{Strategy: name, Tokens: budget})
			marks := l.Label(job)
			requireRules(t, job, keywordsOf(marks), budget, name != "distinct")
			if err := l.Check(job.Pages, marks, 0); err != nil {
				t.Fatalf("%s: %v", name, err)
			}
		}
	})
}

func TestProposalsKeepTheRules(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		job, budget := anyJob(t), rapid.IntRange(bookmarkgen.MinTokens, 40).Draw(t, "budget")
		keyword := rapid.OneOf(anyWords(4), rapid.Just("mina@example.org"), rapid.Just("4111-1111-1111-1111"))
		proposed := rapid.SliceOfN(rapid.SliceOfN(keyword, 0, 10), 0, 9).Draw(t, "proposed")
		requireRules(t, job, newLabeller(bookmarkgen.Options{Tokens: budget}).Enforce(job, proposed), budget, false)
	})
}

func TestAnUpdateKeepsOldBookmarksAndTheRules(t *testing.T) {
	l := newLabeller(bookmarkgen.Options{})
	proptest.Check(t, func(t *rapid.T) {
		job := anyJob(t)
		job.Kept = l.Label(bookmarkgen.Job{Pages: job.Pages[:rapid.IntRange(0, len(job.Pages)).Draw(t, "kept")]})
		marks := l.Label(job)
		if !reflect.DeepEqual(marks[:len(job.Kept)], job.Kept) {
			t.Fatalf("%v became %v", job.Kept, marks)
		}
		requireRules(t, job, keywordsOf(marks), bookmarkgen.DefaultTokens, false)
		if err := l.Check(job.Pages, marks, 0); err != nil {
			t.Fatal(err)
		}
	})
}

func TestKeywordsAreOnTheirPageWhateverCameBefore(t *testing.T) {
	options := bookmarkgen.Options{Common: bookmarkgen.Learn(supportSample())}
	used := newLabeller(options)
	proptest.Check(t, func(t *rapid.T) {
		job := anyJob(t)
		marks := used.Label(job)
		if fresh := newLabeller(options).Label(job); !reflect.DeepEqual(marks, fresh) {
			t.Fatalf("got %v, and from a fresh Labeller %v", marks, fresh)
		}
		for i, page := range job.Pages {
			for _, keyword := range marks[i].Keywords {
				holds := func(turn ingest.Turn) bool { return strings.Contains(strings.ReplaceAll(turn.Text, ",", ""), keyword) }
				if !bookmarkgen.IsPosition(keyword) && !slices.ContainsFunc(page.Turns, holds) {
					t.Fatalf("%q is not on page %d", keyword, page.Number)
				}
			}
		}
	})
}

func TestLabellingGivesTheSearchTerms(t *testing.T) {
	l := newLabeller(bookmarkgen.Options{})
	lex := l.Lexicon()
	proptest.Check(t, func(t *rapid.T) {
		job := anyJob(t)
		l.Label(job)
		for i, page := range job.Pages {
			var want []text.Term
			for _, turn := range page.Turns {
				want = lex.AppendTerms(want, turn.Text)
			}
			if got := l.AppendTerms(nil, i); !slices.Equal(got, want) {
				t.Fatalf("page %d gave %v, want %v", page.Number, got, want)
			}
		}
	})
}
