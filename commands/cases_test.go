package commands_test

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"dogear/commands"
	"dogear/ingest"
)

// expectation is a case's expect.json. Runs are the arguments of successive calls of index on one
// archive; Exit and Stderr describe the last.
type expectation struct {
	Why           string     `json:"why"`
	Runs          [][]string `json:"runs"`
	Exit          int        `json:"exit"`
	Stderr        []string   `json:"stderr"`
	KeywordsHave  []string   `json:"keywords_have"`
	KeywordsLack  []string   `json:"keywords_lack"`
	Conversations []struct {
		ID string `json:"id"`
		// Each of Texts is the exact string, or the fragments that it has and lacks.
		Texts    []jsontext.Value `json:"texts"`
		Speakers []string         `json:"speakers"`
		Times    []ingest.Time    `json:"times"`
	} `json:"conversations"`
}

type fragments struct {
	Has   []string `json:"has"`
	Lacks []string `json:"lacks"`
}

func (f fragments) match(text string) bool {
	return !slices.ContainsFunc(f.Has, func(s string) bool { return !strings.Contains(text, s) }) &&
		!slices.ContainsFunc(f.Lacks, func(s string) bool { return strings.Contains(text, s) })
}

// TestCases runs each folder of testdata/cases: input with one kind of fault, and what it must give.
func TestCases(t *testing.T) {
	paths, err := filepath.Glob("../testdata/cases/*/expect.json")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(filepath.Dir(path)), func(t *testing.T) {
			content, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			t.Chdir(filepath.Dir(path))
			runCase(t, decodeAs[expectation](t, content))
		})
	}
}

func decodeAs[T any](t *testing.T, content []byte) (value T) {
	t.Helper()
	if err := json.Unmarshal(content, &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func runDogear(args ...string) (code int, stdout []byte, stderr string) {
	var out, diagnostics bytes.Buffer
	code = commands.Run(append([]string{"dogear"}, args...), strings.NewReader(""), &out, &diagnostics)
	return code, out.Bytes(), diagnostics.String()
}

func runCase(t *testing.T, want expectation) {
	t.Log(want.Why)
	archive := filepath.Join(t.TempDir(), "archive")
	var code int
	var stderr string
	for _, args := range want.Runs {
		code, _, stderr = runDogear(slices.Concat([]string{"index"}, args, []string{"-o", archive})...)
	}
	if code != want.Exit || !(fragments{Has: want.Stderr}).match(stderr) {
		t.Fatalf("exit code %d, want %d with %q in:\n%s", code, want.Exit, want.Stderr, stderr)
	}
	if want.Conversations == nil {
		return
	}
	turns, keywords := exported(t, archive)
	checkConversations(t, want, turns)
	if !(fragments{want.KeywordsHave, want.KeywordsLack}).match(keywords) {
		t.Errorf("the keywords are %q; want %q and not %q", keywords, want.KeywordsHave, want.KeywordsLack)
	}
}

// exported gives an archive's turns by conversation, and all its keywords in lower case.
func exported(t *testing.T, archive string) (map[string][]ingest.Turn, string) {
	type page struct {
		ID       string        `json:"conversation_id"`
		Number   int           `json:"page"`
		Keywords []string      `json:"keywords"`
		Turns    []ingest.Turn `json:"turns"`
	}
	code, stdout, stderr := runDogear("export", archive)
	if code != 0 {
		t.Fatal(stderr)
	}
	var pages []page
	for line := range bytes.Lines(stdout) {
		pages = append(pages, decodeAs[page](t, line))
	}
	slices.SortStableFunc(pages, func(a, b page) int { return cmp.Compare(a.Number, b.Number) })
	turns := map[string][]ingest.Turn{}
	var keywords []string
	for _, p := range pages {
		turns[p.ID], keywords = append(turns[p.ID], p.Turns...), append(keywords, p.Keywords...)
	}
	return turns, strings.ToLower(strings.Join(keywords, " | "))
}

func checkConversations(t *testing.T, want expectation, got map[string][]ingest.Turn) {
	if len(got) != len(want.Conversations) {
		t.Errorf("%d conversations, want %d", len(got), len(want.Conversations))
	}
	for _, c := range want.Conversations {
		if len(got[c.ID]) != len(c.Texts) {
			t.Fatalf("%s has %d turns, want %d", c.ID, len(got[c.ID]), len(c.Texts))
		}
		for i, turn := range got[c.ID] {
			if !textMatches(t, c.Texts[i], turn.Text) || c.Speakers != nil && turn.Speaker != c.Speakers[i] || c.Times != nil && turn.Time != c.Times[i] {
				t.Errorf("turn %d of %s is %.200q by %q at %v", i, c.ID, turn.Text, turn.Speaker, turn.Time.UTC())
			}
		}
	}
}

func textMatches(t *testing.T, want jsontext.Value, text string) bool {
	if want.Kind() == '"' {
		return decodeAs[string](t, want) == text
	}
	return decodeAs[fragments](t, want).match(text)
}
