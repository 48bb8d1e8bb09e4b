// Package verify checks an archive against its manifest and its rules, and rebuilds what can be
// derived from the pages.
package verify

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"dogear/bookmarkgen"
	"dogear/export"
	"dogear/internal/llm/replies"
	"dogear/internal/parallel"
	"dogear/internal/search"
)

// Report is what Run found.
type Report struct {
	OK       bool `json:"ok"`
	Finished bool `json:"finished"`
	Files    int  `json:"files"`
	export.Counts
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

// Run checks every file against the manifest, every page and bookmark against the rules, and the
// search files against the pages. It changes nothing, and an update may run beside it.
func Run(ctx context.Context, dir string) (report Report, err error) {
	for checked := ""; err == nil && !report.OK; {
		view, openErr := export.OpenLazily(dir)
		if damage, is := errors.AsType[*export.DamageError](openErr); is {
			return Report{Problems: []Problem{{File: damage.Path, Cause: damage.Cause.Error()}}}, nil
		} else if openErr != nil {
			return Report{}, openErr
		}
		// What looked like damage may have been a commit that took files away.
		if view.Manifest.Checksum == checked {
			view.Close()
			break
		}
		report, err = check(ctx, view)
		checked = view.Manifest.Checksum
		view.Close()
	}
	return report, err
}

func check(ctx context.Context, v *export.View) (Report, error) {
	m := v.Manifest
	report := Report{Finished: m.Finished, Files: len(m.Files), Counts: m.Totals(), Leftovers: m.Leftovers(v.Dir)}
	byPart, err := parallel.Map(ctx, 0, v.Parts, func(ctx context.Context, p *export.PartReader) ([]error, error) { return checkPart(ctx, v, p), nil })
	if err != nil {
		return report, err
	}
	found := slices.Concat(byPart...)
	for _, path := range slices.Sorted(maps.Values(m.Notes)) {
		found = append(found, m.File(path).Check(v.Dir))
	}
	for _, err := range append(found, checkOnce(v)) {
		if damage, is := errors.AsType[*export.DamageError](err); is {
			report.Problems = append(report.Problems, Problem{damage.Path, damage.Cause.Error(), damage.Repairable()})
		} else if err != nil {
			return report, err
		}
	}
	broken, err := replies.Verify(export.CacheDir(v.Dir))
	for _, path := range broken {
		path, _ = filepath.Rel(v.Dir, path) // it lies below
		report.Problems = append(report.Problems, Problem{filepath.ToSlash(path), "its checksum does not match", true})
	}
	report.OK = len(report.Problems) == 0
	return report, err
}

func checkPart(ctx context.Context, v *export.View, p *export.PartReader) (found []error) {
	for _, file := range p.Files {
		if err := file.Check(v.Dir); err != nil {
			found = append(found, err)
		}
	}
	if len(found) > 0 {
		return found
	}
	all, err := checkConversations(ctx, v.Manifest.Options, p)
	// Nothing reads the search files of format 1.
	if err == nil && v.Manifest.Version > 1 {
		err = search.Check(ctx, p, all)
	}
	return []error{err}
}

func checkConversations(ctx context.Context, o export.Options, p *export.PartReader) (all []*export.Conversation, err error) {
	labeller, err := bookmarkgen.NewLabeller(bookmarkgen.Options{Strategy: o.Strategy, Tokens: o.BookmarkTokens})
	if err != nil {
		return nil, err
	}
	var counts export.Counts
	err = p.Each(ctx, func(c *export.Conversation) error {
		all = append(all, c)
		counts.Add(c.Counts(), 1)
		// A relabelling that has not finished leaves bookmarks made for another budget.
		if c.Labelling != o.Labelling() {
			return nil
		}
		older := 0
		for older < len(c.Pages) && c.Pages[older].Number <= c.Migrated {
			older++
		}
		if err := labeller.Check(c.Pages, c.Bookmarks, older); err != nil {
			return p.Damaged(p.PagesPath(), fmt.Errorf("conversation %q: %w", c.ID, err))
		}
		return nil
	})
	if err == nil && (counts.Conversations != p.Conversations || counts.Pages != p.Pages || counts.Turns != p.Turns) {
		err = p.Damaged(p.CatalogPath(), errors.New("its counts are not the manifest's"))
	}
	return all, err
}

// checkOnce checks that no conversation is in two parts.
func checkOnce(v *export.View) error {
	seen := map[export.Key]bool{}
	for _, p := range v.Parts {
		list, _ := p.List() // checkPart reports a damaged catalog
		for _, s := range list {
			if seen[s.Key()] {
				return p.Damaged(p.PagesPath(), errors.New("it repeats a conversation of another part"))
			}
			seen[s.Key()] = true
		}
	}
	return nil
}
