package pipeline

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"dogear/export"
	"dogear/export/forget"
	"dogear/export/merge"
	"dogear/ingest"
	"dogear/internal/disk"
)

// A crash fails the nth file operation, and models what a power loss would then leave: a file holds
// what it held when it was last synced, and a folder the names that it had when it was last synced.
type crash struct {
	t *testing.T
	// stays makes every later operation fail too, as after a kill. Otherwise the fault passes.
	stays bool

	mu    sync.Mutex
	left  int
	nodes map[string]*node // by current path
	top   string
}

// A node is a file or a folder as the disk holds it.
type node struct {
	content  []byte
	children map[string]*node
}

func newCrash(t *testing.T, top string, n int, stays bool) *crash {
	c := &crash{t: t, stays: stays, left: n, top: top, nodes: map[string]*node{}}
	_ = filepath.WalkDir(top, func(path string, _ fs.DirEntry, _ error) error {
		c.sync(path)
		return nil
	})
	return c
}

func (c *crash) node(path string) *node {
	if c.nodes[path] == nil {
		c.nodes[path] = new(node)
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			c.nodes[path].children = map[string]*node{}
		}
	}
	return c.nodes[path]
}

func (c *crash) sync(path string) {
	n := c.node(path)
	if n.children == nil {
		n.content, _ = os.ReadFile(path)
		return
	}
	clear(n.children)
	entries, _ := os.ReadDir(path)
	for _, entry := range entries {
		n.children[entry.Name()] = c.node(filepath.Join(path, entry.Name()))
	}
}

func (c *crash) before(op disk.Op, paths ...string) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.left--; c.left == -1 || c.left < 0 && c.stays {
		return syscall.ENOSPC
	}
	switch op {
	case disk.Sync:
		c.sync(paths[0])
	case disk.Rename:
		c.nodes[paths[1]] = c.node(paths[0])
		delete(c.nodes, paths[0])
	case disk.Remove, disk.Create:
		maps.DeleteFunc(c.nodes, func(path string, _ *node) bool {
			return path == paths[0] || strings.HasPrefix(path, paths[0]+string(filepath.Separator))
		})
	}
	return nil
}

// afterPowerLoss writes what the disk holds to a new folder.
func (c *crash) afterPowerLoss() string {
	var write func(path string, n *node)
	write = func(path string, n *node) {
		err := os.MkdirAll(path, 0o755)
		if n.children == nil {
			err = errors.Join(os.Remove(path), os.WriteFile(path, n.content, 0o644))
		}
		if err != nil {
			c.t.Fatal(err)
		}
		for name, child := range n.children {
			write(filepath.Join(path, name), child)
		}
	}
	top := c.t.TempDir()
	write(top, c.nodes[c.top])
	return filepath.Join(top, "archive")
}

// A command changes the archive in dir.
type command func(dir string, files export.Access) error

