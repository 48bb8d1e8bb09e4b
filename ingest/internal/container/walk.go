package container

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"dogear/ingest/internal/value"
)

// The reasons for passing over a file.
const (
	otherType    = "file of another type"
	emptyFile    = "empty file"
	archiveInDir = "dogear archive"
)

// walker lists the files that the inputs name.
type walker struct {
	set *Set
	// seen holds the real paths met, so that a file is read once and a loop of links ends.
	seen     map[string]bool
	excluded fs.FileInfo
}

func (w *walker) addInput(ctx context.Context, input string) error {
	if input == "-" {
		return w.addStream(ctx, "stdin", w.set.options.Stdin)
	}
	info, err := os.Stat(input)
	switch {
	case err != nil && strings.ContainsAny(input, "*?["):
		return w.addGlob(ctx, input)
	case err != nil:
		return fmt.Errorf("%s: %w", input, withoutPath(err))
	case info.IsDir():
		return w.addFolder(ctx, input, "")
	case info.Mode().IsRegular():
		w.addFile(input, realPath(input), filepath.Base(input), info.Size(), true)
		return nil
	}
	pipe, err := os.Open(input)
	if err != nil {
		return err
	}
	defer pipe.Close()
	return w.addStream(ctx, input, pipe)
}

func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

func realPath(name string) string {
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		name = resolved
	}
	if absolute, err := filepath.Abs(name); err == nil {
		return absolute
	}
	return name
}

func (w *walker) addGlob(ctx context.Context, pattern string) error {
	root := filepath.Dir(pattern[:strings.IndexAny(pattern, "*?[")] + "x")
	matches, err := glob(pattern)
	if err != nil {
		return fmt.Errorf("%s: %w", pattern, err)
	}
	if len(matches) == 0 {
		return fmt.Errorf("%s: no file matches", pattern)
	}
	for _, match := range matches {
		below, _ := filepath.Rel(root, match)
		if err := w.addEntry(ctx, match, realPath(match), filepath.ToSlash(below)); err != nil {
			return err
		}
	}
	return nil
}

// glob is filepath.Glob, with "**" for any number of folders.
func glob(pattern string) ([]string, error) {
	before, after, deep := strings.Cut(filepath.ToSlash(pattern), "**/")
	if !deep {
		return filepath.Glob(pattern)
	}
	var matches []string
	for levels := ""; ; levels += "*/" {
		found, err := glob(before + levels + after)
		matches = append(matches, found...)
		if deeper, _ := filepath.Glob(before + levels + "*"); err != nil || len(deeper) == 0 || len(levels) > 64 {
			slices.Sort(matches)
			return matches, err
		}
	}
}

func (w *walker) addFolder(ctx context.Context, folder, below string) error {
	resolved := realPath(folder)
	if w.seen[resolved] {
		return nil
	}
	w.seen[resolved] = true
	entries, err := os.ReadDir(folder)
	if err != nil {
		w.addProblem(folder, value.Problemf(unreadable, "%v", withoutPath(err)))
	}
	for _, entry := range entries {
		name, target := filepath.Join(folder, entry.Name()), filepath.Join(resolved, entry.Name())
		if entry.Type()&fs.ModeSymlink != 0 {
			target = realPath(target)
		}
		if err := w.addEntry(ctx, name, target, path.Join(below, entry.Name())); err != nil {
			return err
		}
	}
	return nil
}

// addEntry adds what a folder or a glob holds, which the user did not name one by one.
func (w *walker) addEntry(ctx context.Context, name, resolved, below string) error {
	info, err := os.Stat(name)
	switch {
	case isHousekeeping(filepath.Base(name)) && (err != nil || !os.SameFile(info, w.excluded)):
		w.addSkipped(name, otherType)
	case err != nil:
		w.addProblem(name, value.Problemf(unreadable, "%v", withoutPath(err)))
	case info.Mode().IsRegular():
		w.addFile(name, resolved, below, info.Size(), false)
	case !info.IsDir():
		w.addSkipped(name, otherType)
	case os.SameFile(info, w.excluded):
	case isArchiveFolder(name):
		w.addSkipped(name, archiveInDir)
	default:
		return w.addFolder(ctx, name, below)
	}
	return ctx.Err()
}

