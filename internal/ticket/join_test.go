package ticket

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"dogear/export"
	"dogear/ingest"
)

// turnsOf reads words like "text", "text@second" and "text@second#id".
func turnsOf(words string) (turns []ingest.Turn) {
	for word := range strings.FieldsSeq(words) {
		word, id, _ := strings.Cut(word, "#")
		text, clock, _ := strings.Cut(word, "@")
		seconds, _ := strconv.Atoi(clock)
		turns = append(turns, ingest.Turn{Text: text, Time: ingest.Time(seconds) * second, ID: id})
	}
	return turns
}

func spell(turns []ingest.Turn) string {
	var texts []string
	for _, turn := range turns {
		texts = append(texts, turn.Text)
	}
	return strings.Join(texts, " ")
}

// A desk holds the tickets that have the id 7.
type desk struct {
	Rules
	held      map[string]export.Ticket
	conflicts int
}

// records reads a file: "KIND OWNER TURN...". The kind is whole, edit, or else names a file of rows.
// The owner is - if none is given, and a turn that begins with ! is a note.
func (d *desk) records(file string) (records []Record) {
	f := strings.SplitN(strings.TrimSpace(file), " ", 3)
	whole := f[0] == "whole" || f[0] == "edit"
	for i, turn := range turnsOf(f[2]) {
		if i == 0 || !whole {
			r := d.FromLog(ingest.Record{ID: "7", Owner: strings.Split(strings.Trim(f[1], "-"), "/"), Row: !whole, Place: ingest.Place{File: f[0], Line: int64(i + 1)}})
			r.Replace, r.State.Rows = strings.HasPrefix(f[0], "edit"), strings.HasPrefix(f[0], "shard")
			records = append(records, r)
			whole = whole || r.State.Rows
		}
		r, private := &records[len(records)-1], false
		if turn.Text, private = strings.CutPrefix(turn.Text, "!"); private {
			r.Notes = append(r.Notes, turn)
		} else {
			r.Turns = append(r.Turns, turn)
		}
	}
	return records
}

// run takes "forget CUSTOMER", "expire SECOND", or files with commas between them.
func (d *desk) run(step string) {
	var records []Record
	switch verb, rest, _ := strings.Cut(strings.TrimSpace(step), " "); verb {
	case "forget":
		d.Gone.ForgetHistory(rest, 50*second)
	case "expire":
		d.Gone.Expire(turnsOf("@" + rest)[0].Time)
	default:
		for file := range strings.SplitSeq(step, ",") {
			records = append(records, d.records(file)...)
		}
	}
	for i := range records {
		records[i].Order = int64(i)
	}
	held := slices.SortedFunc(maps.Values(d.held), func(a, b export.Ticket) int { return strings.Compare(a.Home, b.Home) })
	outcome := d.Join("7", held, records)
	d.Gone.Add(outcome.Gone)
	d.conflicts = len(outcome.Conflicts)
	for _, change := range outcome.Changes {
		if d.held[change.Home] = change.Ticket; len(change.Turns) == 0 {
			delete(d.held, change.Home)
		}
	}
}

func (d *desk) String() string {
	var tickets []string
	for _, home := range slices.Sorted(maps.Keys(d.held)) {
		tickets = append(tickets, fmt.Sprint(home, ": ", spell(d.held[home].Turns)))
	}
	return strings.Join(tickets, "; ") + strings.Repeat("; conflict", d.conflicts)
}

