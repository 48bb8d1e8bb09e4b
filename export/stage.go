package export

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Staged is a part that is written where no reader looks, and not yet committed.
type Staged struct {
	Part
	files []stagedFile
}

type stagedFile struct {
	File
	at string
}

// An Indexer writes the search files of a part below dir, at the part's SearchPath and WordsPath.
// It is given the part's rows, without their turns.
type Indexer func(dir string, part Part, heads []Page) error

func (w *Writer) stage(path string, fill func(io.Writer) error) (staged stagedFile, err error) {
	staging, err := w.Scratch()
	if err != nil {
		return staged, err
	}
	staged.at = filepath.Join(staging, newName())
	err = w.fs.Create(staged.at, func(out io.Writer) (err error) {
		staged.File, err = measure(path, out, fill)
		return err
	})
	return staged, err
}

// stageFiles stages the pages, bookmarks and catalog of a part.
func (w *Writer) stageFiles(staged *Staged, pages, lines func(io.Writer) error, entries []catalogEntry) error {
	for i, fill := range []func(io.Writer) error{pages, lines, holding(encodeCatalog(entries))} {
		file, err := w.stage(staged.paths()[i], fill)
		if err != nil {
			return err
		}
		staged.files = append(staged.files, file)
	}
	return nil
}

// stageSearch stages whatever files an Indexer writes.
func (w *Writer) stageSearch(staged *Staged, index Indexer, heads []Page) error {
	staging, err := w.Scratch()
	if err != nil || staged.Search == SearchNone {
		return err
	}
	dir := filepath.Join(staging, newName())
	if err := index(dir, staged.Part, heads); err != nil {
		return err
	}
	return fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		file, err := w.adopt(dir, path)
		staged.files = append(staged.files, file)
		return err
	})
}

// adopt stages a file that a library wrote, giving it the mode of the archive's other files.
func (w *Writer) adopt(dir, path string) (stagedFile, error) {
	written := filepath.Join(dir, filepath.FromSlash(path))
	like, err := os.Stat(filepath.Join(w.dir, manifestFile))
	if err == nil {
		err = errors.Join(os.Chmod(written, like.Mode()), w.fs.Sync(written))
	}
	if err != nil {
		return stagedFile{}, err
	}
	file, err := measure(path, io.Discard, from(dir, path))
	return stagedFile{file, written}, err
}

// link stages a file of another archive, once it is checked: by a hard link, or else as a copy.
func (w *Writer) link(dir string, file File) (stagedFile, error) {
	staging, err := w.Scratch()
	if err = cmp.Or(err, file.Check(dir)); err != nil {
		return stagedFile{}, err
	}
	at := filepath.Join(staging, newName())
	if w.fs.Link(filepath.Join(dir, filepath.FromSlash(file.Path)), at) == nil {
		return stagedFile{file, at}, w.fs.Sync(at)
	}
	return w.stage(file.Path, from(dir, file.Path))
}
