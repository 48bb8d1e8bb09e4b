package export

import (
	"bytes"
	"cmp"
	"io"
	"slices"

	"github.com/go-json-experiment/json"

	"dogear/internal/pack"
)

// RowsWithout gives, for each row of the part, its row in a copy without some conversations, or -1.
func (p *PartReader) RowsWithout(leaving map[Key]bool) ([]int32, error) {
	list, err := p.List()
	rows, next := make([]int32, 0, p.Pages), int32(0)
	for _, s := range list {
		for range s.entry.pages {
			if leaving[s.Key()] {
				rows = append(rows, -1)
			} else {
				rows, next = append(rows, next), next+1
			}
		}
	}
	return rows, err
}

// StageCopy stages a part of this archive or of another, without some of its conversations. It
// returns nil if none is left. Row groups that lose no row are copied undecoded, and the files of a
// part that loses nothing are linked. The conversations of another archive count as written now.
func (w *Writer) StageCopy(p *PartReader, leaving map[Key]bool, index Indexer) (*Staged, error) {
	entries, err := p.entries()
	if err != nil || len(leaving) == p.Conversations {
		return nil, err
	}
	staged := &Staged{Part: p.Part}
	if entries = slices.Clone(entries); p.dir != w.dir {
		run := w.Manifest().Run
		staged.Changed = run + 1
		for i := range entries {
			entries[i].run, entries[i].changed = run, run+1
		}
	}
	if len(leaving) == 0 {
		return staged, w.stageLinks(staged, p, entries)
	}
	staged.Name = newName()
	return staged, w.stageRest(staged, p, entries, leaving, index)
}

func (w *Writer) stageLinks(staged *Staged, p *PartReader, entries []catalogEntry) (err error) {
	staged.files = make([]stagedFile, len(p.Files))
	for i, file := range p.Files {
		if file.Path == p.CatalogPath() {
			staged.files[i], err = w.stage(file.Path, holding(encodeCatalog(entries)))
		} else {
			staged.files[i], err = w.link(p.dir, file)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (w *Writer) stageRest(staged *Staged, p *PartReader, entries []catalogEntry, leaving map[Key]bool, index Indexer) error {
	// Damage must not pass into a file with a new checksum.
	pageData, pagesErr := p.ReadFile(p.PagesPath())
	oldLines, linesErr := p.ReadFile(p.bookmarksPath())
	rows, rowsErr := p.RowsWithout(leaving)
	if err := cmp.Or(pagesErr, linesErr, rowsErr); err != nil {
		return err
	}
	oldLines = bytes.ReplaceAll(oldLines, []byte(`"part":"`+p.Name), []byte(`"part":"`+staged.Name))
	lines, entries := p.linesWithout(oldLines, entries, leaving, &staged.Counts)
	pages := func(out io.Writer) error { return copyPages(out, pageData, rows, &staged.Counts) }
	if err := w.stageFiles(staged, pages, holding(lines), entries); err != nil || p.Search == SearchNone {
		return err
	}
	heads := make([]Page, 0, staged.Pages)
	for raw := range bytes.Lines(lines) {
		var line Line
		if err := json.Unmarshal(raw, &line); err != nil {
			return Damaged(p.dir, p.bookmarksPath(), err)
		}
		heads = append(heads, line.Heads()...)
	}
	return w.stageSearch(staged, index, heads)
}

// linesWithout gives the bookmarks file and the catalog of a copy, and takes what leaves off the counts.
func (p *PartReader) linesWithout(old []byte, entries []catalogEntry, leaving map[Key]bool, counts *Counts) ([]byte, []catalogEntry) {
	list, _ := p.List() // RowsWithout has read it
	lines, places := make([]byte, 0, len(old)), map[uint32]place{}
	var next place
	for _, s := range list {
		if e := s.entry; leaving[e.key] {
			counts.Conversations--
			counts.FallbackPages -= int(e.fallbackPages)
		} else {
			line := old[e.lineOffset:][:e.lineSize]
			lines, places[e.row] = append(lines, line...), next.take(e.pages, line)
		}
	}
	kept := entries[:0]
	for _, e := range entries {
		if at, stays := places[e.row]; stays {
			kept = append(kept, e.at(at))
		}
	}
	return lines, kept
}

// copyPages writes the rows of a pages file that have a new row, and takes the others off the counts.
func copyPages(out io.Writer, data []byte, newRows []int32, counts *Counts) error {
	file, err := openPageFile(bytes.NewReader(data), int64(len(data)), false)
	if err != nil {
		return err
	}
	w := newPageWriter(out)
	for i, group := range file.groups {
		if first, end := file.start(i), file.ends[i]; slices.Contains(newRows[first:end], -1) {
			err = w.copyRows(file, first, newRows[first:end], counts)
		} else {
			err = w.copyRowGroup(group)
		}
		if err != nil {
			return err
		}
	}
	return w.close()
}

func (w *pageWriter) copyRows(file *pageFile, first int, newRows []int32, counts *Counts) error {
	rows, err := file.read(first, first+len(newRows))
	if err != nil {
		return err
	}
	var packed []byte
	for i := range rows {
		if newRows[i] < 0 {
			counts.Add(pageCounts(rows[i].Turns, rows[i].Keywords), -1)
		} else {
			packed = appendPage(packed, &rows[i])
		}
	}
	return w.write(pack.Reader(packed))
}
