package pipeline

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"dogear/export"
	"dogear/export/merge"
	"dogear/ingest"
	"dogear/internal/disk"
	"dogear/internal/search"
)

func TestWorkersAndShardsChangeNothing(t *testing.T) {
	// The second file has longer and shorter versions of conversations in the first.
	inputs := []string{file(t, chats(0, 60, 2)), file(t, chats(10, 20, 7)+chats(20, 30, 0)+chats(60, 90, 0))}
	one := newArchive(t)
	index(t, small(one, inputs...))
	want := pagesOf(t, one)
	if len(want) != 90 || strings.Count(want["chat-011"], "\n") != 2 {
		t.Fatalf("%d conversations; chat-011 is %s", len(want), want["chat-011"])
	}

	four := small(newArchive(t), inputs...)
	four.Workers = 4
	index(t, four)
	if !maps.Equal(pagesOf(t, four.Archive), want) {
		t.Error("four workers gave other pages")
	}

	var shards []string
	for i := range 3 {
		o := small(newArchive(t), inputs...)
		o.Shard = ingest.Shard{Index: i, Count: 3}
		index(t, o)
		shards = append(shards, o.Archive)
	}
	merged := newArchive(t)
	for range 2 {
		if _, err := merge.Run(context.Background(), shards, merged, export.Access{}); err != nil {
			t.Fatal(err)
		}
		if mustBeSound(t, merged); !maps.Equal(pagesOf(t, merged), want) {
			t.Error("merged shards gave other pages")
		}
	}
}

func TestNightlyShardsEndAsOneArchiveWould(t *testing.T) {
	one, merged := small(newArchive(t)), newArchive(t)
	one.CommonFrom = built(t, chats(0, 30, 0))
	shards := []string{newArchive(t), newArchive(t), newArchive(t)}
	// Each night the conversations grow, and new ones push them into other shares.
	for night := range 3 {
		one.Inputs = []string{file(t, chats(100-15*night, 130, 5*night))}
		index(t, one)
		for i, dir := range shards {
			o := one
			o.Archive, o.Shard = dir, ingest.Shard{Index: i, Count: len(shards)}
			index(t, o)
		}
		if _, err := merge.Run(context.Background(), shards, merged, export.Access{}); err != nil {
			t.Fatal(err)
		}
		if mustBeSound(t, merged); !maps.Equal(pagesOf(t, merged), pagesOf(t, one.Archive)) {
			t.Fatalf("night %d gave other pages", night)
		}
	}
}

func TestTheSameInputAgainChangesNoFile(t *testing.T) {
	o := small(newArchive(t), file(t, chats(0, 30, 0)+"{broken\n"+strings.Replace(chat(3, 5), "Thank", "Curse", 1)))
	index(t, o)
	before := filesOf(t, o.Archive)
	again := index(t, o)
	if !sameFiles(filesOf(t, o.Archive), before) || again.Unchanged != 30 || again.Added != 0 || again.Rejected != 2 {
		t.Errorf("the files changed, or the summary is %+v", again)
	}
}

func TestUpdatesKeepEveryPageButTheLast(t *testing.T) {
	dir := newArchive(t)
	index(t, small(dir, file(t, chats(0, 40, 0))))
	for night := 1; night <= 12; night++ {
		before := pagesOf(t, dir)
		summary := index(t, small(dir, file(t, chat(night%3, 20+night*3)+chat(100+night, 2))))
		if summary.Grown != 1 || summary.Added != 1 {
			t.Fatalf("night %d: %+v", night, summary.Outcomes)
		}
		after := pagesOf(t, dir)
		for id, pages := range before {
			allButLast := pages[:strings.LastIndex(pages[:len(pages)-1], "\n")+1]
			if !strings.HasPrefix(after[id], allButLast) || id != fmt.Sprintf("chat-%03d", night%3) && after[id] != pages {
				t.Fatalf("night %d changed %s", night, id)
			}
		}
		mustBeSound(t, dir)
	}
	var want []string
	for page := 1; page <= 14; page++ {
		want = append(want, fmt.Sprint("chat-000 p", page))
	}
	if got := found(t, dir, "marker0x"); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		t.Errorf("search found %v", got)
	}
}

