package export

import (
	"context"

	"dogear/internal/text"
)

// smallParts is how many small parts pile up before they are merged.
const smallParts = 8

// Compact writes anew, without labelling again, the parts that have become wasteful: small ones once
// they pile up, those that have lost half their pages, and those indexed for another --search.
func (w *Writer) Compact(ctx context.Context, partBytes int) error {
	view, err := openLazily(w.dir)
	if err != nil {
		return err
	}
	defer view.Close()
	var wasteful, small []*partReader
	for _, p := range view.parts {
		if p.Search != view.Manifest.Options.Search || 2*p.Pages < p.Indexed {
			wasteful = append(wasteful, p)
		} else if p.weight() < partBytes/4 {
			small = append(small, p)
		}
	}
	if len(small)+len(wasteful) >= smallParts {
		wasteful = append(wasteful, small...)
	}
	change, err := w.repack(ctx, gather(wasteful, partBytes), everything)
	if err != nil {
		return err
	}
	return w.Commit(ctx, change)
}

// gather groups parts so that each group makes one part of at most about partBytes.
func gather(parts []*partReader, partBytes int) (groups [][]*partReader) {
	weight := 0
	for _, p := range parts {
		if weight += p.weight(); len(groups) == 0 || weight > partBytes {
			groups, weight = append(groups, nil), p.weight()
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], p)
	}
	return groups
}

// A partSource calls visit on the conversations to keep of a part. Several run at once.
type partSource func(ctx context.Context, p *partReader, visit func(*Labelled) error) error

func everything(ctx context.Context, p *partReader, visit func(*Labelled) error) error {
	return p.each(ctx, visit)
}

// repack stages one part, with a fresh search index, for each group of parts, and retires those.
func (w *Writer) repack(ctx context.Context, groups [][]*partReader, source partSource) (change Change, err error) {
	search := w.Manifest().Options.Search
	staged, err := inParallel(groups, func(group []*partReader) (*Staged, error) {
		b := NewBuilder(search, text.NewLexicon())
		for _, p := range group {
			if err := source(ctx, p, func(c *Labelled) error { return b.Add(c, nil) }); err != nil {
				return nil, err
			}
		}
		if len(b.entries) == 0 {
			return nil, nil
		}
		return w.Stage(b)
	})
	for i, group := range groups {
		for _, p := range group {
			change.retire = append(change.retire, p.Family)
		}
		if staged[i] != nil {
			change.Add = append(change.Add, staged[i])
		}
	}
	return change, err
}
