package synth

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"dogear/ingest"
	"dogear/internal/compare/probe"
)

// checkFacts requires sound probes whose subject and answer are first said in their evidence turn.
func checkFacts(t *testing.T, corpus Corpus) {
	t.Helper()
	if set := (probe.Set{Probes: corpus.Probes}).Resolve(corpus.Conversations); len(set.Problems) > 0 {
		t.Fatal(set.Problems[0])
	}
	turns := map[probe.Text][]ingest.Turn{}
	for _, c := range corpus.Conversations {
		turns[probe.Text(c.ID)] = c.Turns
	}
	for _, p := range corpus.Probes {
		for at, turn := range turns[p.ConversationID] {
			said := strings.ToLower(turn.Text)
			subject, answer := strings.Contains(said, strings.ToLower(p.Subject)), strings.Contains(said, strings.ToLower(string(p.Answer)))
			if here := at == p.EvidenceTurns[0]; subject != here || answer != here || strings.Contains(said+p.Question, "{") {
				t.Fatalf("%+v, and turn %d is %q", p, at, turn.Text)
			}
		}
	}
}

func TestGeneratedSetsHaveThePapersShape(t *testing.T) {
	for shape, mostAsked := range map[Shape][2]int{Forward: {2, 2}, Revisiting: {8, 60}} {
		corpus := Generate(50, shape, 1)
		checkFacts(t, corpus)
		asked := map[probe.Text]map[probe.Text]int{}
		for _, c := range corpus.Conversations {
			asked[probe.Text(c.ID)] = map[probe.Text]int{}
		}
		most := 0
		for _, p := range corpus.Probes {
			asked[p.ConversationID][p.Category]++
			most = max(most, asked[p.ConversationID][p.Category])
		}
		for _, c := range corpus.Conversations {
			if facts := len(asked[probe.Text(c.ID)]); len(c.Turns) < 120 || len(c.Turns) > 200 || facts < 6 || facts > 8 {
				t.Errorf("%s has %d turns and %d facts", c.ID, len(c.Turns), facts)
			}
		}
		if most < mostAsked[0] || most > mostAsked[1] {
			t.Errorf("%s asks for one fact %d times", shape, most)
		}
	}
}

func chats() (conversations []ingest.Conversation) {
	for _, id := range strings.Fields("a b c d e f g h") {
		c := ingest.Conversation{ID: id}
		for i := range 100 {
			c.Turns = append(c.Turns, ingest.Turn{Role: ingest.User + ingest.Role(i%2), Text: "my budget for peanuts on monday"})
		}
		conversations = append(conversations, c)
	}
	return conversations
}

func TestBuriedFactsAreSaidOnceInLowerCaseMidPage(t *testing.T) {
	input := chats()
	corpus := Plant(input, Planting{Facts: 33, Buried: true, Seed: 1})
	checkFacts(t, corpus)
	if len(corpus.Probes) != 33 || !reflect.DeepEqual(input, chats()) {
		t.Fatalf("%d facts, or the input was changed", len(corpus.Probes))
	}
	for _, c := range corpus.Conversations {
		for at, turn := range c.Turns {
			if turn != input[0].Turns[at] && (at%20 < 5 || at%20 >= 15 || turn.Role != ingest.User || turn.Text != strings.ToLower(turn.Text)) {
				t.Errorf("turn %d is %+v", at, turn)
			}
		}
	}
}

func TestLongConversationIsCopiedForMoreFacts(t *testing.T) {
	long := ingest.Conversation{ID: "a", Turns: slices.Repeat(chats()[0].Turns, 4)}
	corpus := Plant([]ingest.Conversation{long, {ID: "a#2"}}, Planting{Facts: 100})
	checkFacts(t, corpus)
	if len(corpus.Conversations) != 2 || corpus.Conversations[1].ID != "a#3" || len(corpus.Probes) != 8+4 {
		t.Errorf("%d facts in %d copies", len(corpus.Probes), len(corpus.Conversations))
	}
}
