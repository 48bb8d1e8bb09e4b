package ingest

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
)

// The reasons for passing over a file.
const (
	otherType    = "file of another type"
	companion    = "companion file"
	emptyFile    = "empty file"
	archiveInDir = "dogear archive"
)

// walker lists the files that the inputs name.
type walker struct {
	in *Input
	// seen holds the real paths met, so that a file is read once and a loop of links ends.
	seen     map[string]bool
	excluded fs.FileInfo
}

func newWalker(in *Input) *walker {
	w := &walker{in: in, seen: map[string]bool{}}
	w.excluded, _ = os.Stat(in.rules.Exclude) // An archive that does not exist yet needs no excluding.
	return w
}

func (w *walker) addInput(ctx context.Context, input string) error {
	if input == "-" {
		return w.addStream(ctx, "stdin", w.in.rules.Stdin)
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
		w.addProblem(folder, rejection(unreadable, "%v", withoutPath(err)))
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
		w.addProblem(name, rejection(unreadable, "%v", withoutPath(err)))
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
	return strings.HasPrefix(base, ".") || hasWord("_SUCCESS _temporary _delta_log _spark_metadata _metadata _common_metadata __MACOSX", base) ||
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

func (w *walker) addSkipped(name, reason string) { w.add(&file{name: name, skipped: reason}) }

func (w *walker) addProblem(name string, problem *Reject) { w.add(&file{name: name, problem: problem}) }

func (w *walker) add(f *file) {
	f.input, f.name, f.id = w.in, strings.ToValidUTF8(f.name, "\uFFFD"), strings.ToValidUTF8(f.id, "\uFFFD")
	f.partition = partitionOf(f.id)
	w.in.files = append(w.in.files, f)
}

func (w *walker) addFile(name, resolved, below string, size int64, named bool) {
	if w.seen[resolved] {
		return
	}
	f := &file{name: name, id: below, path: name, size: size, named: named}
	if named || mayHoldChat(name) {
		w.seen[resolved] = true
	}
	w.addStored(f)
}

func (w *walker) addStored(f *file) {
	switch extension := extensionOf(f.name); {
	case !f.named && !mayHoldChat(f.name):
		w.addSkipped(f.name, otherType)
	case hasWord("xlsx xls ods numbers", extension):
		w.addProblem(f.name, rejection(unreadable, "this is a spreadsheet; save it as CSV"))
	case f.member == nil && (extension == "zip" || f.named && !hasWord(chatExtensions, extension) && f.startsWith(zipMagic)):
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
	done := make(chan spooled, 1)
	go func() {
		copied, err := w.in.spool(stream, 8<<20)
		done <- spooled{copied, err}
	}()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case o := <-done:
		if o.err != nil {
			return fmt.Errorf("%s: %w", name, o.err)
		}
		w.addStored(&file{name: name, copied: o.stored, size: o.stored.Size(), named: true})
		return nil
	}
}

func (w *walker) addZip(f *file) {
	source, closer, err := f.openStored()
	if err != nil {
		w.addProblem(f.name, rejection(unreadable, "%v", withoutPath(err)))
		return
	}
	w.in.closeLater(closer)
	members, err := zip.NewReader(source, f.size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // Nothing is unpacked under a member's name.
		w.addProblem(f.name, rejection(damagedFile, "%v; fetch it again", err))
		return
	}
	if len(members.File) == 0 {
		w.addSkipped(f.name, emptyFile)
	}
	slices.SortStableFunc(members.File, func(a, b *zip.File) int { return strings.Compare(a.Name, b.Name) })
	for _, member := range members.File {
		w.addMember(f, member)
	}
}

func (w *walker) addMember(archive *file, member *zip.File) {
	inner := strings.TrimPrefix(member.Name, "./")
	f := &file{name: archive.name + "/" + inner, id: inner, member: member, size: int64(min(member.CompressedSize64, uint64(archive.size)))}
	if !archive.named {
		f.id = archive.id + "/" + inner
	}
	switch {
	case member.FileInfo().IsDir():
	case slices.ContainsFunc(strings.Split(inner, "/"), func(step string) bool { return step != ".." && isHousekeeping(step) }):
		w.addSkipped(f.name, otherType)
	case member.Flags&1 != 0:
		w.addProblem(f.name, rejection(unreadable, "it is encrypted; unpack it first"))
	default:
		w.addStored(f)
	}
}
