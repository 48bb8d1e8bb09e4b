package update

import (
	"context"
	"slices"

	"dogear/export"
	"dogear/internal/parallel"
	"dogear/internal/text"
)

// smallParts is how many small parts pile up before they are merged.
const smallParts = 8

// Compact writes anew, without labelling again, small parts once they pile up, and the parts that
// are indexed for another --search. No reader of the archive can tell.
func (e *Editor) Compact(ctx context.Context, partBytes int) error {
	view, err := export.OpenLazily(e.Dir)
	if err != nil {
		return err
	}
	defer view.Close()
	var due, small []*export.PartReader
	for _, p := range view.Parts {
		if p.Search != view.Manifest.Options.Search {
			due = append(due, p)
		} else if p.Weight() < partBytes/4 {
			small = append(small, p)
		}
	}
	if len(small)+len(due) >= smallParts {
		due = append(due, small...)
	}
	change, err := e.repack(ctx, gather(due, partBytes), everything)
	if err != nil || len(due) == 0 {
		return err
	}
	return e.Commit(ctx, change)
}

// gather groups parts so that each group makes one part of at most about partBytes.
func gather(parts []*export.PartReader, partBytes int) (groups [][]*export.PartReader) {
	weight := 0
	for _, p := range parts {
		if weight += p.Weight(); len(groups) == 0 || weight > partBytes {
			groups, weight = append(groups, nil), p.Weight()
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], p)
	}
	return groups
}

// A partSource calls visit on the conversations to keep of a part. Several run at once.
type partSource func(ctx context.Context, p *export.PartReader, visit func(*export.Conversation) error) error

func everything(ctx context.Context, p *export.PartReader, visit func(*export.Conversation) error) error {
	return p.Each(ctx, visit)
}

// repack gives the change that replaces each group of parts with one new part.
func (e *Editor) repack(ctx context.Context, groups [][]*export.PartReader, source partSource) (change export.Change, err error) {
	covers := e.Manifest().Options.Search
	staged, err := parallel.Map(ctx, 0, groups, func(ctx context.Context, group []*export.PartReader) (*export.Staged, error) {
		d := newDraft(covers, text.NewLexicon())
		for _, p := range group {
			if err := source(ctx, p, func(c *export.Conversation) error { return d.add(c, nil) }); err != nil {
				return nil, err
			}
		}
		return d.stage(e.Writer)
	})
	for i, group := range groups {
		for _, p := range group {
			change.Retire = append(change.Retire, p.Name)
		}
		if staged[i] != nil {
			change.Add = append(change.Add, staged[i])
		}
	}
	return change, err
}

// Rebuild gives the change that writes some parts anew from their pages files alone. Those of an
// archive of format 1 cannot be written as they were, so all of it is, in the current format.
func (e *Editor) Rebuild(ctx context.Context, view *export.View, broken func(*export.PartReader) bool) (export.Change, error) {
	salvage := func(_ context.Context, p *export.PartReader, visit func(*export.Conversation) error) error {
		return p.Salvage(view.Manifest, visit)
	}
	parts := slices.DeleteFunc(slices.Clone(view.Parts), func(p *export.PartReader) bool { return !broken(p) })
	if view.Manifest.Version == 1 && len(parts) > 0 {
		return e.upgrade(ctx, view, salvage, nil)
	}
	return e.repack(ctx, gather(parts, 0), salvage)
}
