package pipeline

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"dogear/export"
	"dogear/export/verify"
	"dogear/internal/search"
)

type quiet struct{}

func (quiet) Begin(string, int64) {}
func (quiet) Add(int64)           {}

// chat writes conversation n with the given number of turns. A longer one extends a shorter one,
// and the word markerNx is in no other conversation.
func chat(n, turns int) string {
	things := strings.Fields("kettle gasket parcel invoice lantern saddle teapot ladder voucher blender helmet router pillow")
	dice := rand.New(rand.NewPCG(uint64(n), 0))
	messages := make([]string, turns)
	for i := range messages {
		text := fmt.Sprintf("Thank you. The %s and my %s are in zone%d with marker%dx.", things[dice.IntN(len(things))], things[dice.IntN(len(things))], dice.IntN(500), n)
		messages[i] = fmt.Sprintf(`{"role":%q,"content":%q,"timestamp":%d}`, []string{"user", "assistant"}[i%2], text, 1_700_000_000+n*1000+i)
	}
	return fmt.Sprintf(`{"id":"chat-%03d","customer":"buyer-%d","messages":[%s]}`+"\n", n, n%7, strings.Join(messages, ","))
}

// chats writes conversations first to end-1, each with extra turns more than its least.
func chats(first, end, extra int) (lines string) {
	for n := first; n < end; n++ {
		lines += chat(n, 1+n*7%11+extra)
	}
	return lines
}

func file(t testing.TB, content string) string { return named(t, "in.jsonl", content) }

func named(t testing.TB, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

// small gives options under which a few conversations fill several pages and parts.
func small(archive string, inputs ...string) Options {
	return Options{
		Inputs: inputs, Archive: archive, Workers: 1, PartBytes: 6 << 10, Progress: quiet{},
		Choose: func(o *export.Options) { o.Pages = "fixed:4" },
	}
}

func newArchive(t testing.TB) string { return filepath.Join(t.TempDir(), "archive") }

func index(t testing.TB, o Options) Summary {
	t.Helper()
	summary, err := Index(context.Background(), o)
	if err != nil {
		t.Fatal(err)
	}
	return summary
}

// pagesOf gives each conversation's exported pages.
func pagesOf(t testing.TB, dir string) map[string]string {
	t.Helper()
	archive, err := export.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	all := map[string]string{}
	for pages, err := range archive.Conversations(nil) {
		if err != nil {
			t.Fatal(err)
		}
		for _, page := range pages {
			line, _ := json.Marshal(page)
			all[page.ConversationID] += string(line) + "\n"
		}
	}
	return all
}

func mustBeSound(t testing.TB, dir string) verify.Report {
	t.Helper()
	report, err := verify.Run(context.Background(), dir)
	if err != nil || !report.OK {
		t.Fatalf("verify: %v, %+v", err, report.Problems)
	}
	return report
}

// filesOf gives the content of every file below dir.
func filesOf(t testing.TB, dir string) map[string][]byte {
	t.Helper()
	files := map[string][]byte{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[path], err = os.ReadFile(filepath.Join(dir, path))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func sameFiles(a, b map[string][]byte) bool { return maps.EqualFunc(a, b, bytes.Equal) }

func copyOf(t testing.TB, dir string) string {
	t.Helper()
	to := newArchive(t)
	if err := os.CopyFS(to, os.DirFS(dir)); err != nil {
		t.Fatal(err)
	}
	return to
}

func found(t testing.TB, dir, query string) (ids []string) {
	t.Helper()
	archive, err := export.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	hits, err := search.Archive(context.Background(), archive, search.Query{Text: query, Limit: 100})
	if err != nil {
		t.Fatal(err)
	}
	for _, hit := range hits {
		ids = append(ids, fmt.Sprint(hit.ConversationID, " p", hit.Number))
	}
	slices.Sort(ids)
	return ids
}
