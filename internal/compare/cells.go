package compare

import (
	"context"
	"fmt"
	"slices"

	"dogear/internal/compare/stats"
	"dogear/internal/parallel"
)

// control stands for the strategy of a cell whose bookmarks are page numbers alone.
const control = "control"

// runCells tries each labelling in each format under each policy. The id format shows nothing of a
// strategy, so it runs once for each boundary, as the control; a model reader always gets it.
func (s *comparison) runCells(ctx context.Context) (cells []*Cell, err error) {
	controlled := map[string]bool{}
	for _, l := range s.labellings {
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

func (s *comparison) runFormat(ctx context.Context, l *labelling, name string) (cells []*Cell, err error) {
	lists, err := parallel.Map(ctx, 0, l.conversations, func(_ context.Context, b *pagedConversation) (*bookmarkList, error) {
		return newBookmarkList(b, lookUp(formatTable(), name)), nil
	})
	if err != nil {
		return nil, err
	}
	base := newCell(l, name, lists)
	for _, eviction := range s.Evictions {
		cell := base
		cell.Eviction = eviction
		if err := s.runCell(ctx, &cell, lists); err != nil {
			return nil, err
		}
		cells = append(cells, &cell)
	}
	return cells, nil
}

func newCell(l *labelling, format string, lists []*bookmarkList) Cell {
	cell := Cell{Setting: l.Setting, Overlap: l.overlap(), FallbackPages: l.fallback, Labelling: l.work}
	if format == idFormat {
		cell = Cell{Setting: Setting{Strategy: control, Pages: l.boundary()}}
	}
	var tokens []int
	for _, list := range lists {
		tokens = append(tokens, list.tokens...)
	}
	cell.Format, cell.PageCount = format, len(tokens)
	cell.Tokens.Bookmark = stats.Round(stats.Mean(tokens, func(n int) float64 { return float64(n) }))
	return cell
}

func (s *comparison) runCell(ctx context.Context, cell *Cell, lists []*bookmarkList) (err error) {
	if s.Reader == modelReader {
		s.progress("reading %s", cell.Setting)
	}
	cell.Reading, err = s.measured(func() (err error) {
		cell.Trials, err = s.replay(ctx, lists, cell.Eviction)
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
		return stats.Round(stats.Mean(c.Trials, func(t Trial) float64 { return float64(tokens(t)) }))
	}
	c.Tokens.Bookmarks = perProbe(func(t Trial) int { return t.BookmarkTokens })
	c.Tokens.Active = perProbe(func(t Trial) int { return t.ActiveTokens })
	c.Tokens.Recalled = perProbe(func(t Trial) int { return t.RecalledTokens })
	c.Tokens.Total = stats.Round(c.Tokens.Bookmarks + c.Tokens.Active + c.Tokens.Recalled)
	for _, t := range c.Trials {
		c.Failed += int(oneIf(t.Failed))
	}
}

func (s *comparison) score(trials []Trial) Scores {
	// share leaves out the trials for which measure says false.
	share := func(measure func(t *Trial) (float64, bool)) *stats.Estimate {
		var observed []stats.Observation
		for i := range trials {
			if value, counts := measure(&trials[i]); counts {
				observed = append(observed, stats.Observation{Value: value, Group: trials[i].group})
			}
		}
		return stats.Proportion(observed)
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
