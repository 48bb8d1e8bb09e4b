package export

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"path/filepath"
	"strings"
	"sync"

	"dogear/bookmarkgen"
	"dogear/internal/disk"
)

// MergeReport says what a merged archive holds.
type MergeReport struct {
	Shards int `json:"shards"`
	Counts
	// Repeated counts the copies left out because a shard, or the archive, had as much or more.
	Repeated int `json:"repeated"`
	// Forgotten counts the conversations left out because a shard, or the archive, had forgotten them.
	Forgotten int `json:"forgotten"`
}

// A merging is the plan of one Merge.
type merging struct {
	w *Writer
	// views has the target first, so that its copy of a conversation wins a tie.
	views     []*View
	report    MergeReport
	forgotten Forgotten
	leaving   map[*partReader]map[Key]bool
	// tainted parts must be written anew: they index something forgotten, or hold something regrown.
	tainted map[*partReader]bool
	// regrown has the conversations that stay with other bookmarks than their shard gave them.
	regrown  map[Key]*Labelled
	labeller func() (*bookmarkgen.Labeller, error)
}

// Merge brings shards together in dir without labelling again, linking their files where it can.
// What dir already holds counts as one more shard, so the same merge again changes nothing.
func Merge(ctx context.Context, shards []string, dir string, files disk.FS) (report MergeReport, err error) {
	g := &merging{views: []*View{nil}, forgotten: Forgotten{}, leaving: map[*partReader]map[Key]bool{}, tainted: map[*partReader]bool{}, regrown: map[Key]*Labelled{}}
	g.labeller = sync.OnceValues(g.newLabeller)
	for _, shard := range shards {
		view, err := OpenView(shard)
		if err != nil {
			return report, err
		}
		defer view.Close()
		g.views = append(g.views, view)
	}
	if err := checkShards(g.views[1:], dir); err != nil {
		return report, err
	}
	if g.w, err = LockOrCreate(dir, files); err != nil {
		return report, err
	}
	if err := g.run(ctx); err != nil {
		return report, errors.Join(err, g.w.Abandon())
	}
	g.report.Shards, g.report.Counts = len(shards), g.w.Manifest().Totals()
	return g.report, g.w.Close()
}

func (g *merging) run(ctx context.Context) (err error) {
	if g.views[0], err = OpenView(g.w.dir); err != nil {
		return err
	}
	defer g.views[0].Close()
	if target := g.views[0]; len(target.parts) > 0 {
		if err := checkTarget(target, g.views[1]); err != nil {
			return err
		}
	}
	for _, view := range g.views {
		forgotten, err := view.Forgotten()
		if err != nil {
			return err
		}
		g.forgotten.Add(forgotten)
	}
	if err := g.choose(ctx); err != nil {
		return err
	}
	change, err := g.stage(ctx)
	if err != nil {
		return err
	}
	return g.w.Commit(ctx, change)
}

// stage prepares the change that brings every part in.
func (g *merging) stage(ctx context.Context) (Change, error) {
	target, first := g.views[0], g.views[1].Manifest
	if len(target.parts) == 0 {
		// Parts that are written anew follow the archive's options.
		if err := g.w.Commit(ctx, Change{Edit: func(m *Manifest) { m.Options, m.Finished = first.Options, false }}); err != nil {
			return Change{}, err
		}
	}
	var fresh [][]*partReader
	var brought []*Staged
	var dropped []Stored
	run := uint32(0)
	for _, view := range g.views {
		run = max(run, view.Manifest.Run)
		for _, p := range view.parts {
			switch {
			case g.tainted[p]:
				fresh = append(fresh, []*partReader{p})
			case view == target:
				for key := range g.leaving[p] {
					dropped = append(dropped, Stored{p, &card{key: key}})
				}
			case len(g.leaving[p]) < p.Conversations:
				staged, err := g.bring(p, view.Manifest)
				if err = cmp.Or(err, ctx.Err()); err != nil {
					return Change{}, err
				}
				brought = append(brought, staged)
			}
		}
	}
	change, err := g.w.repack(ctx, fresh, g.staying)
	change.Add, change.Drop = append(change.Add, brought...), dropped
	change.Edit = func(m *Manifest) { m.Finished, m.Run, m.Shard = true, run, "" }
	return change, cmp.Or(err, g.stageNotes(&change))
}

func (g *merging) staying(ctx context.Context, p *partReader, visit func(*Labelled) error) error {
	return p.each(ctx, func(c *Labelled) error {
		if g.leaving[p][KeyOf(c.ID)] {
			return nil
		}
		return visit(cmp.Or(g.regrown[KeyOf(c.ID)], c))
	})
}

// bring stages a shard's part, under a family name that the archive cannot have yet.
func (g *merging) bring(p *partReader, m *Manifest) (staged *Staged, err error) {
	staged, paths := &Staged{Part: p.Part}, p.paths()
	if len(g.leaving[p]) > 0 {
		if staged, err = g.w.without(p, m, g.leaving[p]); err != nil {
			return nil, err
		}
		paths = p.searchPaths()
	}
	staged.Family = newName()
	for _, path := range paths {
		file, err := g.w.link(p.dir, m.file(path))
		if err != nil {
			return nil, err
		}
		file.Path = strings.Replace(path, p.searchPath(), staged.searchPath(), 1)
		staged.files = append(staged.files, file)
	}
	return staged, nil
}

// link stages a file of another archive, once it is checked: by a hard link, or else as a copy.
func (w *Writer) link(dir string, file File) (stagedFile, error) {
	staging, err := w.Scratch()
	if err = cmp.Or(err, file.check(dir, from(dir, file.Path))); err != nil {
		return stagedFile{}, err
	}
	at := filepath.Join(staging, newName())
	if w.fs.Link(filepath.Join(dir, filepath.FromSlash(file.Path)), at) == nil {
		return stagedFile{file, at}, w.fs.Sync(at)
	}
	return w.stage(file.Path, from(dir, file.Path))
}

func (g *merging) stageNotes(change *Change) error {
	origins := Origins{}
	for _, view := range g.views {
		// A file that a shard still names may be named after something forgotten elsewhere.
		if known, _ := view.Forgotten(); maps.Equal(known, g.forgotten) {
			more, err := view.Origins()
			if err != nil {
				return err
			}
			maps.Copy(origins, more)
		}
	}
	err := SetNote(g.w, change, OriginsNote, origins.Files())
	if len(g.forgotten) > 0 {
		err = errors.Join(err, SetNote(g.w, change, ForgottenNote, g.forgotten))
	}
	if g.views[0].Manifest.Notes[CommonNote] != "" {
		return err
	}
	common, readErr := g.views[1].Common()
	return errors.Join(err, readErr, SetNote(g.w, change, CommonNote, common))
}
