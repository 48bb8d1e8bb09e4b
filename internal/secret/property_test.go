package secret

import (
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
)

// checkSpans requires what callers rely on when they slice a turn.
func checkSpans(t *testing.T, turns []string) {
	d := Detector{Kinds: Secrets | Contacts}
	for _, turn := range turns {
		end := 0
		for _, span := range d.Find(nil, turn) {
			if span.Start < end || span.End <= span.Start || span.End > len(turn) {
				t.Fatalf("%q: span %v is out of place", turns, span)
			}
			if utf8.ValidString(turn) && !utf8.ValidString(turn[span.Start:span.End]) {
				t.Fatalf("%q: span %v cuts a character", turns, span)
			}
			end = span.End
		}
	}
}

func checkMaskingTwice(t *testing.T, turns []string) {
	once := maskAll(Secrets|Contacts, turns)
	if twice := maskAll(Secrets|Contacts, strings.Split(once, " ⏎ ")); twice != once {
		t.Errorf("\n text %s\n once %s\ntwice %s", strings.Join(turns, " ⏎ "), once, twice)
	}
}

// TestSplicedExamples joins runs of words from the examples at random, which puts cues, values and
// masks beside each other in ways that no example does.
func TestSplicedExamples(t *testing.T) {
	var words []string
	for _, e := range examples(t) {
		words = append(words, strings.Split(strings.Join(e.turns, " ⏎ ")+" ⏎", " ")...)
	}
	dice := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		var spliced []string
		for range 4 {
			from := dice.IntN(len(words) - 6)
			spliced = append(spliced, words[from:from+1+dice.IntN(6)]...)
		}
		turns := strings.Split(strings.Join(spliced, " "), " ⏎ ")
		checkSpans(t, turns)
		checkMaskingTwice(t, turns)
	}
}

func FuzzFind(f *testing.F) {
	for _, e := range examples(f) {
		f.Add(strings.Join(e.turns, "⏎"))
	}
	f.Fuzz(func(t *testing.T, conversation string) {
		turns := strings.Split(conversation, "⏎")
		checkSpans(t, turns)
		checkMaskingTwice(t, turns)
	})
}

func TestKindsAreApart(t *testing.T) {
	turns := []string{"PIN 4821, mina@example.org"}
	for kinds, want := range map[Kinds]string{0: turns[0], Secrets: "PIN [code], mina@example.org", Contacts: "PIN 4821, [email]"} {
		if got := maskAll(kinds, turns); got != want {
			t.Errorf("kinds %d: got %q, want %q", kinds, got, want)
		}
	}
}

func TestFindKeepsWhatDstHolds(t *testing.T) {
	d := Detector{Kinds: Secrets}
	got := d.Find([]Span{{5, 9, "old"}}, "PIN 4821")
	if want := []Span{{5, 9, "old"}, {4, 8, "code"}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestLongValuesAreMaskedWhole(t *testing.T) {
	value := strings.Repeat("aB3", 2000)
	for turn, want := range map[string]string{
		"Bearer " + value + " fails":  "Bearer [key] fails",
		`{"token": "` + value + `"}`:  `{"token": "[key]"}`,
		"password='" + value + "' ok": "password='[password]' ok",
		"sk-" + value:                 "[key]",
	} {
		if got := maskAll(Secrets, []string{turn}); got != want {
			t.Errorf("got %.80q, want %q", got, want)
		}
	}
}

func TestCleanTurnsAllocateNothing(t *testing.T) {
	d := Detector{Kinds: Secrets | Contacts}
	allocations := testing.AllocsPerRun(10, func() {
		d.Mask("My password is wrong, and order 5550918273 of 2024-05-01 cost 12.50 @ the shop.")
		d.Mask("订单号13812345678已发货，密码错了。")
	})
	if allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
}

// BenchmarkFind reads the JSONL file that $CORPUS names, or else the sample.
func BenchmarkFind(b *testing.B) {
	path := os.Getenv("CORPUS")
	if path == "" {
		path = "../../testdata/support.jsonl"
	}
	data, err := os.ReadFile(path)
	if err != nil {
		b.Fatal(err)
	}
	var conversations [][]struct {
		Content string `json:"content"`
	}
	size := 0
	for line := range strings.Lines(string(data)) {
		var record struct {
			Messages []struct {
				Content string `json:"content"`
			} `json:"messages"`
		}
		if err := json.Unmarshal([]byte(line), &record); err != nil {
			b.Fatal(err)
		}
		for _, message := range record.Messages {
			size += len(message.Content)
		}
		conversations = append(conversations, record.Messages)
	}
	b.SetBytes(int64(size))
	var spans []Span
	for b.Loop() {
		for _, messages := range conversations {
			d := Detector{Kinds: Secrets | Contacts}
			for _, message := range messages {
				spans = d.Find(spans[:0], message.Content)
			}
		}
	}
}

// BenchmarkWorstCases shows that the speed on repetitive input does not fall with its length.
func BenchmarkWorstCases(b *testing.B) {
	for _, unit := range []string{"pin:", "password is ", "pw=a1", "1 ", "12-", "a@", "://a:b@", "sk-", "eyJ", "-----BEGIN ", "密码", "GB82 ", "call 5550147, ", "address 1 a ", "born 1 ", "1 Elm Road, ", "路1号"} {
		for name, size := range map[string]int{"64KB": 1 << 16, "1MB": 1 << 20} {
			turn := strings.Repeat(unit, size/len(unit))
			b.Run(strings.ReplaceAll(unit, "/", "|")+name, func(b *testing.B) {
				b.SetBytes(int64(len(turn)))
				for b.Loop() {
					(&Detector{Kinds: Secrets | Contacts}).Find(nil, turn)
				}
			})
		}
	}
}
