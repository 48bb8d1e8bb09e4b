package quoted

import (
	"os"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"dogear/internal/proptest"
)

const kindLetters = " QFHSN" // N, for notice, is a Footer

// marked shows each span as «K:text».
func marked(turn string) string {
	var b strings.Builder
	done := 0
	for _, s := range Find(nil, turn) {
		b.WriteString(turn[done:s.Start] + "«" + kindLetters[s.Kind:s.Kind+1] + ":" + turn[s.Start:s.End] + "»")
		done = s.End
	}
	return b.String() + turn[done:]
}

var marks = regexp.MustCompile(`«[A-Z]:|»`)

// samples gives the turns of testdata/turns.txt by name, marked as they should be.
func samples(t testing.TB) map[string]string {
	data, err := os.ReadFile("testdata/turns.txt")
	if err != nil {
		t.Fatal(err)
	}
	all := map[string]string{}
	for _, sample := range strings.Split(string(data), "\n%% ")[1:] {
		name, turn, _ := strings.Cut(sample, "\n")
		all[name] = turn
	}
	return all
}

func TestFind(t *testing.T) {
	for name, sample := range samples(t) {
		for _, want := range []string{sample, strings.ReplaceAll(sample, "\n", "\r\n")} {
			if got := marked(marks.ReplaceAllString(want, "")); got != want {
				t.Errorf("%s: got\n%s", name, got)
				break
			}
		}
	}
}

func TestSpansAreInOrderWhateverTheLines(t *testing.T) {
	data, _ := os.ReadFile("testdata/turns.txt")
	rows := strings.Split(marks.ReplaceAllString(string(data), ""), "\n")
	row := rapid.OneOf(rapid.SampledFrom(rows), rapid.SampledFrom(rows), rapid.StringN(0, 3, -1))
	proptest.Check(t, func(t *rapid.T) {
		turn := strings.Join(rapid.SliceOfN(row, 0, 30).Draw(t, "rows"), rapid.SampledFrom([]string{"\n", " ", "\n> "}).Draw(t, "break"))
		done := 0
		for _, s := range Find(nil, turn) {
			if s.Start < done || s.End <= s.Start || s.Kind == own || !utf8.ValidString(turn[s.Start:s.End]) {
				t.Fatalf("%v follows %d", s, done)
			}
			done = s.End
		}
	})
}

func BenchmarkFind(b *testing.B) {
	for name, turn := range map[string]string{
		"one line": "I ordered the Kestrel tent on Monday, but it never left the depot.",
		"markdown": strings.Repeat("Here is what to try:\n\n- Restart the router and wait a minute.\n- Check the **cable** too.\n\n", 5),
		"mail":     marks.ReplaceAllString(samples(b)["Outlook reply"], ""),
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(turn)))
			var spans []Span
			for b.Loop() {
				spans = Find(spans[:0], turn)
			}
		})
	}
}
