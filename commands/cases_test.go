package commands_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"dogear/commands"
	"dogear/export"
	"dogear/ingest"
)

// expectation is a case's expect.json.
type expectation struct {
	Why string `json:"why"`
	// Runs are the arguments of successive calls of index on one archive. A run that names {archive},
	// or the scratch folder {tmp}, is a whole command instead. Exit and Stderr describe the last.
	Runs   [][]string `json:"runs"`
	Exit   int        `json:"exit"`
	Stderr []string   `json:"stderr"`
	// OrRefuse also accepts exit code 1 with nothing stored.
	OrRefuse      bool                   `json:"or_refuse"`
	Conversations []expectedConversation `json:"conversations"`
	KeywordsHave  []string               `json:"keywords_have"`
	KeywordsLack  []string               `json:"keywords_lack"`
	// Absent are pieces that no file of the archive holds.
	Absent []string `json:"absent"`
	// Search gives the conversation of a query's first hit.
	Search map[string]string `json:"search"`
}

// expectedConversation leaves open whatever it does not give, the id too.
type expectedConversation struct {
	ID string `json:"id"`
	// Each of Texts is the exact string, or the fragments that it has and lacks.
	Texts    []jsontext.Value `json:"texts"`
	Speakers []string         `json:"speakers"`
	Roles    []*ingest.Role   `json:"roles"`
	Times    []ingest.Time    `json:"times"`
	Pages    []int            `json:"pages"`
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
	code, stderr := runAll(t, want.Runs, archive)
	_, exported, _ := runDogear("export", archive)
	if want.OrRefuse && code == 1 && len(exported) == 0 {
		return
	}
	if code != want.Exit || !(fragments{Has: want.Stderr}).match(stderr) {
		t.Fatalf("exit code %d, want %d with %q in:\n%s", code, want.Exit, want.Stderr, stderr)
	}
	conversations, keywords := parseExport(t, exported)
	if want.Conversations != nil {
		checkConversations(t, want.Conversations, conversations)
	}
	if !(fragments{want.KeywordsHave, want.KeywordsLack}).match(keywords) {
		t.Errorf("the keywords are %q; want %q and not %q", keywords, want.KeywordsHave, want.KeywordsLack)
	}
	for _, piece := range want.Absent {
		if bytes.Contains(bytes.ToLower(append(allFiles(t, archive), exported...)), bytes.ToLower([]byte(piece))) {
			t.Errorf("the archive still holds %q", piece)
		}
	}
	for query, id := range want.Search {
		if _, hit, _ := runDogear("search", archive, query, "--limit", "1", "--json"); len(hit) == 0 || decodeAs[export.Page](t, hit).ConversationID != id {
			t.Errorf("a search for %q gives %s, want %s", query, hit, id)
		}
	}
}

// runAll returns the outcome of the last run. The others must be done, if only in part.
func runAll(t *testing.T, runs [][]string, archive string) (code int, stderr string) {
	fill := strings.NewReplacer("{archive}", archive, "{tmp}", filepath.Dir(archive))
	for _, args := range runs {
		if code != 0 && code != 3 {
			t.Fatalf("exit code %d before %q:\n%s", code, args, stderr)
		}
		filled := make([]string, len(args))
		for i, arg := range args {
			filled[i] = fill.Replace(arg)
		}
		if slices.Equal(filled, args) {
			filled = slices.Concat([]string{"index"}, args, []string{"-o", archive})
		}
		code, _, stderr = runDogear(filled...)
	}
	return code, stderr
}

func allFiles(t *testing.T, dir string) (all []byte) {
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(path)
		all = append(all, content...)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return all
}

// parseExport gives the pages by conversation, and all their keywords in lower case.
func parseExport(t *testing.T, exported []byte) (map[string][]export.Page, string) {
	conversations := map[string][]export.Page{}
	var keywords []string
	for line := range bytes.Lines(exported) {
		page := decodeAs[export.Page](t, line)
		conversations[page.ConversationID] = append(conversations[page.ConversationID], page)
		keywords = append(keywords, page.Keywords...)
	}
	return conversations, strings.ToLower(strings.Join(keywords, " | "))
}

func checkConversations(t *testing.T, want []expectedConversation, got map[string][]export.Page) {
	ids := slices.Sorted(maps.Keys(got))
	if len(got) != len(want) {
		t.Fatalf("the conversations are %q, want %d", ids, len(want))
	}
	for _, c := range want {
		var faults []string
		for _, id := range ids {
			if c.ID == "" || c.ID == id {
				faults = append(faults, c.mismatch(t, got[id]))
			}
		}
		if !slices.Contains(faults, "") {
			t.Errorf("conversation %q is not among %q: %s", c.ID, ids, strings.Join(faults, "; "))
		}
	}
}

// mismatch is empty if the pages are those of the conversation.
func (c expectedConversation) mismatch(t *testing.T, pages []export.Page) string {
	var turns []ingest.Turn
	var numbers []int
	for _, page := range pages {
		turns, numbers = append(turns, page.Turns...), append(numbers, page.Number)
	}
	if len(turns) != len(c.Texts) || c.Pages != nil && !slices.Equal(numbers, c.Pages) {
		return fmt.Sprintf("%d turns on the pages %v", len(turns), numbers)
	}
	for i, turn := range turns {
		if !textMatches(t, c.Texts[i], turn.Text) || c.Speakers != nil && turn.Speaker != c.Speakers[i] ||
			c.Times != nil && turn.Time != c.Times[i] || i < len(c.Roles) && c.Roles[i] != nil && turn.Role != *c.Roles[i] {
			return fmt.Sprintf("turn %d is %.200q by %q (%s) at %v", i, turn.Text, turn.Speaker, turn.Role, turn.Time.UTC())
		}
	}
	return ""
}

func textMatches(t *testing.T, want jsontext.Value, text string) bool {
	if want.Kind() == '"' {
		return decodeAs[string](t, want) == text
	}
	return decodeAs[fragments](t, want).match(text)
}
