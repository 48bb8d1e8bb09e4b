package export

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"dogear/internal/disk"
)

// Change is what one commit does.
type Change struct {
	Add []*Staged
	// Retire names the parts that leave.
	Retire []string
	// Notes replaces notes. A zero value removes one.
	Notes map[Note]StagedNote
	// Edit, if set, changes the manifest's other fields.
	Edit func(*Manifest)
}

// Commit makes a change, whole or not at all: it moves the staged files in, swaps the manifest,
// and deletes the files that are no longer needed. A change that changes nothing writes nothing.
func (w *Writer) Commit(change Change) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	next, staged := w.manifest.with(change)
	if err := w.moveIn(staged); err != nil {
		return err
	}
	if err := w.publish(next); err != nil {
		return err
	}
	return w.sweep()
}

// with returns the manifest after a change, and the files that it adds.
func (m *Manifest) with(change Change) (*Manifest, []stagedFile) {
	next := *m
	next.Parts = slices.DeleteFunc(slices.Clone(m.Parts), func(p Part) bool { return slices.Contains(change.Retire, p.Name) })
	next.Files = nil
	for _, part := range next.Parts {
		next.Files = append(next.Files, m.FilesOf(part)...)
	}
	var staged []stagedFile
	for _, part := range change.Add {
		next.Parts, staged = append(next.Parts, part.Part), append(staged, part.files...)
	}
	next.Notes = map[Note]string{}
	for note, path := range m.Notes {
		if file, changed := change.Notes[note]; !changed || file.Path == path {
			next.Notes[note], next.Files = path, append(next.Files, m.File(path))
		}
	}
	for note, file := range change.Notes {
		if file.at != "" && file.Path != m.Notes[note] {
			next.Notes[note], staged = file.Path, append(staged, stagedFile(file))
		}
	}
	for _, file := range staged {
		next.Files = append(next.Files, file.File)
	}
	slices.SortFunc(next.Files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	if change.Edit != nil {
		change.Edit(&next)
	}
	return &next, staged
}

func (w *Writer) moveIn(staged []stagedFile) error {
	dirs := map[string]bool{}
	for _, file := range staged {
		to := filepath.Join(w.dir, filepath.FromSlash(file.Path))
		if err := w.fs.MkdirAll(filepath.Dir(to)); err != nil {
			return err
		}
		if err := w.fs.Rename(file.at, to); err != nil {
			return err
		}
		dirs[filepath.Dir(to)] = true
	}
	return w.syncAll(dirs)
}

func (w *Writer) syncAll(dirs map[string]bool) error {
	for _, dir := range slices.Sorted(maps.Keys(dirs)) {
		if err := w.fs.Sync(dir); err != nil {
			return err
		}
	}
	return nil
}

func (w *Writer) publish(next *Manifest) error {
	data, err := next.encode()
	if err != nil {
		return err
	}
	if next, err = decodeManifest(w.dir, data); err != nil {
		return err
	}
	if w.manifest != nil && w.manifest.Checksum == next.Checksum {
		return nil
	}
	if err := w.fs.WriteFile(filepath.Join(w.dir, manifestFile), data); err != nil {
		return err
	}
	w.manifest = next
	return nil
}

// ownedDirs lists the folders that hold the manifest's files.
func ownedDirs() []string {
	return []string{pagesDir, bookmarksDir, catalogDir, searchDir, wordsDir, notesDir}
}

// ownName matches the names that a writer gives. Other files are never deleted.
var ownName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^([a-z]+-)?[0-9a-f]{12}(\.(parquet|jsonl|json|bin))?$`)
})

// Leftovers lists what a writer made in the archive's folders and the manifest does not name.
func (m *Manifest) Leftovers(dir string) (paths []string) {
	needed := map[string]bool{}
	for _, file := range m.Files {
		for name := file.Path; name != "."; name = path.Dir(name) {
			needed[name] = true
		}
	}
	for _, owned := range ownedDirs() {
		entries, _ := os.ReadDir(filepath.Join(dir, owned)) // a missing folder has none
		for _, entry := range entries {
			if name := owned + "/" + entry.Name(); !needed[name] && ownName().MatchString(entry.Name()) {
				paths = append(paths, name)
			}
		}
	}
	return paths
}

func (w *Writer) sweep() error { return w.remove(w.manifest.Leftovers(w.dir)) }

// tidy is sweep when nothing is being staged.
func (w *Writer) tidy() error {
	paths := w.manifest.Leftovers(w.dir)
	for _, name := range []string{stagingDir, manifestFile + disk.TempSuffix} {
		if exists(filepath.Join(w.dir, name)) {
			paths = append(paths, name)
		}
	}
	return w.remove(paths)
}

func (w *Writer) remove(paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	// The manifest that let these files go must be durable before they do.
	if err := w.fs.Sync(w.dir); err != nil {
		return err
	}
	dirs := map[string]bool{}
	for _, name := range paths {
		name = filepath.Join(w.dir, filepath.FromSlash(name))
		if err := w.fs.RemoveAll(name); err != nil {
			return err
		}
		dirs[filepath.Dir(name)] = true
	}
	return w.syncAll(dirs)
}