func TestJoin(t *testing.T) {
	for _, c := range []struct{ name, runs, want string }{
		{"the longest version wins", "whole x a, whole x a b c, whole x a b", "x: a b c"},
		{"a contradiction stays out", "whole x a b; whole x a c d", "x: a b; conflict"},
		{"other times contradict", "whole x a@1; whole x a@9 b@10", "x: a; conflict"},
		{"an edit", "whole x a b; edit x c", "x: c"},
		{"rows by time, then by input", "mon x c@2 d@2 e, tue x a@1", "x: a c d e"},
		{"a late row is appended", "mon x b@2; tue x a@1", "x: b a"},
		{"repeats count within a file", "mon x a@1 a@1, tue x a@1 a@1 a@1 b@2", "x: a a a b"},
		{"rows are known by id", "mon x a#1 a#2; tue x a@7#2 b#3", "x: a a b"},
		{"one id with two texts", "mon x a#1; tue x c#1 b#2", "x: a b; conflict"},
		{"an edited row", "mon x a#1 b#2; edits x c#1", "x: c b"},
		{"an export begins to give ids", "mon x a@1 b@2; tue x a@1#1 a@1#2 b@2#3", "x: a b a"},
		{"bare rows from the start", "mon x a b; tue x a b c", "x: a b c"},
		{"bare rows of another day", "mon x a ok; tue x ok; wed x ok", "x: a ok ok ok"},
		{"bare rows of a growing file", "mon x a; tue x b; tue x b c", "x: a b c"},
		{"rows after a whole record", "mon x b@2 c@3, whole x a@1 b@2", "x: a b c"},
		{"rows with ids and times after an export without", "whole x a b; mon x a@1#1 b@2#2 c@3#3; whole x a b", "x: a b c"},
		{"the same in one run", "whole x a b, mon x a@1#1 b@2#2 c@3#3", "x: a b c"},
		{"those rows day by day", "whole x a b c; mon x a#1; tue x b#2; wed x c#3 d#4; thu x c#5", "x: a b c d c"},
		{"those rows from the middle on", "whole x a b c; tue x b@2 c@3 d@4; mon x a@1", "x: a b c d"},
		{"rows with ids after an export with times", "whole x a@1 b@2; mon x a#1 b#2 c#3", "x: a b c"},
		{"a word that is said again", "whole x a ok b; mon x ok@9#9", "x: a ok b ok"},
		{"a row without a time, and its text later", "mon x a@1 ok b@3; tue x ok@9", "x: a ok b ok"},
		{"bare rows after an export with times", "whole x a@1 b@2; mon x a b c", "x: a b c"},
		{"traces, the newest first", "mon x b@9#2 c@9#3 a@9#1, mon x a@5#1 b@5#2, mon x a@1#1", "x: a b c"},
		{"rows that began late, then an export without ids", "tue x b@2#2; whole x a@1 b@2 c@3", "x: b a c"},
		{"and one that has another text", "tue x b@2#2 c@3#3; whole x a@1 d@2 c@3", "x: b c; conflict"},
		{"shards that began at different times", "shard1 y c d, shard2 y a b c d, shard3 y b c d", "y: a b c d"},

		{"a guest", "mon - a@1", "ticket:7: a"},
		{"a guest signs in", "mon - a@1; tue x b@2; mon - a@1", "x: a b"},
		{"an old log does not undo a move", "mon x a@1; tue y b@2; mon x a@1", "y: a b"},
		{"a move back", "mon x a@1; tue y b@2; wed x c@3; tue y b@2", "x: a b c"},
		{"a tie goes to the later", "whole x a@1, whole y a@1", "y: a"},
		{"two customers with one number", "whole x a; whole y b", "x: a; y: b"},
		{"moved and edited", "whole x a@1; whole y b@1", "x: a; conflict"},
		{"moved and edited, with --replace", "whole x a@1 b@2; edit y c@1; whole x a@1 b@2", "y: c; conflict"},
		{"moved and edited, known by a message id", "whole x a#901; edit y b#901", "y: b"},
		{"--replace spares another customer's number", "whole x a@1#1; edit y b@2#1; edit z c#1", "x: a; y: b; z: c"},
		{"and one that is known to be shared", "whole x a#901, whole y b#902; edit z c#901", "x: a; y: b; z: c"},
		{"two customers in one second and one file", "whole x a@1; whole y b@1, whole x a@1", "x: a; y: b"},
		{"and a row that names neither", "whole x a, whole y b; tue - c", "x: a; y: b; conflict"},
		{"two brands with one greeting", "whole p/x hi, whole q/y hi card", "p/x: hi; q/y: hi card"},
		{"a ticket changes its brand", "whole p/x a@1; whole q/x a@1 b@2", "q/x: a b"},
		{"a reply names only its brand", "mon p/x a@1, mon q/y b@1; tue p/ c@2", "p/x: a c; q/y: b"},

		{"made private", "mon x a@1#1 b@2#2; tue x !b@2#2; mon x a@1#1 b@2#2", "x: a"},
		{"made private by its id alone", "mon x a@1#1 b@2#2; tue - !#2; mon x b@2#2", "x: a"},
		{"edited and made private", "mon x a#1 b#2; tue x !c#2; mon x a#1 b#2", "x: a"},
		{"private, then logs without ids", "mon x a@1#1 !b@2#2; tue x b@2", "x: a"},
		{"private, then logs without times", "mon x a@1#1 !b@2#2; tue x b#2; whole x a b", "x: a"},
		{"private, then logs with both", "whole x a !b; whole x a@1#1 b@2#2", "x: a"},
		{"a note's words said later", "mon x a@1#1 !b@2#2; tue x b@3#3; wed x b@4", "x: a b b"},
		{"a note in another brand", "mon p/x a@1#1 b@2#2, mon q/y c@1#1 d@2#2; tue p/x !b@2#2; mon q/y d@2#2", "p/x: a; q/y: c d"},
		{"another customer's note", "whole x a#1 b#2, whole y c#1; whole y c#1 !d#2", "x: a b; y: c"},

		{"a forgotten customer returns", "mon x a@1; forget x; whole x a@1 b@60", "x: b"},
		{"forgotten, under a merged account", "mon x a@1; forget x; whole y a@1", ""},
		{"the same with a shared number", "whole x a@1, whole y b@2; forget x; whole z a@1", "y: b"},
		{"the same without times", "whole x hi a, whole y hi b; forget x; whole z hi a c, whole w hi d", "w: hi d; y: hi b"},
		{"the same with a number that everyone has", "whole s a, whole t b, whole u c, whole v d, whole w e, whole x f; forget x; whole z f", "s: a; t: b; u: c; v: d; w: e"},
		{"the same before it is stored", "forget x; whole x a, whole y b; whole z a", "y: b"},
		{"skipped as expired, then reopened", "expire 5; mon x a@1; tue x b@9; mon x a@1", "x: b"},
		{"the former owner is forgotten", "mon x a@1; tue y b@2; forget x; mon x a@1", "y: a b"},
		{"expired and reopened", "mon x a@1; expire 5; whole x a@1 b@9", "x: b"},
		{"a ticket expires by its last turn", "mon x a@1 b@5; expire 5", "x: a b"},
	} {
		t.Run(c.name, func(t *testing.T) {
			d := desk{Rules: Rules{GroupFields: 1 + min(strings.Count(c.runs, "/"), 1)}, held: map[string]export.Ticket{}}
			runs := strings.Split(c.runs, ";")
			for _, run := range runs {
				d.run(run)
			}
			if got := d.String(); got != c.want {
				t.Fatalf("got %q, want %q", got, c.want)
			}
			if d.run(runs[len(runs)-1]); d.String() != c.want {
				t.Errorf("the last run again gives %q", &d)
			}
		})
	}
}
