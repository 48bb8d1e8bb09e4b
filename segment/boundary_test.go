package segment

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"dogear/ingest"
	"dogear/internal/proptest"
)

const minute = ingest.Time(60e6)

// spoken makes one turn for each letter: u and a have roles, t is a tool, and others are plain speakers.
func spoken(speakers string) (turns []ingest.Turn) {
	roles := map[rune]ingest.Role{'u': ingest.User, 'a': ingest.Assistant, 't': ingest.Tool}
	for _, r := range speakers {
		turns = append(turns, ingest.Turn{Speaker: string(r), Role: roles[r], Text: "one two three"})
	}
	return turns
}

func at(times ...ingest.Time) (turns []ingest.Turn) {
	for _, t := range times {
		turns = append(turns, ingest.Turn{Text: "x", Time: t * minute})
	}
	return turns
}

func saying(text string, n int) []ingest.Turn { return slices.Repeat([]ingest.Turn{{Text: text}}, n) }

func TestPageLengths(t *testing.T) {
	for _, c := range []struct {
		spec  string
		turns []ingest.Turn
		want  []int
	}{
		{"fixed:3", spoken("uauauaua"), []int{3, 3, 2}},
		{"exchange:2", spoken("uauauaua"), []int{4, 4}},
		{"exchange:1", spoken("auuataau"), []int{7, 1}},
		{"exchange:2", spoken("XYYXYXYX"), []int{5, 3}},
		{"gap:30m", at(1, 31, 62, 0, 63, 0, 200), []int{2, 4, 1}},
		{"tokens:7", spoken("uauau"), []int{2, 2, 1}},
		{"tokens:2", spoken("ua"), []int{1, 1}},
		{"topic-shift:0.15", slices.Concat(saying("The kettle leaks.", 7), saying("Where's my parcel?", 6)), []int{7, 6}},
		{"topic-shift:0.15", slices.Concat(saying("水壶漏水了", 6), saying("包裹在哪里", 2)), []int{6, 2}},
	} {
		boundary, err := Parse(c.spec)
		if err != nil {
			t.Fatal(err)
		}
		var got []int
		for _, page := range boundary.Cut(ingest.Conversation{Turns: c.turns}) {
			got = append(got, len(page.Turns))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: pages of %v turns, want %v", c.spec, got, c.want)
		}
	}
}

func TestParse(t *testing.T) {
	for spec, want := range map[string]string{"fixed": "fixed:20", "fixed:020": "fixed:20", "gap:1800s": "gap:30m", "gap:60m": "gap:1h", "topic-shift:.50": "topic-shift:0.5"} {
		if got, err := Parse(spec); err != nil || got.String() != want {
			t.Errorf("Parse(%q) = %q, %v; want %q", spec, got, err, want)
		}
	}
	for _, spec := range []string{"", "fixed:0", "fixed:", "gap:30", "topic-shift:NaN", "topic-shift:2", "lines:4"} {
		if _, err := Parse(spec); err == nil || !strings.Contains(err.Error(), "page boundary") {
			t.Errorf("Parse(%q) gave %v", spec, err)
		}
	}
}

func anyConversation(t *rapid.T) (c ingest.Conversation) {
	turn := rapid.Custom(func(t *rapid.T) ingest.Turn {
		return ingest.Turn{
			Speaker: rapid.SampledFrom([]string{"x", "y", "z"}).Draw(t, "speaker"),
			Role:    ingest.Role(rapid.IntRange(0, 3).Draw(t, "role")),
			Text:    rapid.SampledFrom([]string{"the kettle leaks", "where is my parcel", "水壶漏水了", "?!"}).Draw(t, "text"),
			Time:    ingest.Time(rapid.IntRange(0, 90).Draw(t, "time")) * minute,
		}
	})
	tickets := rapid.SampledFrom([][]string{{""}, {"t1", "t2", "t1"}}).Draw(t, "tickets")
	for _, ticket := range tickets {
		c.Tickets = append(c.Tickets, ingest.Ticket{ID: ticket, FirstTurn: len(c.Turns)})
		c.Turns = append(c.Turns, rapid.SliceOfN(turn, 1, 40).Draw(t, "turns")...)
	}
	return c
}

func TestPagesHoldEveryTurnOnceAndSurviveGrowth(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		c := anyConversation(t)
		boundary, _ := Parse(rapid.SampledFrom([]string{"fixed:4", "exchange:2", "topic-shift:0.3", "gap:30m", "tokens:9"}).Draw(t, "boundary"))
		pages := boundary.Cut(c)
		var together ingest.Conversation
		for i, page := range pages {
			if page.Number != i+1 || page.FirstTurn != len(together.Turns) || len(page.Turns) == 0 {
				t.Fatalf("page %d is %+v", i+1, page)
			}
			if i == 0 || page.SourceID != pages[i-1].SourceID {
				together.Tickets = append(together.Tickets, ingest.Ticket{ID: page.SourceID, FirstTurn: page.FirstTurn})
			}
			together.Turns = append(together.Turns, page.Turns...)
		}
		if !reflect.DeepEqual(together, c) {
			t.Fatalf("the pages give %+v", together)
		}

		// So an update, which cuts on from the last page, ends as one run would.
		length := rapid.IntRange(1, len(c.Turns)).Draw(t, "length")
		if short, whole := boundary.Length(c.Turns[:length]), boundary.Length(c.Turns); short != min(whole, length) {
			t.Fatalf("the first page has %d of %d turns, and %d of all", short, length, whole)
		}
	})
}
