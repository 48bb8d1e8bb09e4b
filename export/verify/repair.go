package verify

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"dogear/export"
	"dogear/internal/update"
)

// Repair rebuilds the damaged files that can be derived from the pages, drops damaged notes and
// replies that the archive can do without, and verifies it again. It never drops a page.
func Repair(ctx context.Context, dir string, access export.Access) (report Report, err error) {
	editor, err := update.Edit(ctx, dir, access)
	if _, isDamage := errors.AsType[*export.DamageError](err); isDamage {
		return Run(ctx, dir)
	} else if err != nil {
		return report, err
	}
	defer func() { err = errors.Join(err, editor.Close()) }()
	before, err := Run(ctx, dir)
	if err != nil || before.OK {
		return before, err
	}
	if err := mend(ctx, editor, before.Problems); err != nil {
		return before, err
	}
	report, err = Run(ctx, dir)
	report.Repaired = slices.DeleteFunc(before.Problems, func(p Problem) bool { return slices.Contains(report.Problems, p) })
	return report, err
}

func mend(ctx context.Context, editor *update.Editor, problems []Problem) error {
	view, err := export.OpenLazily(editor.Dir)
	if err != nil {
		return err
	}
	defer view.Close()
	broken := func(path string) bool {
		return slices.ContainsFunc(problems, func(p Problem) bool { return strings.HasPrefix(path, p.File) })
	}
	change, err := editor.Rebuild(ctx, view, func(p *export.PartReader) bool {
		return !broken(p.PagesPath()) && slices.ContainsFunc(p.Files, func(f export.File) bool { return broken(f.Path) })
	})
	if err != nil {
		return err
	}
	for note, path := range view.Manifest.Notes {
		if !note.Essential() && broken(path) {
			change.PutNote(note, export.StagedNote{})
		}
	}
	for _, problem := range problems {
		if path := filepath.Join(editor.Dir, filepath.FromSlash(problem.File)); strings.HasPrefix(path, export.CacheDir(editor.Dir)) {
			err = errors.Join(err, editor.FS.RemoveAll(path))
		}
	}
	if err = errors.Join(err, editor.Finish(ctx, change)); err != nil || view.Manifest.Version == editor.Manifest().Version {
		return err
	}
	// The rebuilding has changed the format. Only now can the catalogs tell which tickets are in two histories.
	state, err := update.OpenState(editor.Dir)
	if err != nil {
		return err
	}
	defer state.Close()
	return editor.Migrate(ctx, state)
}
