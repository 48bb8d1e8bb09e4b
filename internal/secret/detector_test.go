package secret

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

var marked = regexp.MustCompile(`⟦([a-z-]+):(?s:(.*?))⟧`)

// example is a conversation of testdata/examples.txt, and what masking should make of it.
type example struct{ turns, masked []string }

func examples(t testing.TB) (all []example) {
	data, err := os.ReadFile("testdata/examples.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		if line = strings.TrimSpace(line); line == "" || strings.HasPrefix(line, "# ") {
			continue
		}
		line = strings.NewReplacer("↵", "\n", "¦", "").Replace(line)
		all = append(all, example{
			turns:  strings.Split(marked.ReplaceAllString(line, "$2"), " ⏎ "),
			masked: strings.Split(marked.ReplaceAllString(line, "[$1]"), " ⏎ "),
		})
	}
	return all
}

func maskAll(kinds Kinds, turns []string) string {
	d := Detector{Kinds: kinds}
	masked := make([]string, len(turns))
	for i, turn := range turns {
		masked[i] = d.Mask(turn)
	}
	return strings.Join(masked, " ⏎ ")
}

func TestExamples(t *testing.T) {
	for _, e := range examples(t) {
		want := strings.Join(e.masked, " ⏎ ")
		if got := maskAll(Secrets|Contacts, e.turns); got != want {
			t.Errorf("\n got %s\nwant %s", got, want)
		} else if got := maskAll(Secrets|Contacts, e.masked); got != want {
			t.Errorf("masked twice:\n got %s\nwant %s", got, want)
		}
	}
}
