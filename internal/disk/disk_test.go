package disk

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
)

func TestEachChangeIsSyncedBeforeTheNextRestsOnIt(t *testing.T) {
	top := t.TempDir()
	var got []string
	f := FS{Before: func(op Op, paths ...string) error {
		got = append(got, op+" "+filepath.ToSlash(strings.TrimPrefix(paths[0], top)))
		return nil
	}}
	dir := filepath.Join(top, "a", "b")
	err := errors.Join(f.MkdirAll(dir), f.MkdirAll(dir), f.WriteFile(filepath.Join(dir, "c"), nil))
	want := []string{"mkdir /a", "sync ", "mkdir /a/b", "sync /a", "create /a/b/c.tmp", "write /a/b/c.tmp", "sync /a/b/c.tmp", "rename /a/b/c.tmp", "sync /a/b"}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestAFailedWriteLeavesTheOldContent(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	if err := (FS{}).WriteFile(path, []byte("old")); err != nil {
		t.Fatal(err)
	}
	for _, failing := range []Op{Create, Write, Sync, Rename} {
		err := FS{Before: func(op Op, _ ...string) error {
			if op == failing {
				return syscall.ENOSPC
			}
			return nil
		}}.WriteFile(path, []byte("new"))
		if got, _ := os.ReadFile(path); string(got) != "old" || !errors.Is(err, syscall.ENOSPC) || !strings.Contains(err.Error(), path) {
			t.Errorf("a failed %s gave %v and left %q", failing, err, got)
		}
	}
}

func TestGuardedTurnsAPanicIntoAnError(t *testing.T) {
	if err := Guarded(func() error { panic("bad footer") }); err == nil || !strings.Contains(err.Error(), "bad footer") {
		t.Errorf("got %v", err)
	}
}