func TestSmallPartsAreMerged(t *testing.T) {
	dir := newArchive(t)
	for n := range 20 {
		o := small(dir, file(t, chat(n, 3)))
		o.PartBytes = 1 << 20
		index(t, o)
	}
	if report := mustBeSound(t, dir); report.Conversations != 20 || report.Files > 7*7+2 {
		t.Errorf("%d conversations in %d files", report.Conversations, report.Files)
	}
}

func TestANewStrategyRelabelsAsAFreshRunWould(t *testing.T) {
	input := file(t, chats(0, 30, 0))
	tfidf := func(o *export.Options) { o.Pages, o.Strategy, o.Search = "fixed:4", "tfidf", export.SearchBookmarks }
	fresh, relabelled := small(newArchive(t), input), small(newArchive(t), input)
	index(t, relabelled)
	distinct := pagesOf(t, relabelled.Archive)
	fresh.Choose, relabelled.Choose, relabelled.Inputs = tfidf, tfidf, nil
	index(t, fresh)
	summary := index(t, relabelled)
	mustBeSound(t, relabelled.Archive)
	if got := pagesOf(t, relabelled.Archive); !maps.Equal(got, pagesOf(t, fresh.Archive)) || maps.Equal(got, distinct) || summary.Relabelled != 30 {
		t.Errorf("relabelling gave other pages; %+v", summary.Outcomes)
	}
}

func TestARecutKeepsTicketsAndTheirOrder(t *testing.T) {
	grouped := func(pages string) func(*export.Options) {
		return func(o *export.Options) { o.Pages, o.GroupBy = pages, "customer" }
	}
	first, direct := small(newArchive(t)), small(newArchive(t))
	first.Choose, direct.Choose = grouped("fixed:4"), grouped("fixed:3")
	for _, input := range []string{chats(0, 30, 0), chats(0, 5, 3)} {
		first.Inputs, direct.Inputs = []string{file(t, input)}, []string{file(t, input)}
		index(t, first)
		index(t, direct)
	}
	recut := small(newArchive(t), first.Archive)
	recut.Choose = func(o *export.Options) { o.Pages = "fixed:3" }
	index(t, recut)
	load := func(dir string) []ingest.Conversation {
		loaded, err := Load(context.Background(), []string{dir}, ingest.Options{})
		if err != nil {
			t.Fatal(err)
		}
		return loaded.Conversations
	}
	if got := load(recut.Archive); len(got) != 7 || !reflect.DeepEqual(got, load(direct.Archive)) {
		t.Errorf("the recut has %d conversations, or other turns", len(got))
	}
}

func TestASecondWriterIsRefusedWhileReadersGoOn(t *testing.T) {
	o := small(newArchive(t), file(t, chats(0, 30, 0)))
	index(t, o)
	archive, err := export.Open(o.Archive)
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()

	// Every file operation of an update stops to let a reader and a second writer try.
	second := o
	o.Inputs = []string{file(t, chats(0, 30, 2))}
	var mu sync.Mutex
	tries := 0
	o.Access.Before = func(disk.Op, ...string) error {
		mu.Lock()
		defer mu.Unlock()
		tries++
		history, err := archive.History(fmt.Sprintf("chat-%03d", tries%30))
		hits, searchErr := search.Archive(context.Background(), archive, search.Query{Text: fmt.Sprintf("marker%dx", tries%30)})
		if err != nil || searchErr != nil || len(hits) != len(history.Pages) {
			t.Errorf("a reader got %d pages and %d hits: %v, %v", len(history.Pages), len(hits), err, searchErr)
		}
		if _, err := Index(context.Background(), second); !errors.Is(err, export.ErrLocked) {
			t.Errorf("a second writer got %v", err)
		}
		return nil
	}
	if summary := index(t, o); summary.Grown != 30 || tries < 30 {
		t.Errorf("%d grew over %d operations", summary.Grown, tries)
	}
}
