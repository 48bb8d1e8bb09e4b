package export

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"dogear/bookmarkgen"
	"dogear/internal/llm/replies"
)

// Report is what Verify found.
type Report struct {
	OK       bool `json:"ok"`
	Finished bool `json:"finished"`
	Files    int  `json:"files"`
	Counts
	Problems []Problem `json:"problems"`
	// Repaired are the problems that Repair mended.
	Repaired []Problem `json:"repaired,omitempty"`
	// Leftovers are files of an interrupted or running writer. The next writer deletes them.
	Leftovers []string `json:"leftovers,omitempty"`
}

// Problem is a damaged file.
type Problem struct {
	// File is a path inside the archive.
	File  string `json:"file"`
	Cause string `json:"cause"`
	// Derived is set where Repair can rebuild the file, or do without it.
	Derived bool `json:"repairable"`
}

// Verify checks every file against the manifest, every page and bookmark against the rules, and the
// search index against the pages. It changes nothing, and an update may run beside it.
func Verify(ctx context.Context, dir string) (Report, error) {
	for {
		view, err := openLazily(dir)
		if damage, is := errors.AsType[*DamageError](err); is {
			return Report{Problems: []Problem{{File: damage.Path, Cause: damage.Cause.Error()}}}, nil
		} else if err != nil {
			return Report{}, err
		}
		report, err := view.verify(ctx)
		view.Close()
		if now, readErr := readManifest(dir); err != nil || report.OK || readErr != nil || now.Checksum == view.Manifest.Checksum {
			return report, err
		}
	}
}

func (v *View) verify(ctx context.Context) (Report, error) {
	m := v.Manifest
	report := Report{Finished: m.Finished, Files: len(m.Files), Counts: m.Totals(), Leftovers: m.leftovers(v.dir)}
	byPart, err := inParallel(v.parts, func(p *partReader) ([]error, error) { return v.verifyPart(ctx, p), ctx.Err() })
	if err != nil {
		return report, err
	}
	found := slices.Concat(byPart...)
	for _, path := range slices.Sorted(maps.Values(m.Notes)) {
		found = append(found, m.file(path).check(v.dir, from(v.dir, path)))
	}
	for _, err := range append(found, v.verifyOnce()) {
		if damage, is := errors.AsType[*DamageError](err); is {
			report.Problems = append(report.Problems, Problem{damage.Path, damage.Cause.Error(), m.derived(damage)})
		} else if err != nil {
			return report, err
		}
	}
	broken, err := replies.Verify(CacheDir(v.dir))
	for _, path := range broken {
		path, _ = filepath.Rel(v.dir, path) // it lies below
		report.Problems = append(report.Problems, Problem{filepath.ToSlash(path), errChecksum.Error(), true})
	}
	report.OK = len(report.Problems) == 0
	return report, err
}

// derived reports whether the archive has all it needs to mend a damage.
func (m *Manifest) derived(damage *DamageError) bool {
	return !strings.HasPrefix(damage.Path, pagesDir+"/") && damage.Path != m.Notes[ForgottenNote] && damage.Path != manifestFile
}

func (v *View) verifyPart(ctx context.Context, p *partReader) (found []error) {
	for _, path := range p.paths() {
		if err := v.Manifest.file(path).check(v.dir, from(v.dir, path)); err != nil {
			found = append(found, err)
		}
	}
	if len(found) > 0 {
		return found
	}
	labeller, err := v.Manifest.Options.offlineLabeller(nil)
	if err != nil {
		return []error{err}
	}
	var all []*Labelled
	var counts Counts
	err = p.each(ctx, func(c *Labelled) error {
		all = append(all, c)
		counts.Add(c.Counts(), 1)
		// A relabelling that has not finished leaves bookmarks made for another budget.
		if c.Labelling != v.Manifest.Options.Labelling() {
			return nil
		}
		if err := labeller.Check(c.Pages, c.Bookmarks, 0); err != nil {
			return damaged(v.dir, p.pagesPath(), fmt.Errorf("conversation %q: %w", c.ID, err))
		}
		return nil
	})
	if err == nil && (counts.Conversations != p.Conversations || counts.Pages != p.Pages || counts.Turns != p.Turns) {
		err = damaged(v.dir, p.catalogPath(), errors.New("its counts are not the manifest's"))
	}
	if err == nil && p.Search != SearchNone {
		err = p.verifyIndex(ctx, all, labeller.Lexicon())
	}
	return []error{err}
}

// verifyOnce checks that no conversation is in two parts.
func (v *View) verifyOnce() error {
	seen := map[Key]bool{}
	for _, p := range v.parts {
		list, _ := p.inOrder() // verifyPart reports a damaged catalog
		for _, s := range list {
			if seen[s.Key()] {
				return damaged(v.dir, p.pagesPath(), errors.New("it repeats a conversation of another part"))
			}
			seen[s.Key()] = true
		}
	}
	return nil
}

// verifyIndex gathers the postings of a part's conversations again, and compares the index with them.
func (p *partReader) verifyIndex(ctx context.Context, all []*Labelled, lex bookmarkgen.Lexicon) error {
	index, indexErr := p.index()
	rowOf, rowsErr := p.rowOf()
	if err := cmp.Or(indexErr, rowsErr); err != nil {
		return err
	}
	type place struct {
		c    *Labelled
		page int
	}
	var rows []place
	for _, c := range all {
		for page := range c.Pages {
			rows = append(rows, place{c, page})
		}
	}
	b := NewBuilder(p.Search, lex)
	for _, row := range rowOf {
		if row < 0 {
			b.index.addPage(nil)
		} else {
			b.indexPage(rows[row].c, rows[row].page, nil)
		}
	}
	return damaged(p.dir, p.searchPath(), index.holds(ctx, b.index, rowOf))
}

// holds checks that the index lists just the words and pages that it should, but for pages that have left.
func (r *indexReader) holds(ctx context.Context, want *postings, rowOf []int32) error {
	live := func(dst []uint64, b bucket) []uint64 {
		for fingerprint, pages := range b.words() {
			pages.each(func(page, _ int) {
				if rowOf[page] >= 0 {
					dst = append(dst, fingerprint<<32|uint64(page))
				}
			})
		}
		slices.Sort(dst)
		return dst
	}
	return guarded(func() error {
		var wanted, got []uint64
		for name, words := range want.invert() {
			listed, err := r.bucket(ctx, name)
			if err != nil {
				return err
			}
			if wanted, got = live(wanted[:0], words), live(got[:0], listed); !slices.Equal(got, wanted) {
				return errors.New("it does not agree with the pages")
			}
		}
		return nil
	})
}