// sweep fails each file operation of a command in turn. Whatever is left, by a passing fault, a kill
// or a power loss, must be sound, hold each conversation as it was or as it will be, and come to the
// undisturbed result when the command is run again. An atomic command allows no mixture.
func sweep(t *testing.T, start string, atomic bool, run command) {
	t.Parallel()
	begin := func() string {
		if start == "" {
			return newArchive(t)
		}
		return copyOf(t, start)
	}
	old, undisturbed := map[string]string{}, begin()
	if start != "" {
		old = pagesOf(t, start)
	}
	if err := run(undisturbed, export.Access{}); err != nil {
		t.Fatal(err)
	}
	want := pagesOf(t, undisturbed)
	if maps.Equal(old, want) {
		t.Fatal("the command changes nothing")
	}

	checked := map[string]bool{}
	check := func(n int, dir string, succeeded bool) {
		// Most failures leave what another has left.
		state := fmt.Sprint(succeeded, shapeOf(t, dir))
		if checked[state] {
			return
		}
		checked[state] = true
		if export.IsArchive(dir) {
			mustBeSound(t, dir)
			got := pagesOf(t, dir)
			for _, id := range slices.Concat(slices.Collect(maps.Keys(old)), slices.Collect(maps.Keys(got))) {
				if got[id] != old[id] && got[id] != want[id] {
					t.Fatalf("operation %d: %s is neither old nor new", n, id)
				}
			}
			if !maps.Equal(got, want) && (succeeded || atomic && !maps.Equal(got, old)) {
				t.Fatalf("operation %d: the state is not whole", n)
			}
		} else if start != "" || succeeded {
			t.Fatalf("operation %d: the archive is gone", n)
		}
		if err := run(dir, export.Access{}); err != nil {
			t.Fatalf("operation %d: running again: %v", n, err)
		}
		if report := mustBeSound(t, dir); !maps.Equal(pagesOf(t, dir), want) || !report.Finished || len(report.Leftovers) > 0 {
			t.Fatalf("operation %d: running again gave another result: %+v", n, report)
		}
	}
	for n, reached := 0, true; reached; n++ {
		for _, stays := range []bool{false, true} {
			dir := begin()
			c := newCrash(t, filepath.Dir(dir), n, stays)
			err := run(dir, export.Access{Before: c.before})
			if reached = c.left < 0; stays {
				check(n, c.afterPowerLoss(), err == nil)
			}
			check(n, dir, err == nil)
		}
		if !reached && n < 20 {
			t.Fatalf("only %d operations were seen", n)
		}
	}
}

var randomName = regexp.MustCompile(`[0-9a-f]{12,}`)

