package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"dogear/export"
	"dogear/export/forget"
	"dogear/internal/pipeline"
)

type quiet struct{}

func (quiet) Begin(string, int64) {}
func (quiet) Add(int64)           {}

// chat has a page for each text.
func chat(id, subject string, texts ...string) string {
	return fmt.Sprintf(`{"id":%q,"subject":%q,"messages":[{"role":"user","content":"%s"}]}`+"\n", id, subject, strings.Join(texts, `"},{"role":"user","content":"`))
}

func index(t *testing.T, archive, chats string) {
	t.Helper()
	input := filepath.Join(t.TempDir(), "in.jsonl")
	if err := os.WriteFile(input, []byte(chats), 0o644); err != nil {
		t.Fatal(err)
	}
	o := pipeline.Options{Inputs: []string{input}, Archive: archive, Workers: 1, Progress: quiet{}, Choose: func(o *export.Options) { o.Pages = "fixed:1" }}
	if _, err := pipeline.Index(t.Context(), o); err != nil {
		t.Fatal(err)
	}
}

func TestStockBleveSeesEachPageOnceAfterAnUpdateAndAForget(t *testing.T) {
	archive := filepath.Join(t.TempDir(), "archive")
	index(t, archive, chat("ann", "Kettle", "It leaks.")+chat("b:o", "Scorched worktops", "See the photo.")+chat("cy", "Canoe", "My paddle broke."))
	index(t, archive, chat("ann", "Kettle", "It leaks.", "I need new gaskets."))
	if _, err := forget.Run(t.Context(), archive, forget.Options{IDs: []string{"cy"}}); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ field, words, want string }{
		{"keywords", "gasket", "1 of 3 pages match\npage 2 of \"ann\"\n"},
		{"title", "worktop", "1 of 3 pages match\npage 1 of \"b:o\"\n"},
		{"keywords", "canoe paddle", "0 of 3 pages match\n"},
		{"title", "canoe", "0 of 3 pages match\n"},
	} {
		var got strings.Builder
		if err := search(&got, archive, c.field, c.words); err != nil || got.String() != c.want {
			t.Errorf("%q in %s gives %q, %v; want %q", c.words, c.field, &got, err, c.want)
		}
	}
}
