// Package merge brings shards together in one archive, without labelling them again.
//
// A conversation that is new and that only one shard has is taken over as it is, and its files are
// linked where they can be. Every other ticket that has changed since the last merge is joined to the
// archive as a record of a log would be. So the archive keeps its page numbers, and what it or any
// shard has forgotten stays out.
package merge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"dogear/export"
	"dogear/internal/parallel"
	"dogear/internal/search"
	"dogear/internal/ticket"
	"dogear/internal/update"
)

// Report says what a merged archive holds.
type Report struct {
	Shards int `json:"shards"`
	export.Counts
	// Repeated counts the copies of tickets that added nothing, and Forgotten those that were left
	// out, in part or whole, because a shard or the archive keeps them out.
	Repeated  int `json:"repeated"`
	Forgotten int `json:"forgotten"`
}

// A merging is the state of one Run.
type merging struct {
	editor *update.Editor
	target *update.State
	shards []*update.State
	// options are the shards'.
	options export.Options
	joiner  *update.Joiner
	// seen has the digests of the tickets that the last merge was given, and given those of this one.
	seen, given map[uint64]bool
	// hadKey has the conversations that the archive has had and no longer has.
	hadKey map[export.Key]bool

	mu       sync.Mutex
	report   Report
	conflict error
}

// Run merges shards into the archive in dir, which it makes if need be. The same merge again changes nothing.
func Run(ctx context.Context, shards []string, dir string, access export.Access) (report Report, err error) {
	g := &merging{seen: map[uint64]bool{}, given: map[uint64]bool{}}
	for _, shard := range shards {
		state, err := update.OpenState(shard)
		if err != nil {
			return report, err
		}
		defer state.Close()
		g.shards = append(g.shards, state)
	}
	if err := checkShards(g.shards, dir); err != nil {
		return report, err
	}
	access.Create, g.options = true, g.shards[0].Manifest.Options
	if g.editor, err = update.Edit(ctx, dir, access); err != nil {
		return report, err
	}
	if err := g.run(ctx); err != nil {
		return report, errors.Join(err, g.editor.Abandon())
	}
	g.report.Shards, g.report.Counts = len(shards), g.editor.Manifest().Totals()
	return g.report, g.editor.Close()
}

func (g *merging) run(ctx context.Context) (err error) {
	if g.target, err = update.OpenState(g.editor.Dir); err != nil {
		return err
	}
	defer func() { g.target.Close() }()
	if err := checkTarget(g.target, g.shards[0]); err != nil {
		return err
	}
	if err := g.prepare(ctx); err != nil {
		return err
	}
	defer g.joiner.Close()
	learnt, err := g.takeLearnt(ctx)
	if err != nil {
		return err
	}
	if err := g.take(ctx); err != nil {
		return err
	}
	g.joiner.Joined = g.joined
	if _, err := g.editor.Apply(ctx, g.joiner, g.target, learnt.Labelling(g.options), g.borrow); err != nil || g.conflict != nil {
		return cmp.Or(err, g.conflict)
	}
	change := export.Change{Edit: func(m *export.Manifest) { m.Finished, m.Shard = true, "" }}
	if err := g.stageNotes(&change); err != nil {
		return err
	}
	return g.editor.Finish(ctx, change)
}

// prepare gathers what is gone, and has the archive's own tickets looked at for what is new of that.
func (g *merging) prepare(ctx context.Context) (err error) {
	if g.target, err = g.editor.BuildOn(ctx, g.target); err != nil {
		return err
	}
	if g.target.IsEmpty() && g.target.Manifest.Run == 0 {
		// Parts that are written anew follow the archive's options.
		if err := g.editor.Commit(ctx, export.Change{Edit: func(m *export.Manifest) { m.Options = g.options }}); err != nil {
			return err
		}
	}
	digests, err := export.ReadNote[[]uint64](g.target.View, export.MergedNote)
	if err != nil {
		return err
	}
	for _, digest := range digests {
		g.seen[digest] = true
	}
	g.hadKey = g.target.Removed.Keys()
	var news ticket.Gone
	size := int64(0)
	for _, shard := range g.shards {
		news.Add(g.editor.KeepOut(shard.Gone, nil))
		size += int64(shard.Manifest.Totals().Bytes)
		for s := range shard.Catalog.AllTickets() {
			g.given[s.Digest()] = true
		}
	}
	reviser, err := g.target.Reviser(g.options, g.editor.Gone())
	if g.joiner = update.NewJoiner(reviser, size, g.editor.Scratch); err != nil {
		return err
	}
	return g.joiner.TouchFor(g.target, news)
}