// shapeOf gives the folders, the files with their sizes and the manifest beside an archive, but for
// the names and sums that differ from run to run.
func shapeOf(t *testing.T, archive string) (shape []string) {
	top := os.DirFS(filepath.Dir(archive))
	err := fs.WalkDir(top, ".", func(path string, entry fs.DirEntry, err error) error {
		var content []byte
		if err == nil && !entry.IsDir() {
			content, err = fs.ReadFile(top, path)
		}
		shape = append(shape, fmt.Sprint(randomName.ReplaceAllString(path, "*"), " ", len(content)))
		if strings.HasSuffix(path, "manifest.json") {
			shape = append(shape, strings.Split(randomName.ReplaceAllString(string(content), "*"), "\n")...)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	slices.Sort(shape)
	return shape
}

func indexing(inputs ...string) command {
	return func(dir string, files export.Access) error {
		o := small(dir, inputs...)
		o.Access, o.PartBytes = files, 3<<10
		_, err := Index(context.Background(), o)
		return err
	}
}

func built(t *testing.T, inputs ...string) string {
	dir := newArchive(t)
	for _, input := range inputs {
		if err := indexing(file(t, input))(dir, export.Access{}); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestAFailureAtAnyMomentOfAFirstRun(t *testing.T) {
	sweep(t, "", false, indexing(file(t, chats(0, 5, 0)+"{broken\n")))
}

func TestAFailureAtAnyMomentOfAnUpdate(t *testing.T) {
	sweep(t, built(t, chats(0, 4, 0)), false, indexing(file(t, chat(1, 14)+chat(9, 3))))
}

func TestAFailureAtAnyMomentOfForget(t *testing.T) {
	sweep(t, built(t, chats(0, 5, 0), chat(0, 9)), true, func(dir string, files export.Access) error {
		_, err := forget.Run(context.Background(), dir, forget.Options{IDs: []string{"chat-000"}, Access: files})
		return err
	})
}

func TestAFailureAtAnyMomentOfMerge(t *testing.T) {
	inputs := []string{file(t, chats(0, 3, 0)), file(t, chat(1, 12)+chat(7, 2))}
	var shards []string
	for i := range 2 {
		o := small(newArchive(t), inputs...)
		o.Shard = ingest.Shard{Index: i, Count: 2}
		index(t, o)
		shards = append(shards, o.Archive)
	}
	sweep(t, "", true, func(dir string, files export.Access) error {
		_, err := merge.Run(context.Background(), shards, dir, files)
		return err
	})
}

// ticketRows are rows of a helpdesk's export. Each is "ticket comment customer public day words".
func ticketRows(t *testing.T, rows ...string) string {
	csv := "ticket_id,comment_id,customer,public,created_at,body,sender\n"
	for _, row := range rows {
		f := strings.SplitN(row, " ", 6)
		csv += fmt.Sprintf("%s,%s,%s,%s,2026-03-0%sT09:00:00Z,%s,agent\n", f[0], f[1], f[2], f[3], f[4], f[5])
	}
	return named(t, "rows.csv", csv)
}

// grouped indexes by customer, into parts so small that each conversation has its own.
func grouped(inputs ...string) command {
	return func(dir string, access export.Access) error {
		o := small(dir, inputs...)
		o.Access, o.PartBytes, o.Choose = access, 100, func(o *export.Options) { o.GroupBy = "customer" }
		_, err := Index(context.Background(), o)
		return err
	}
}

func helpdesk(t *testing.T) string {
	dir := newArchive(t)
	rows := ticketRows(t, "T1 1 ann true 1 kettle leaks", "T1 2 ann true 2 suspected fraud", "T2 3 ann true 3 saddle torn", "T3 4 bo true 4 lantern dim")
	if err := grouped(rows)(dir, export.Access{}); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestAFailureAtAnyMomentOfAMove(t *testing.T) {
	sweep(t, helpdesk(t), true, grouped(ticketRows(t, "T1 5 bo true 5 moved to its owner")))
}

func TestAFailureAtAnyMomentOfMakingANotePrivate(t *testing.T) {
	sweep(t, helpdesk(t), true, grouped(ticketRows(t, "T1 2 ann false 2 suspected fraud")))
}

func TestAFailureAtAnyMomentOfRetention(t *testing.T) {
	sweep(t, helpdesk(t), true, func(dir string, access export.Access) error {
		before := ingest.TimeOf(time.Date(2026, 3, 3, 0, 0, 0, 0, time.UTC))
		_, err := forget.Run(context.Background(), dir, forget.Options{Before: before, Access: access})
		return err
	})
}

func TestAFailureAtAnyMomentOfANightlyMerge(t *testing.T) {
	shard, merged := helpdesk(t), newArchive(t)
	merging := func(dir string, access export.Access) error {
		_, err := merge.Run(context.Background(), []string{shard}, dir, access)
		return err
	}
	if err := errors.Join(merging(merged, export.Access{}), grouped(ticketRows(t, "T1 5 bo true 5 moved to its owner"))(shard, export.Access{})); err != nil {
		t.Fatal(err)
	}
	sweep(t, merged, true, merging)
}

func TestAFailureAtAnyMomentOfAMigration(t *testing.T) {
	sweep(t, "../../testdata/frozen/1-moved", true, func(dir string, access export.Access) error {
		_, err := Index(context.Background(), Options{Archive: dir, Workers: 1, Progress: quiet{}, Access: access})
		return err
	})
}

// A run that was stopped after it had stored the shorter of two versions must not let that version
// fix any bookmark.
func TestAnInterruptedRunSettlesNothing(t *testing.T) {
	input := file(t, chat(1, 9)+chats(2, 12, 0)+chat(1, 30))
	want := built(t, chat(1, 9)+chats(2, 12, 0)+chat(1, 30))
	dir, commits := newArchive(t), 0
	err := indexing(input)(dir, export.Access{Before: func(op disk.Op, paths ...string) error {
		if op == disk.Rename && strings.HasSuffix(paths[1], "manifest.json") {
			if commits++; commits > 3 {
				return syscall.EIO
			}
		}
		return nil
	}})
	if short := pagesOf(t, dir)["chat-001"]; err == nil || strings.Count(short, "\n") != 3 {
		t.Fatalf("the run was not stopped with the short version stored: %v, %s", err, short)
	}
	if err := indexing(input)(dir, export.Access{}); err != nil {
		t.Fatal(err)
	}
	if !maps.Equal(pagesOf(t, dir), pagesOf(t, want)) {
		t.Error("the resumed run gave other pages")
	}
}
