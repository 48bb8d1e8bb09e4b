package search_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"dogear/export"
	"dogear/internal/pipeline"
	"dogear/internal/search"
)

type quiet struct{}

func (quiet) Begin(string, int64) {}
func (quiet) Add(int64)           {}

func ticket(id, brand, subject, text string) string {
	return fmt.Sprintf(`{"id":%q,"brand":%q,"subject":%q,"messages":[{"role":"user","content":%q}]}`+"\n", id, brand, subject, text)
}

// haystack has 600 pages in several parts. Each has "kettle" once, and each third "gasket" too. Far
// more of them match a query than a search reads, so it finds the others only by choosing well.
func haystack(t *testing.T, covers string, needles ...string) *export.Archive {
	var lines []string
	for n := range 600 {
		text := fmt.Sprintf("My kettle came in box%d with a lid, a cord, a filter, a manual and a spare %s.", n, []string{"gasket", "plug", "fuse"}[n%3])
		lines = append(lines, ticket(fmt.Sprintf("hay%03d", n), "Oakline", "", text))
	}
	dir := t.TempDir()
	input := filepath.Join(dir, "in.jsonl")
	if err := os.WriteFile(input, []byte(strings.Join(slices.Insert(lines, 333, needles...), "")), 0o644); err != nil {
		t.Fatal(err)
	}
	o := pipeline.Options{Inputs: []string{input}, Archive: filepath.Join(dir, "archive"), Workers: 2, PartBytes: 64 << 10, Progress: quiet{}}
	o.Choose = func(o *export.Options) { o.Search, o.Keep = covers, []string{"brand"} }
	if _, err := pipeline.Index(context.Background(), o); err != nil {
		t.Fatal(err)
	}
	archive, err := export.Open(o.Archive)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = archive.Close() })
	return archive
}

func best(t *testing.T, archive *export.Archive, q search.Query) (ids []string) {
	t.Helper()
	hits, err := search.Archive(context.Background(), archive, q)
	if err != nil {
		t.Fatal(err)
	}
	for _, hit := range hits {
		ids = append(ids, hit.ConversationID)
	}
	return ids
}

// filler keeps the words that follow it out of a page's bookmark, so that only the words file has them.
const filler = "Order 4417 of a Bothy tent, a Kestrel stove, an Ember quilt, a Merlin paddle, a Juniper saddle and Tromso gaiters. "

func TestTheWordsFileChoosesTheRightCandidates(t *testing.T) {
	archive := haystack(t, export.SearchFull,
		ticket("repeats", "Oakline", "", filler+strings.Repeat("It is as the kettle is. ", 12)),
		ticket("rare", "Oakline", "", filler+"And then there was some limescale."),
		ticket("form", "Oakline", "", filler+"So I bought it, and I am allergic."),
		ticket("brand", "Pagely", "", filler+filler+"No kettle."),
		ticket("titled", "Oakline", "Scorched worktop", "See subject."),
	)
	for query, want := range map[string]string{"kettle": "repeats", "kettle gasket limescale": "rare", "buy": "form", "allergy": "form", "worktop": "titled"} {
		if got := best(t, archive, search.Query{Text: query, Limit: 1}); !slices.Equal(got, []string{want}) {
			t.Errorf("%q finds %q, want %s", query, got, want)
		}
	}
	if got := best(t, archive, search.Query{Text: "kettle", Where: search.Where{"brand": {"Pagely", "Other"}}}); !slices.Equal(got, []string{"brand"}) {
		t.Errorf("a condition leaves %q", got)
	}
	if got := best(t, archive, search.Query{Text: "gasket", Limit: 1000}); len(got) != 200 {
		t.Errorf("200 pages have the word, and %d are found", len(got))
	}
}

func TestTheBookmarkIndexChoosesTheRightCandidates(t *testing.T) {
	var needles []string
	for n := range 100 {
		needles = append(needles, ticket(fmt.Sprint("common", n), "Oakline", "Teapot delivery", "See subject."))
	}
	archive := haystack(t, export.SearchBookmarks, append(needles,
		ticket("both", "Oakline", "Teapot spout", "See subject."),
		ticket("accent", "Oakline", "Café in Zürich", "See subject."),
		ticket("brand", "Pagely", "Teapot delivery to a far away place", "See subject."),
	)...)
	for query, want := range map[string]string{"teapot spouts": "both", "zurich cafe": "accent"} {
		if got := best(t, archive, search.Query{Text: query, Limit: 1}); !slices.Equal(got, []string{want}) {
			t.Errorf("%q finds %q, want %s", query, got, want)
		}
	}
	if got := best(t, archive, search.Query{Text: "teapot", Where: search.Where{"brand": {"Pagely"}}}); !slices.Equal(got, []string{"brand"}) {
		t.Errorf("a condition leaves %q", got)
	}
}
