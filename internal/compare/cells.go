package compare

import (
	"context"
	"fmt"
	"slices"
)

// control stands for the strategy of a cell whose bookmarks are page numbers alone.
const control = "control"

// runCells tries each labelling in each format under each policy. The id format shows nothing of a
// strategy, so it runs once for each boundary, as the control; a model reader always gets it.
func (s *study) runCells(ctx context.Context, labellings []*labelling) (cells []*Cell, err error) {
	controlled := map[string]bool{}
	for _, l := range labellings {
		formats := slices.DeleteFunc(slices.Clone(s.Formats), func(name string) bool { return name == idFormat })
		if (s.Reader == modelReader || len(formats) < len(s.Formats)) && !controlled[l.boundary()] {
			controlled[l.boundary()] = true
			formats = append(formats, idFormat)
		}
		for _, name := range formats {
			more, err := s.runFormat(ctx, l, name)
			if err != nil {
				return nil, err
			}
			cells = append(cells, more...)
		}
	}
	return cells, nil
}

// boundary tells labellings with different pages apart.
func (l *labelling) boundary() string {
	if l.Pages == ownPages {
		return l.Strategy
	}
	return l.Pages
}

func (s *study) runFormat(ctx context.Context, l *labelling, name string) (cells []*Cell, err error) {
	shelves := make([]*shelf, len(l.books))
	err = s.each(ctx, len(shelves), func(_ context.Context, i int) error {
		shelves[i] = newShelf(l.books[i], lookUp(formatTable(), name))
		return nil
	})
	if err != nil {
		return nil, err
	}
	base := newCell(l, name, shelves)
	for _, eviction := range s.Evictions {
		cell := base
		cell.Eviction = eviction
		if err := s.runCell(ctx, &cell, shelves); err != nil {
			return nil, err
		}
		cells = append(cells, &cell)
	}
	return cells, nil
}

func newCell(l *labelling, format string, shelves []*shelf) Cell {
	cell := Cell{Setting: l.Setting, Overlap: l.overlap(), FallbackPages: l.fallback, Labelling: l.work}
	if format == idFormat {
		cell = Cell{Setting: Setting{Strategy: control, Pages: l.boundary()}}
	}
	var tokens []int
	for _, sh := range shelves {
		tokens = append(tokens, sh.tokens...)
	}
	cell.Format, cell.PageCount = format, len(tokens)
	cell.Tokens.Bookmark = rounded(mean(tokens, func(n int) float64 { return float64(n) }))
	return cell
}

func (s *study) runCell(ctx context.Context, cell *Cell, shelves []*shelf) (err error) {
	if s.Reader == modelReader {
		s.progress("reading %s", cell.Setting)
	}
	cell.Reading, err = s.measured(func() (err error) {
		cell.Trials, err = s.replay(ctx, shelves, cell.Eviction)
		return err
	})
	if err != nil {
		return err
	}
	cell.Scores = s.score(cell.Trials)
	cell.Categories = byCategory(cell.Trials, func(t Trial) string { return string(t.Category) }, s.score)
	cell.addUp()
	if cell.Failed > 0 && cell.Failed == cell.Hit1.N {
		return fmt.Errorf("the model answered no probe of %s: %w", cell.Setting, s.firstFailure.Load())
	}
	return nil
}

func (c *Cell) addUp() {
	perProbe := func(tokens func(Trial) int) float64 {
		return rounded(mean(c.Trials, func(t Trial) float64 { return float64(tokens(t)) }))
	}
	c.Tokens.Bookmarks = perProbe(func(t Trial) int { return t.BookmarkTokens })
	c.Tokens.Active = perProbe(func(t Trial) int { return t.ActiveTokens })
	c.Tokens.Recalled = perProbe(func(t Trial) int { return t.RecalledTokens })
	c.Tokens.Total = rounded(c.Tokens.Bookmarks + c.Tokens.Active + c.Tokens.Recalled)
	for _, t := range c.Trials {
		c.Failed += int(oneIf(t.Failed))
	}
}

func (s *study) score(trials []Trial) Scores {
	// share leaves out the trials for which measure says false.
	share := func(measure func(t *Trial) (float64, bool)) *Estimate {
		var observed []observation
		for i := range trials {
			if value, counts := measure(&trials[i]); counts {
				observed = append(observed, observation{value, trials[i].group})
			}
		}
		return proportion(observed)
	}
	return Scores{
		Accuracy:    share(func(t *Trial) (float64, bool) { return t.Correct, true }),
		Hit1:        share(func(t *Trial) (float64, bool) { return t.Hit1, !t.Active }),
		Hit3:        share(func(t *Trial) (float64, bool) { return t.Hit3, !t.Active }),
		Active:      share(func(t *Trial) (float64, bool) { return oneIf(t.Active), true }),
		Trigger:     share(func(t *Trial) (float64, bool) { return oneIf(t.Triggered), !t.Active && s.Reader == modelReader }),
		Precision:   share(func(t *Trial) (float64, bool) { return t.Correct, t.Triggered }),
		Named:       share(func(t *Trial) (float64, bool) { return oneIf(t.Named), t.Subject != "" }),
		AnswerNamed: share(func(t *Trial) (float64, bool) { return oneIf(t.AnswerNamed), t.Subject != "" }),
	}
}

// byCategory scores the items of each category. Items without one are left out.
func byCategory[T, S any](items []T, category func(T) string, score func([]T) S) map[string]S {
	groups := map[string][]T{}
	for _, item := range items {
		groups[category(item)] = append(groups[category(item)], item)
	}
	delete(groups, "")
	scores := map[string]S{}
	for name := range groups {
		scores[name] = score(groups[name])
	}
	return scores
}
