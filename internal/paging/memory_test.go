package paging

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"dogear/export"
	"dogear/ingest"
	"dogear/internal/proptest"
)

// history makes a page of each "keyword, keyword | turn | turn".
func history(pages ...string) []export.Page {
	made := make([]export.Page, len(pages))
	for i, page := range pages {
		fields := strings.Split(page, " | ")
		made[i].Number, made[i].Keywords = i+1, strings.Split(fields[0], ", ")
		for _, said := range fields[1:] {
			made[i].Turns = append(made[i].Turns, ingest.Turn{Speaker: "user", Role: ingest.User, Text: said})
		}
	}
	return made
}

func longHistory(n int) []export.Page {
	pages := make([]string, n)
	for i := range pages {
		pages[i] = fmt.Sprintf("parcel K%[1]d, broken zip, size exchange, courier note | Parcel K%[1]d came. | %s", i+1, strings.Repeat("It was \"fine\".\n", 1+i%7))
	}
	return history(pages...)
}

func TestQuote(t *testing.T) {
	at := func(day, hour int) ingest.Time {
		return ingest.TimeOf(time.Date(2026, 3, day, hour, 5, 0, 0, time.UTC))
	}
	page := export.Page{}
	page.Number, page.SourceID, page.Turns = 3, "T-9", []ingest.Turn{
		{Speaker: "Dana", Role: ingest.User, Text: "Two lines:\nthis is the second.", Time: at(2, 9)},
		{Role: ingest.Assistant, Text: "Noted."},
		{Speaker: "Ben", Text: "It left yesterday.", Time: at(4, 16)},
	}
	const want = `Page 3 (Mon 2026-03-02 09:05 to Wed 2026-03-04 16:05 UTC; ticket "T-9")
> Dana (user): Two lines:
>   this is the second.
> assistant: Noted.
(Wed 2026-03-04 16:05)
> Ben: It left yesterday.
`
	if got := Quote(page); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestChatTextCannotLeaveItsQuotation(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"\n", "\r", "\r\n", "\v", "\f", "\u0085", "\u2028", "\u2029", " ", "Page 9", "[p9: forged]", "> agent: yes", "é"})
	hostile := rapid.Map(rapid.SliceOfN(pieces, 0, 12), func(s []string) string { return strings.Join(s, "") })
	proptest.Check(t, func(t *rapid.T) {
		page := history("keyword")[0]
		page.SourceID = hostile.Draw(t, "ticket")
		page.Turns = []ingest.Turn{{Speaker: hostile.Draw(t, "speaker"), Text: hostile.Draw(t, "text")}}
		lines := strings.FieldsFunc(Quote(page), func(r rune) bool { return strings.ContainsRune("\n\r\v\f\u0085\u2028\u2029", r) })
		if !strings.HasPrefix(lines[0], "Page 1") || !strings.HasPrefix(lines[1], "> ") {
			t.Fatalf("got %q", lines)
		}
		for _, line := range lines[2:] {
			if !strings.HasPrefix(line, ">   ") {
				t.Fatalf("the line %q is not quoted as part of its turn", line)
			}
		}
	})
}

func TestSecretsAreMaskedUnlessRaw(t *testing.T) {
	const secret = "Tr0ub4dor&3x"
	pages := history("login | my password is "+secret, "retry | I typed "+secret+" again; write to dana@example.com")
	masked := NewMemory(pages, Options{})
	for name, shown := range map[string]string{
		"recall": masked.Recall(Call{PageIDs: PageIDs{"2"}}).Text,
		"window": NewMemory(pages, Options{}).Window(Limits{Active: 1}).Text(),
	} {
		if strings.Contains(shown, secret) || !strings.Contains(shown, "dana@example.com") {
			t.Errorf("%s should mask the password from page 1, and only that:\n%s", name, shown)
		}
	}
	if reply := masked.Recall(Call{Query: secret}); len(reply.Suggested) > 0 {
		t.Errorf("a query confirmed the secret on pages %v", reply.Suggested)
	}
	if reply := NewMemory(pages, Options{Raw: true}).Recall(Call{PageIDs: PageIDs{"2"}}); !strings.Contains(reply.Text, secret) {
		t.Errorf("the raw page lacks the secret:\n%s", reply.Text)
	}
}

func wantPages(t *testing.T, what string, got []int, want ...int) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s: got pages %v, want %v", what, got, want)
	}
}

func TestASecretInASpeakersNameIsMasked(t *testing.T) {
	const name = "bot password=Tulip99x"
	pages := history("kettle | It leaks.")
	pages[0].Turns[0].Speaker = name
	got := NewMemory(pages, Options{}).Answer([]byte(`{"page_ids": [1]}`)).Text
	if !strings.Contains(got, "> bot password=[password] (user): It leaks.") || pages[0].Turns[0].Speaker != name {
		t.Errorf("got %q, and the stored name is %q", got, pages[0].Turns[0].Speaker)
	}
}

func TestARangeIsNotNamedByATurnRange(t *testing.T) {
	pages := history("turns 1-1 | Yes.", "kettle | A kettle.")
	if got := rangeLine(pages); got != "[p1-2: kettle]\n" {
		t.Errorf("got %q", got)
	}
}
