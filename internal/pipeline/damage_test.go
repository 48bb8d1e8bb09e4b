package pipeline

import (
	"bytes"
	"context"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"dogear/export"
	"dogear/export/verify"
	"dogear/internal/search"
)

func TestDamageToAnyFileIsCaughtAndNeverRecalled(t *testing.T) {
	t.Parallel()
	sound := built(t, chats(0, 4, 0), chat(1, 14)+"{broken\n")
	want := recallAll(t, sound)
	dice := rand.New(rand.NewPCG(1, 1))
	files := filesOf(t, sound)
	for _, path := range slices.Sorted(maps.Keys(files)) {
		content := files[path]
		if len(content) == 0 {
			continue
		}
		dir := copyOf(t, sound)
		for try := range 25 {
			broken := bytes.Clone(content)
			if at := dice.IntN(len(content)); try%5 == 0 {
				broken = broken[:at]
			} else {
				broken[at] ^= 1 << dice.IntN(8)
			}
			if err := os.WriteFile(filepath.Join(dir, path), broken, 0o644); err != nil {
				t.Fatal(err)
			}
			report, err := verify.Run(context.Background(), dir)
			// A flipped digit of the format's version is refused as another format.
			if (err == nil || path != "manifest.json") && (report.OK || report.Problems[0].File != path) {
				t.Fatalf("%s: verify gave %+v, %v", path, report.Problems, err)
			}
			for id, pages := range recallAll(t, dir) {
				if !reflect.DeepEqual(pages, want[id]) {
					t.Fatalf("%s: %s was recalled altered", path, id)
				}
			}
		}
		report, err := verify.Repair(context.Background(), dir, export.Access{})
		derived := !strings.HasPrefix(path, "pages/") && path != "manifest.json"
		if report.OK != derived || derived && (err != nil || !reflect.DeepEqual(recallAll(t, dir), want)) {
			t.Errorf("%s: repair gave %+v, %v", path, report, err)
		}
	}
}

// recallAll returns the conversations that can be read, and searches for good measure.
func recallAll(t *testing.T, dir string) map[string][]export.Page {
	t.Helper()
	archive, err := export.Open(dir)
	if err != nil {
		return nil
	}
	defer archive.Close()
	_, _ = search.Archive(context.Background(), archive, search.Query{Text: "kettle marker1x"}) // may fail, but not crash
	all := map[string][]export.Page{}
	for _, id := range []string{"chat-000", "chat-001", "chat-002", "chat-003"} {
		if history, err := archive.History(id); err == nil {
			all[id] = history.Pages
		}
	}
	return all
}
