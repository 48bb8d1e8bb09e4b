package export

import (
	"context"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"sync"

	"dogear/internal/disk"
)

// Change is what one commit does.
type Change struct {
	Add []*Staged
	// Drop are conversations that leave their parts, because Add holds them anew.
	Drop []Stored
	// Notes replaces notes. A zero value removes one.
	Notes map[Note]StagedNote
	// Edit, if set, changes the manifest's other fields.
	Edit func(*Manifest)
	// retire names the families that leave whole.
	retire []string
}

// Commit makes a change, whole or not at all: it moves the staged files in, swaps the manifest,
// and deletes the files that are no longer needed. A change that changes nothing writes nothing.
func (w *Writer) Commit(ctx context.Context, change Change) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if err := w.rewriteParts(ctx, &change); err != nil {
		return err
	}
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
	next.Parts = slices.DeleteFunc(slices.Clone(m.Parts), func(p Part) bool { return slices.Contains(change.retire, p.Family) })
	var staged []stagedFile
	for _, part := range change.Add {
		next.Parts, staged = append(next.Parts, part.Part), append(staged, part.files...)
	}
	next.Notes = map[Note]string{}
	maps.Copy(next.Notes, m.Notes)
	for note, file := range change.Notes {
		if delete(next.Notes, note); file.at != "" {
			next.Notes[note] = file.Path
			if file.Path != m.Notes[note] {
				staged = append(staged, stagedFile(file))
			}
		}
	}
	if change.Edit != nil {
		change.Edit(&next)
	}

	added := map[string]File{}
	for _, file := range staged {
		added[file.Path] = file.File
	}
	next.Files = nil
	for _, path := range next.paths() {
		file, isNew := added[path]
		if !isNew {
			file = m.file(path)
		}
		next.Files = append(next.Files, file)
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
	next.Instruction, next.Tool = Instruction, RecallTool()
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
func ownedDirs() []string { return []string{pagesDir, bookmarksDir, catalogDir, searchDir, notesDir} }

// ownName matches the names that a writer gives. Other files are never deleted.
var ownName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^([a-z]+-)?[0-9a-f]{12}(\.(parquet|jsonl|json|bin))?$`)
})

// leftovers lists what a writer made in the archive's folders and the manifest does not name.
func (m *Manifest) leftovers(dir string) (paths []string) {
	needed := map[string]bool{}
	for _, file := range m.Files {
		needed[file.Path], needed[path.Dir(file.Path)] = true, true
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

func (w *Writer) sweep() error { return w.remove(w.manifest.leftovers(w.dir)) }

// tidy is sweep when nothing is being staged.
func (w *Writer) tidy() error {
	paths := w.manifest.leftovers(w.dir)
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