// take sorts the shards' conversations: it stages those that can be taken over, and hands the
// tickets that are news of the others to the Joiner, those of earlier runs first.
func (g *merging) take(ctx context.Context) error {
	var parts []sortedPart
	var news []copied
	for _, shard := range g.shards {
		sorted, err := g.sort(shard)
		if err != nil {
			return err
		}
		for _, p := range sorted {
			parts, news = append(parts, p), append(news, p.news...)
		}
	}
	slices.SortStableFunc(news, func(a, b copied) int { return cmp.Compare(a.Provenance().Run, b.Provenance().Run) })
	var loader export.Loader
	for _, c := range news {
		if err := cmp.Or(ctx.Err(), g.add(&loader, c)); err != nil {
			return err
		}
	}
	return parallel.Each(ctx, 0, parts, func(_ context.Context, p sortedPart) error {
		staged, err := g.editor.StageCopy(p.PartReader, p.leaving, search.Rewriter(p.PartReader, p.leaving))
		if err == nil {
			g.editor.Bring(staged, nil)
		}
		return err
	})
}

func (g *merging) add(loader *export.Loader, from copied) error {
	c, err := loader.Load(from.Stored)
	if err != nil {
		return err
	}
	for _, t := range c.Tickets() {
		if from.shard.Manifest.Version > 1 && !g.isNews(export.KeyOf(t.ID), t.Digest()) {
			continue
		}
		record := g.joiner.FromArchive(t, from.shard.Dir)
		// A ticket is an edit, and not another conversation with the same id, if its shard has taken edits
		// or is a share of the input that no longer has the archive's version.
		key, shard := export.KeyOf(t.ID), from.shard.Manifest
		record.Replace = shard.Replaces || shard.Shard != "" && g.isSuperseded(key)
		// Rows that followed an edit must not hide it, so a copy that no other shard adds to counts as whole.
		if shard.Replaces && g.isSuperseded(key) && !g.inOtherShard(from.shard, key) {
			record.Row = false
		}
		if err := g.joiner.Add(g.target.Near(t.ID), &record); err != nil {
			return err
		}
	}
	return nil
}

// isSuperseded reports whether the archive has a ticket as a shard gave it last time, and none gives it now.
func (g *merging) isSuperseded(key export.Key) bool {
	return slices.ContainsFunc(g.target.Catalog.Tickets(key), func(s export.Stored) bool { return g.seen[s.Digest()] && !g.given[s.Digest()] })
}

func (g *merging) joined(records []ticket.Record, _ []export.Stored, outcome *ticket.Outcome) {
	g.mu.Lock()
	defer g.mu.Unlock()
	skipped := outcome.Skipped
	g.report.Repeated += min(skipped.Known, len(records))
	g.report.Forgotten += min(skipped.Forgotten+skipped.Expired+skipped.Private, len(records))
	if len(outcome.Conflicts) > 0 && g.conflict == nil {
		c := outcome.Conflicts[0]
		g.conflict = fmt.Errorf("%s and %s hold different conversations with the id %q; nothing was merged; if the first is an edit, "+
			"index its shard again with --replace, and if not, name an id that is unique with --field id=PATH",
			c.Place.File, cmp.Or(c.Against.File, g.editor.Dir), records[0].ID)
	}
}

func (g *merging) stageNotes(change *export.Change) error {
	origins, gone := export.Origins{}, g.editor.Gone()
	for _, state := range append([]*update.State{g.target}, g.shards...) {
		// A file that an archive still names may be named after something forgotten elsewhere.
		if maps.Equal(state.Gone.Forgotten, gone.Forgotten) {
			maps.Copy(origins, state.Origins)
		}
	}
	w := g.editor.Writer
	return cmp.Or(
		export.SetNote(w, change, export.OriginsNote, origins.Files()),
		export.SetNote(w, change, export.MergedNote, slices.Sorted(maps.Keys(g.given))),
	)
}