// isHousekeeping reports hidden files, and those that Spark, Delta Lake and macOS leave.
func isHousekeeping(base string) bool {
	return strings.HasPrefix(base, ".") || value.In("_SUCCESS _temporary _delta_log _spark_metadata _metadata _common_metadata __MACOSX", base) ||
		strings.HasPrefix(base, "_committed_") || strings.HasPrefix(base, "_started_")
}

func isArchiveFolder(folder string) bool {
	manifest, err := os.Open(filepath.Join(folder, "manifest.json"))
	if err != nil {
		return false
	}
	defer manifest.Close()
	start, _ := io.ReadAll(io.LimitReader(manifest, 4096))
	return bytes.Contains(start, []byte("dogear"))
}

func (w *walker) addSkipped(name, reason string) { w.add(&File{Path: name, Skipped: reason}) }

func (w *walker) addProblem(name string, problem *value.Problem) {
	w.add(&File{Path: name, Problem: problem})
}

func (w *walker) add(f *File) {
	f.set, f.Path, f.ID = w.set, strings.ToValidUTF8(f.Path, "\uFFFD"), strings.ToValidUTF8(f.ID, "\uFFFD")
	w.set.Files = append(w.set.Files, f)
}

func (w *walker) addFile(name, resolved, below string, size int64, named bool) {
	if w.seen[resolved] {
		return
	}
	f := &File{Path: name, ID: below, onDisk: name, Size: size, named: named}
	if named || mayHoldChat(name) {
		w.seen[resolved] = true
	}
	w.addStored(f)
}

func (w *walker) addStored(f *File) {
	switch extension := extensionOf(f.Path); {
	case !f.named && !mayHoldChat(f.Path):
		w.addSkipped(f.Path, otherType)
	case value.In("xlsx xls ods numbers", extension):
		w.addProblem(f.Path, value.Problemf(unreadable, "this is a spreadsheet; save it as CSV"))
	case f.member == nil && (extension == "zip" || f.named && !value.In(chatExtensions, extension) && f.isZip()):
		w.addZip(f)
	default:
		w.add(f)
	}
}

// addStream keeps a copy of a pipe, since the input is read more than once.
func (w *walker) addStream(ctx context.Context, name string, stream io.Reader) error {
	if stream == nil || w.seen[name] {
		return nil
	}
	w.seen[name] = true
	var copied stored
	done := make(chan error, 1)
	go func() {
		var err error
		copied, err = w.set.spool(stream, 8<<20)
		done <- err
	}()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case err := <-done:
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		w.addStored(&File{Path: name, copied: copied, Size: copied.Size(), named: true})
		return nil
	}
}

func (w *walker) addZip(f *File) {
	source, closer, err := f.openStored()
	if err != nil {
		w.addProblem(f.Path, value.Problemf(unreadable, "%v", withoutPath(err)))
		return
	}
	w.set.closeLater(closer)
	members, err := zip.NewReader(source, f.Size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // Nothing is unpacked under a member's name.
		w.addProblem(f.Path, value.Problemf(damagedFile, "%v; fetch it again", err))
		return
	}
	if len(members.File) == 0 {
		w.addSkipped(f.Path, emptyFile)
	}
	slices.SortStableFunc(members.File, func(a, b *zip.File) int { return strings.Compare(a.Name, b.Name) })
	for _, member := range members.File {
		w.addMember(f, member)
	}
}

func (w *walker) addMember(archive *File, member *zip.File) {
	inner := strings.TrimPrefix(member.Name, "./")
	f := &File{Path: archive.Path + "/" + inner, ID: inner, member: member, Size: int64(min(member.CompressedSize64, uint64(archive.Size)))}
	if !archive.named {
		f.ID = archive.ID + "/" + inner
	}
	switch {
	case member.FileInfo().IsDir():
	case slices.ContainsFunc(strings.Split(inner, "/"), func(step string) bool { return step != ".." && isHousekeeping(step) }):
		w.addSkipped(f.Path, otherType)
	case member.Flags&1 != 0:
		w.addProblem(f.Path, value.Problemf(unreadable, "it is encrypted; unpack it first"))
	default:
		w.addStored(f)
	}
}
