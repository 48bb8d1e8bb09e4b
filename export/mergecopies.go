package export

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"dogear/bookmarkgen"
	"dogear/ingest"
)

// choose decides which copy of each conversation stays.
func (g *merging) choose(ctx context.Context) error {
	first, repeated := map[Key]Stored{}, map[Key][]Stored{}
	for _, view := range g.views {
		known, _ := view.Forgotten() // run has read it
		for _, p := range view.parts {
			if !maps.Equal(known, g.forgotten) {
				if err := g.dropForgotten(ctx, p); err != nil {
					return err
				}
			}
			list, _ := p.inOrder() // read by OpenView
			for _, s := range list {
				if _, taken := first[s.Key()]; g.leaving[p][s.Key()] {
					continue
				} else if taken {
					repeated[s.Key()] = append(repeated[s.Key()], s)
				} else {
					first[s.Key()] = s
				}
			}
		}
	}
	for key, later := range repeated {
		if err := cmp.Or(ctx.Err(), g.contest(append([]Stored{first[key]}, later...))); err != nil {
			return err
		}
	}
	return nil
}

func (g *merging) leave(s Stored) {
	if g.leaving[s.part] == nil {
		g.leaving[s.part] = map[Key]bool{}
	}
	g.leaving[s.part][s.Key()] = true
}

// dropForgotten applies to a part what other shards have forgotten.
func (g *merging) dropForgotten(ctx context.Context, p *partReader) error {
	g.tainted[p] = p.Indexed > p.Pages // a ghost may be of something forgotten
	return p.each(ctx, func(c *Labelled) error {
		switch left := len(g.forgotten.Remainder(c.Conversation).Turns); left {
		case len(c.Turns):
			return nil
		case 0:
			key := KeyOf(c.ID)
			g.leave(Stored{p, &card{key: key}})
			g.tainted[p] = true
			g.report.Forgotten++
			return nil
		}
		return fmt.Errorf("%s holds turns of %q that were forgotten elsewhere, and others that were not; run dogear forget on it first", p.dir, c.ID)
	})
}

// age orders copies as one archive would have met them: the target's, and then run by run.
func (g *merging) age(s Stored) int {
	if s.part.dir == g.w.dir {
		return -1
	}
	return int(s.card.run)
}

// contest keeps the longest of a conversation's copies, and of equal ones the oldest, unless a later
// one has fewer fallback bookmarks.
func (g *merging) contest(copies []Stored) error {
	slices.SortStableFunc(copies, func(a, b Stored) int { return g.age(a) - g.age(b) })
	holder := copies[0]
	// settled is the holder from before the run of the copy at hand.
	var settled *Labelled
	for _, s := range copies[1:] {
		wins := s.Digest() == holder.Digest() && s.card.fallbackPages < holder.card.fallbackPages
		if s.Digest() != holder.Digest() {
			held, longer, err := loadIfLonger(holder, s)
			if err != nil {
				return err
			}
			if wins = longer != nil; wins && g.age(holder) < g.age(s) {
				settled = cmp.Or(g.regrown[s.Key()], held)
			}
			if wins && settled != nil {
				if err := g.regrow(settled, longer); err != nil {
					return err
				}
			}
		} else if wins {
			delete(g.regrown, s.Key())
		}
		if wins {
			holder, s = s, holder
		}
		g.leave(s)
		g.report.Repeated++
	}
	g.tainted[holder.part] = g.tainted[holder.part] || g.regrown[holder.Key()] != nil
	return nil
}

// loadIfLonger loads two copies. The second is nil unless it extends the first.
func loadIfLonger(holder, other Stored) (held, longer *Labelled, err error) {
	held, heldErr := holder.part.load(*holder.card, nil)
	longer, otherErr := other.part.load(*other.card, nil)
	switch {
	case heldErr != nil || otherErr != nil:
		return nil, nil, cmp.Or(heldErr, otherErr)
	case ingest.Extends(held.Turns, longer.Turns):
		return held, nil, nil
	case ingest.Extends(longer.Turns, held.Turns):
		return held, longer, nil
	}
	return nil, nil, fmt.Errorf("%s and %s hold different conversations with the id %q; forget it in one of them, or index their input in one run",
		holder.part.dir, other.part.dir, held.ID)
}

// regrow keeps the settled bookmarks of a conversation that a shard has labelled from its start, as
// happens when a growing file moves it into another share. No model is asked: its keywords for the
// new pages only go through the rules again.
func (g *merging) regrow(settled, longer *Labelled) error {
	key, kept := KeyOf(longer.ID), settled.Bookmarks[:settled.PagesKeptIn(longer.Pages)]
	delete(g.regrown, key)
	if slices.EqualFunc(kept, longer.Bookmarks[:len(kept)], func(a, b bookmarkgen.Bookmark) bool {
		return a.Fallback || slices.Equal(a.Keywords, b.Keywords)
	}) {
		return nil
	}
	options := g.views[1].Manifest.Options
	labeller, err := g.labeller()
	if err != nil {
		return err
	}
	job := bookmarkgen.Job{ID: longer.ID, Pages: longer.Pages, Kept: kept}
	if g.regrown[key] = longer; !bookmarkgen.UsesLLM(options.Strategy) {
		longer.Bookmarks = labeller.Label(job)
		return nil
	}
	proposed := make([][]string, len(longer.Pages))
	for i, mark := range longer.Bookmarks {
		proposed[i] = mark.Keywords
	}
	for i, keywords := range labeller.Enforce(job, proposed) {
		longer.Bookmarks[i].Keywords = keywords
	}
	copy(longer.Bookmarks, kept)
	return nil
}

// newLabeller labels as the shards did, or as their fallback does.
func (g *merging) newLabeller() (*bookmarkgen.Labeller, error) {
	shard := g.views[1]
	common, err := shard.Common()
	if err != nil {
		return nil, err
	}
	return shard.Manifest.Options.offlineLabeller(common.Words)
}
