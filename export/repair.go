package export

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"dogear/internal/disk"
)

// Repair rebuilds the damaged files that can be derived from the pages, drops damaged notes and
// replies that the archive can do without, and verifies it again. It never drops a page.
func Repair(ctx context.Context, dir string, files disk.FS) (report Report, err error) {
	w, err := Lock(dir, files)
	if _, isDamage := errors.AsType[*DamageError](err); isDamage {
		return Verify(ctx, dir)
	} else if err != nil {
		return report, err
	}
	defer func() { err = errors.Join(err, w.Close()) }()
	before, err := Verify(ctx, dir)
	if err != nil || before.OK {
		return before, err
	}
	if err := w.mend(ctx, before.Problems); err != nil {
		return before, err
	}
	report, err = Verify(ctx, dir)
	report.Repaired = slices.DeleteFunc(before.Problems, func(p Problem) bool { return slices.Contains(report.Problems, p) })
	return report, err
}

func (w *Writer) mend(ctx context.Context, problems []Problem) error {
	view, err := openLazily(w.dir)
	if err != nil {
		return err
	}
	defer view.Close()
	broken := func(path string) bool {
		return slices.ContainsFunc(problems, func(p Problem) bool { return strings.HasPrefix(path, p.File) })
	}
	var groups [][]*partReader
	for _, p := range view.parts {
		if !broken(p.pagesPath()) && slices.ContainsFunc(p.paths(), broken) {
			groups = append(groups, []*partReader{p})
		}
	}
	change, err := w.repack(ctx, groups, view.salvage)
	if err != nil {
		return err
	}
	for note, path := range view.Manifest.Notes {
		if note != ForgottenNote && broken(path) {
			change.PutNote(note, StagedNote{})
		}
	}
	for _, problem := range problems {
		if strings.HasPrefix(problem.File, cacheDir+"/") {
			err = errors.Join(err, w.fs.RemoveAll(filepath.Join(w.dir, filepath.FromSlash(problem.File))))
		}
	}
	return errors.Join(err, w.Commit(ctx, change))
}

// salvage reads a part's conversations from its pages, and from its other files where those are sound.
func (v *View) salvage(ctx context.Context, p *partReader, visit func(*Labelled) error) error {
	file, err := p.pageFile()
	if err != nil {
		return err
	}
	rows, err := file.read(0, file.rows())
	if err != nil {
		return damaged(p.dir, p.pagesPath(), err)
	}
	lines := v.soundLines(p)
	cards, _ := p.cards() // none if damaged
	for len(rows) > 0 {
		id, n := rows[0].ConversationID, 1
		for n < len(rows) && rows[n].ConversationID == id {
			n++
		}
		line := lines[id]
		if !line.describes(rows[:n]) {
			line = v.Manifest.Options.lineOf(rows[:n])
		}
		c := labelled(rows[:n], line)
		c.Provenance = Provenance{Labelling: v.Manifest.Options.Labelling(), Settled: n - 1}
		if own := withKey(cards, KeyOf(id)); len(own) > 0 {
			c.Provenance = own[0].provenance()
		}
		if err := cmp.Or(ctx.Err(), visit(c)); err != nil {
			return err
		}
		rows = rows[n:]
	}
	return nil
}

func (v *View) soundLines(p *partReader) map[string]Line {
	lines := map[string]Line{}
	if data, err := v.Manifest.file(p.bookmarksPath()).read(p.dir); err == nil {
		for raw := range bytes.Lines(data) {
			if line := (Line{}); json.Unmarshal(raw, &line) == nil {
				lines[line.ConversationID] = line
			}
		}
	}
	return lines
}

// lineOf gives what labelled needs of a line when only the rows are left. Which keywords were a
// fallback is not known then.
func (o Options) lineOf(rows []Page) Line {
	line := Line{ConversationID: rows[0].ConversationID}
	line.Ungrouped = o.GroupBy != "" && !slices.ContainsFunc(rows, func(row Page) bool { return row.SourceID != row.ConversationID })
	for range rows {
		line.Pages = append(line.Pages, Entry{Strategy: o.Strategy})
	}
	return line
}
