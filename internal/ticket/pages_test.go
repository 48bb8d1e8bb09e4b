package ticket

import (
	"fmt"
	"strings"
	"testing"

	"dogear/export"
	"dogear/segment"
)

// TestRevise gives each run's tickets as "ID TURN...". A star marks a page whose bookmark the last run emptied.
func TestRevise(t *testing.T) {
	boundary, err := segment.Parse("fixed:2")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ name, runs, want string }{
		{"tickets in time order", "U c@5, T a@1 b@9", "1*[a b] 2*[c]"},
		{"the last page fills", "T a b c; T a b c d e", "1[a b] 2*[c d] 3*[e]"},
		{"a reopened ticket is appended", "T a@1, U b@2; T a@1 c@3", "1[a] 2[b] 3*[c]"},
		{"a removal leaves a gap", "T a@1, U b@2, V c@3; U", "1[a] 3[c]"},
		{"a number is not used again", "T a@1, U b@2; U; T a@1 c@3", "1[a] 3*[c]"},
		{"a turn leaves its page alone", "T a b c d; T a c d", "1*[a] 2[c d]"},
		{"an edited turn stays on its page", "T a#1 b#2 c#3; T x#1 b#2 c#3", "1*[x b] 2[c]"},
		{"other text gets other numbers", "T a b; T x y", "2*[x y]"},
		{"so does a page of mostly other text", "T a b; T x y z b", "2*[x y] 3*[z b]"},
	} {
		conversation, got := new(export.Conversation), ""
		for run := range strings.SplitSeq(c.runs, ";") {
			var changes []Change
			for ticket := range strings.SplitSeq(run, ",") {
				id, words, _ := strings.Cut(strings.TrimSpace(ticket), " ")
				changes = append(changes, Change{Ticket: export.Ticket{ID: id, Turns: turnsOf(words)}})
			}
			conversation, got = Rules{GroupFields: 1}.Revise(conversation, changes, boundary), ""
			for i, page := range conversation.Pages {
				mark := &conversation.Bookmarks[i]
				got += fmt.Sprintf(" %d%s[%s]", page.Number, strings.Repeat("*", 1-len(mark.Keywords)), spell(page.Turns))
				mark.Keywords = []string{"kettle"}
			}
		}
		if got != " "+c.want {
			t.Errorf("%s: got%s, want %s", c.name, got, c.want)
		}
	}
}
