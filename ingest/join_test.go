package ingest

import (
	"fmt"
	"strings"
	"testing"
)

// turnsOf reads words like "text", "text@time" and "text@time#id".
func turnsOf(words string) (turns []Turn) {
	for word := range strings.FieldsSeq(words) {
		word, id, _ := strings.Cut(word, "#")
		text, clock, _ := strings.Cut(word, "@")
		var seconds Time
		_, _ = fmt.Sscan(clock, &seconds)
		turns = append(turns, Turn{Text: text, Time: seconds * 1e6, ID: id})
	}
	return turns
}

func wholeRecord(ticket, words string) []Record {
	return []Record{{ID: "c", Ticket: ticket, Turns: turnsOf(words), Place: Place{File: words}}}
}

func rowsOfFile(file, words string) (records []Record) {
	for i, turn := range turnsOf(words) {
		records = append(records, Record{ID: "c", Row: true, Turns: []Turn{turn}, Place: Place{file, int64(i + 1)}})
	}
	return records
}

func spell(c Conversation) string {
	var words []string
	for ticket, turns := range c.Runs() {
		if ticket.ID != "" {
			words = append(words, ticket.ID+":")
		}
		for _, turn := range turns {
			words = append(words, turn.Text)
		}
	}
	return strings.Join(words, " ")
}

func TestJoin(t *testing.T) {
	type run [][]Record
	w, r := wholeRecord, rowsOfFile
	loner := w("c", "x")
	loner[0].Ungrouped = true
	for name, c := range map[string]struct {
		runs      []run
		replace   bool
		want      string
		conflicts int
	}{
		"the longest version wins":      {runs: []run{{w("", "a"), w("", "a b c"), w("", "a b")}}, want: "a b c"},
		"a contradiction stays out":     {runs: []run{{w("", "a b")}, {w("", "a x y")}}, want: "a b", conflicts: 1},
		"other times contradict":        {runs: []run{{w("", "a@1")}, {w("", "a@9 b@10")}}, want: "a", conflicts: 1},
		"replace":                       {runs: []run{{w("", "a b")}, {w("", "x")}}, replace: true, want: "x"},
		"tickets in time order":         {runs: []run{{w("t2", "c@5"), w("t1", "a@1 b@9")}}, want: "t1: a b t2: c"},
		"a reopened ticket is appended": {runs: []run{{w("t1", "a@1"), w("t2", "b@2")}, {w("t1", "a@1 c@3")}}, want: "t1: a t2: b t1: c"},
		"one ticket is replaced":        {runs: []run{{w("t1", "a"), w("t2", "b")}, {w("t1", "x y")}}, replace: true, want: "t1: x y t2: b"},
		"a loner joins no history":      {runs: []run{{loner}, {w("t1", "a")}}, want: "c: x", conflicts: 1},
		"rows by time, then by input":   {runs: []run{{r("1", "c@2 d@2 e"), r("2", "a@1")}}, want: "a c d e"},
		"a late row is appended":        {runs: []run{{r("1", "b@2")}, {r("2", "a@1")}}, want: "b a"},
		"repeats count within a file":   {runs: []run{{r("1", "a@1 a@1"), r("2", "a@1 a@1 a@1 b@2")}}, want: "a a a b"},
		"rows are known by id":          {runs: []run{{r("1", "a#1 a#2")}, {r("2", "a@7#2 b#3")}}, want: "a a b"},
		"one id with two texts":         {runs: []run{{r("1", "a#1")}, {r("2", "x#1 b#2")}}, want: "a b", conflicts: 1},
		"an edited row with replace":    {runs: []run{{r("1", "a#1 b#2")}, {r("2", "x#1")}}, replace: true, want: "x b"},
		"an export begins to give ids":  {runs: []run{{r("1", "a@1 b@2")}, {r("2", "a@1#1 a@1#2 b@2#3")}}, want: "a b a"},
		"bare rows from the start":      {runs: []run{{r("1", "a b")}, {r("2", "a b c")}}, want: "a b c"},
		"bare rows of another day":      {runs: []run{{r("1", "a ok")}, {r("2", "ok")}, {r("3", "ok")}}, want: "a ok ok ok"},
		"bare rows of a growing file":   {runs: []run{{r("1", "a")}, {r("2", "b")}, {r("2", "b c")}}, want: "a b c"},
		"rows after a whole record":     {runs: []run{{r("1", "b@2 c@3"), w("", "a@1 b@2")}}, want: "a b c"},
	} {
		t.Run(name, func(t *testing.T) {
			var joined Joined
			var records []Record
			for _, run := range c.runs {
				records = nil
				for _, file := range run {
					records = append(records, file...)
				}
				joined = Join(joined.Conversation, records, c.replace)
			}
			if got := spell(joined.Conversation); got != c.want || len(joined.Conflicts) != c.conflicts || joined.Replaced != c.replace {
				t.Errorf("got %q with %d conflicts, replaced %t; want %q with %d", got, len(joined.Conflicts), joined.Replaced, c.want, c.conflicts)
			}
			if again := Join(joined.Conversation, records, c.replace); spell(again.Conversation) != c.want || again.Replaced {
				t.Errorf("the last run again gives %q, replaced %t", spell(again.Conversation), again.Replaced)
			}
		})
	}
}
