package llmlabel

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"dogear/bookmarkgen"
	"dogear/ingest"
	"dogear/internal/text"
	"dogear/segment"
)

func TestParseAnswer(t *testing.T) {
	for reply, want := range map[string]string{
		`{"P1": ["a b", 1984, null], "page 2": "c, d", "3": [], "notes": ["e"]}`: "map[1:[a b 1984] 2:[c d] 3:[]]",
		`{"p1": ["draft"]} No, better: {"p1": ["final"]}`:                        "map[1:[final]]",
		`{"p1": ["a"], "p2": ["b", "unfinis`:                                     "map[1:[a]]",
		`{"p1": ["a"], "p2": ["b"],}`:                                            "map[1:[a] 2:[b]]",
		`{"p1": ["a",], "p2": ["b"]}`:                                            "map[1:[a] 2:[b]]",
		`[{"p1": ["a"]}, {"p2": ["b"]}]`:                                         "map[1:[a] 2:[b]]",
		"{\"p1\": [\"a\"]}\n{\"p2\": [\"b\"]}":                                   "map[1:[a] 2:[b]]",
		`{"p1": ["[email]", "new [card]", "$1,500 refund", "a {brace}"]}`:        "map[1:[new $1,500 refund a {brace}]]",
		`{"p0": ["a"], "p-1": ["b"], "p1": {"x": 1}}`:                            "map[-1:[b] 0:[a]]",
		strings.Repeat("{", 1<<20):                                               "map[]",
	} {
		if got := fmt.Sprint(parseAnswer(reply)); got != want {
			t.Errorf("%.80s gives %s, want %s", reply, got, want)
		}
	}
}

func TestPromptCutIsToldFromAnotherTokenizer(t *testing.T) {
	for _, test := range []struct {
		name                    string
		longestRead, sent, read int
		cut                     bool
	}{
		{"no count", 0, 9000, 0, false},
		{"a placeholder", 0, 9000, 100, false},
		{"a thriftier tokenizer", 0, 9000, 7000, false},
		{"a wasteful tokenizer", 0, 9000, 30000, false},
		{"far fewer", 0, 9000, 3000, true},
		{"a few less, at a context size", 0, 4600, 4096, true},
		{"cut to half the context", 4000, 9000, 2050, true},
		{"a power of two by chance", 20000, 4600, 4096, false},
		{"a cached prefix left out", 20000, 2000, 600, false},
	} {
		learnt := lessons{longestRead: test.longestRead}
		if got := learnt.promptWasCut(test.sent, test.read); got != test.cut {
			t.Errorf("%s: cut is %v", test.name, got)
		}
	}
}

func TestExcerptFitsItsBudget(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"Hello. ", "the kiln cracked", " ", "\n## p2\n", "窑炉裂了。", "ราคา", "🙂", "ERR_42/", strings.Repeat("x9", 150), "? "})
	turn := rapid.Custom(func(t *rapid.T) ingest.Turn {
		return ingest.Turn{Speaker: pieces.Draw(t, "speaker"), Text: strings.Join(rapid.SliceOfN(pieces, 0, 40).Draw(t, "text"), "")}
	})
	for seed := range 200 {
		page, budget := segment.Page{Turns: rapid.SliceOfN(turn, 1, 6).Example(seed)}, 32+seed
		excerpt := newTranscript([]segment.Page{page}).excerpt(0, budget)
		if tokens := text.CountTokens(excerpt); tokens > budget || !utf8.ValidString(excerpt) || strings.Contains("\n"+excerpt, "\n#") {
			t.Fatalf("seed %d: %d tokens for a budget of %d: %q", seed, tokens, budget, excerpt)
		}
	}
}

func TestShorten(t *testing.T) {
	for keyword, want := range map[string]string{
		"trip to Grand Canyon":      "trip Grand Canyon",
		"refund was not received":   "refund not received",
		"Lord of War":               "Lord of War",
		"red kiln door handle gone": "red kiln door handle gone",
	} {
		if got := shorten(text.NewLexicon(), keyword); got != want {
			t.Errorf("%q gives %q", keyword, got)
		}
	}
}

func TestStepsOfOneConversationShareALabeller(t *testing.T) {
	g, err := New(bookmarkgen.Options{Strategy: "hybrid", Tokens: bookmarkgen.DefaultTokens}, Options{})
	if err != nil {
		t.Fatal(err)
	}
	used := map[*bookmarkgen.Labeller]bool{}
	for range 4 {
		g.withLabeller(func(l *bookmarkgen.Labeller) { used[l] = true })
	}
	if len(used) != 1 {
		t.Errorf("%d labellers hold its buffers", len(used))
	}
}
