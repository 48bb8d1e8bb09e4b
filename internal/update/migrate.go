package update

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"dogear/bookmarkgen"
	"dogear/export"
	"dogear/internal/ticket"
)

// Migrate rewrites an archive of format 1 in one commit. Pages keep their numbers and bookmarks. A
// ticket without an owner gets its new id, and one that was left in two histories stays in its latest owner's.
func (e *Editor) Migrate(ctx context.Context, state *State) error {
	changes, err := uniteCopies(ctx, state)
	var change export.Change
	if err == nil {
		change, err = e.upgrade(ctx, state.View, everything, changes)
	}
	if err != nil {
		return fmt.Errorf("migrating %s to format %d: %w", e.Dir, export.FormatVersion, err)
	}
	return e.Finish(ctx, change)
}

// Rehearse is BuildOn for a dry run: it migrates a copy of an archive of format 1, in a scratch folder.
func Rehearse(ctx context.Context, state *State, scratch func() (string, error)) (*State, error) {
	if state.Manifest.Version != 1 {
		return state, nil
	}
	dir, err := scratch()
	if dir = filepath.Join(dir, "migrated"); err == nil {
		err = os.CopyFS(dir, os.DirFS(state.Dir))
	}
	if err != nil {
		return state, fmt.Errorf("copying %s to try its migration: %w", state.Dir, err)
	}
	editor, err := Edit(ctx, dir, export.Access{})
	if err != nil {
		return state, err
	}
	state, err = editor.BuildOn(ctx, state)
	return state, errors.Join(err, editor.Close())
}

// upgrade gives the change that writes every part anew, with some changes by conversation.
func (e *Editor) upgrade(ctx context.Context, view *export.View, source partSource, changes map[string][]ticket.Change) (export.Change, error) {
	var prints fingerprints
	change, err := e.repack(ctx, gather(view.Parts, DefaultPartBytes), func(ctx context.Context, p *export.PartReader, visit func(*export.Conversation) error) error {
		return source(ctx, p, func(c *export.Conversation) (err error) {
			prints.add(c)
			if c.FormerID != "" {
				err = e.rename(c)
			}
			if len(changes[c.ID]) > 0 && err == nil {
				c, err = e.reviseNow(view, c, changes[c.ID])
			}
			if err != nil || len(c.Pages) == 0 {
				return err
			}
			return visit(c)
		})
	})
	change.Edit = func(m *export.Manifest) { m.Version, m.MigratedUpTo = export.FormatVersion, prints.latest }
	if err != nil {
		return change, err
	}
	return change, export.SetNote(e.Writer, &change, export.MigratedNote, prints.sorted())
}

func (e *Editor) rename(c *export.Conversation) error {
	c.Changed = e.Manifest().Run + 1
	e.NoteRemoved(export.HashOf(c.FormerID), c.LastPage)
	_, err := e.ForgetReplies(c.FormerID)
	return err
}

func (e *Editor) reviseNow(view *export.View, c *export.Conversation, changes []ticket.Change) (*export.Conversation, error) {
	o := view.Manifest.Options
	reviser, err := (&State{View: view}).Reviser(o, ticket.Gone{})
	labelling, labellingErr := Labelling(view)
	labeller, labellerErr := bookmarkgen.NewLabeller(labelling)
	if err = cmp.Or(err, labellingErr, labellerErr); err != nil {
		return nil, err
	}
	r := reviser.Revise(c, export.Stored{}, changes)
	if r.Changed = r.Run + 1; len(r.Pages) == 0 {
		e.NoteRemoved(export.HashOf(c.ID), c.LastPage)
	}
	if LabelOffline(o)(labeller, r); r.LostText() {
		_, err = e.ForgetReplies(c.ID)
	}
	return r.Conversation, err
}

// uniteCopies gives, by conversation, what it takes to leave each ticket in one history.
func uniteCopies(ctx context.Context, state *State) (map[string][]ticket.Change, error) {
	var r reader
	changes, done, rules := map[string][]ticket.Change{}, map[export.Key]bool{}, RulesOf(state.Manifest.Options, ticket.Gone{})
	for s := range state.Catalog.AllTickets() {
		holders := slices.Clone(state.Catalog.Tickets(s.Key()))
		// Format 1 lists a ticket without an owner only as a conversation.
		if alone, found := state.Catalog.Conversation(s.Key()); found && rules.GroupFields > 0 {
			if line, err := alone.Line(); err != nil || line.Ungrouped {
				holders = append(holders, alone)
			}
		}
		if len(holders) < 2 || len(holders) > ticket.MaxOwners || done[s.Key()] {
			continue
		}
		done[s.Key()] = true
		copies, err := r.copies(s.Key(), holders)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		for _, change := range rules.Unite(copies) {
			changes[change.Home] = append(changes[change.Home], change)
		}
	}
	return changes, nil
}

// copies loads the tickets with a key, those of earlier runs first.
func (r *reader) copies(key export.Key, holders []export.Stored) (copies []export.Ticket, err error) {
	slices.SortStableFunc(holders, func(a, b export.Stored) int { return cmp.Compare(a.Provenance().Run, b.Provenance().Run) })
	for _, s := range holders {
		l, err := r.load(s.Conversation())
		if err != nil {
			return nil, err
		}
		copies = append(copies, slices.DeleteFunc(l.Tickets(), func(t export.Ticket) bool { return export.KeyOf(t.ID) != key })...)
	}
	return copies, nil
}
