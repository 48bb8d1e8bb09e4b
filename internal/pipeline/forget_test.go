package pipeline

import (
	"bytes"
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/blevesearch/bleve/v2"
	"github.com/parquet-go/parquet-go"

	"dogear/export"
	"dogear/export/forget"
	"dogear/export/merge"
)

func forgetIDs(t *testing.T, dir string, ids ...string) {
	t.Helper()
	if _, err := forget.Run(context.Background(), dir, forget.Options{IDs: ids}); err != nil {
		t.Fatal(err)
	}
}

// indexed counts the words files and bleve indexes that have a word, whether or not a hit would show.
// It follows docs/format.md rather than the code.
func indexed(t testing.TB, dir, word string) (files int) {
	t.Helper()
	type row struct {
		Word string `parquet:"word"`
	}
	paths, _ := filepath.Glob(filepath.Join(dir, "words", "*.parquet"))
	for _, path := range paths {
		rows, err := parquet.ReadFile[row](path)
		if err != nil {
			t.Fatal(err)
		}
		files += one(slices.Contains(rows, row{word}))
	}
	paths, _ = filepath.Glob(filepath.Join(dir, "search", "*"))
	for _, path := range paths {
		index, err := bleve.OpenUsing(path, map[string]any{"read_only": true})
		if err != nil {
			t.Fatal(err)
		}
		terms, _ := index.FieldDictPrefix("keywords", []byte(word))
		entry, _ := terms.Next()
		files += one(entry != nil)
		_, _ = terms.Close(), index.Close()
	}
	return files
}

func TestForgetLeavesNoTrace(t *testing.T) {
	dir := built(t, chats(0, 30, 0))
	named := filepath.Join(t.TempDir(), "chat-011.jsonl")
	if err := os.WriteFile(named, []byte(chat(11, 25)+chat(40, 2)+"{broken\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	index(t, small(dir, named))
	want := pagesOf(t, dir)
	if n := indexed(t, dir, "marker11x"); n == 0 {
		t.Fatal("the word is not indexed")
	}

	forgetIDs(t, dir, "chat-011")
	delete(want, "chat-011")
	if mustBeSound(t, dir); !maps.Equal(pagesOf(t, dir), want) || indexed(t, dir, "marker11x") > 0 {
		t.Error("other pages changed, or the word is still indexed")
	}
	for path, content := range filesOf(t, dir) {
		if bytes.Contains(content, []byte("chat-011")) || bytes.Contains(content, []byte("marker11x")) {
			t.Errorf("%s still has it", path)
		}
	}
}

func TestOldLogsDoNotBringItBackThroughUpdatesRecutsOrMerges(t *testing.T) {
	logs := file(t, chats(0, 10, 0))
	dir := newArchive(t)
	index(t, small(dir, logs))
	stale := copyOf(t, dir)
	forgetIDs(t, dir, "chat-003")

	recut, merged := newArchive(t), newArchive(t)
	index(t, small(recut, dir))
	if _, err := merge.Run(context.Background(), []string{stale, dir}, merged, export.Access{}); err != nil {
		t.Fatal(err)
	}
	returned := strings.Replace(chat(3, 2), "]}", `,{"role":"user","content":"Back again.","timestamp":"2099-01-01T00:00:00Z"}]}`, 1)
	for _, archive := range []string{dir, recut, merged} {
		summary := index(t, small(archive, logs))
		if summary.Skipped[skipForgotten] != 1 || summary.Conversations != 9 || indexed(t, archive, "marker3x") > 0 {
			t.Errorf("old logs gave %+v", summary)
		}
		index(t, small(archive, file(t, returned)))
		if pages := pagesOf(t, archive)["chat-003"]; !strings.Contains(pages, "Back again.") || strings.Contains(pages, "marker3x") {
			t.Errorf("the returning customer has %s", pages)
		}
	}
}

func TestForgettingATicketKeepsTheRestOfItsHistory(t *testing.T) {
	o := small(newArchive(t), file(t, chats(0, 21, 0)))
	o.Choose = func(o *export.Options) { o.Pages, o.GroupBy = "fixed:4", "customer" }
	index(t, o)
	forgetIDs(t, o.Archive, "chat-008", "buyer-2")
	summary := index(t, o)
	mustBeSound(t, o.Archive)
	history := pagesOf(t, o.Archive)["buyer-1"]
	if summary.Conversations != 6 || summary.Skipped[skipForgotten] != 4 || strings.Contains(history, "chat-008") ||
		!strings.Contains(history, `"page":4,"first_turn":8,"source_id":"chat-015"`) {
		t.Errorf("%+v leaves %s", summary, history)
	}
}
