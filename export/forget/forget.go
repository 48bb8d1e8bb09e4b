// Package forget removes customers, tickets and whatever has expired from every file of an archive,
// in one commit, and notes their keys so that old logs do not bring them back.
package forget

import (
	"cmp"
	"context"
	"errors"

	"dogear/export"
	"dogear/ingest"
	"dogear/internal/update"
)

// What the ids stand for. With neither, an id may be either but not both.
const (
	OnlyConversations = "conversations"
	OnlyTickets       = "tickets"
)

// Options say what to forget.
type Options struct {
	IDs  []string
	Only string
	// IgnoreMissing notes an id that the archive lacks, so that it stays out when its logs come.
	IgnoreMissing bool
	// Before, unless 0, removes the tickets whose last turn is earlier.
	Before ingest.Time
	// Now, unless 0, stands for the clock. Turns up to then are forgotten.
	Now    ingest.Time
	DryRun bool
	Access export.Access
}

// Report says what Run removed, or would remove.
type Report struct {
	Removed []Removal `json:"removed"`
	// Already are ids that were forgotten before, and Missing those that the archive never had.
	Already []string `json:"already_forgotten"`
	Missing []string `json:"missing"`
	// Timeless counts the tickets that Options.Before kept because their last turn has no time.
	Timeless      int  `json:"kept_without_time"`
	CachedReplies int  `json:"cached_replies"`
	DryRun        bool `json:"dry_run"`
}

// Removal is a conversation, or one ticket of it.
type Removal struct {
	ConversationID string `json:"conversation_id"`
	Ticket         string `json:"ticket,omitzero"`
	Pages          int    `json:"pages"`
	Turns          int    `json:"turns"`
	// Expired is set if it goes for its age.
	Expired bool `json:"expired,omitzero"`
}

// Run forgets in the archive in dir.
func Run(ctx context.Context, dir string, o Options) (report Report, err error) {
	var editor *update.Editor
	if !o.DryRun {
		if editor, err = update.Edit(ctx, dir, o.Access); err != nil {
			return report, err
		}
		defer func() { err = errors.Join(err, editor.Close()) }()
	}
	state, err := update.OpenState(dir)
	if err != nil {
		return report, err
	}
	defer func() { state.Close() }()
	p := newPlan(state, o)
	if err = p.make(ctx); err != nil || o.DryRun {
		return p.report, err
	}
	if state, err = editor.BuildOn(ctx, state); err == nil {
		err = p.carryOut(ctx, editor, state)
	}
	return p.report, err
}

func (p *plan) carryOut(ctx context.Context, editor *update.Editor, state *update.State) error {
	// Replies go first: a crash must not leave them behind an id that the archive no longer knows.
	// Even an unknown id may be in a batch that is still out.
	for _, id := range p.unstored {
		removed, err := editor.ForgetReplies(id)
		if p.report.CachedReplies += removed; err != nil {
			return err
		}
	}
	if editor.KeepOut(p.gone, nil); len(p.tickets) > 0 {
		if err := p.remove(ctx, editor, state); err != nil {
			return err
		}
	}
	var change export.Change
	if err := cmp.Or(p.scrubOrigins(editor, state, &change), p.scrubRejects(editor, state, &change)); err != nil {
		return err
	}
	return editor.Finish(ctx, change)
}

// remove has the ticket model apply what is now gone to the tickets concerned.
func (p *plan) remove(ctx context.Context, editor *update.Editor, state *update.State) error {
	gone := editor.Gone()
	gone.Expire(p.Before) // the archive itself never keeps out what has yet to happen
	reviser, err := state.Reviser(state.Manifest.Options, gone)
	labelling, labellingErr := update.Labelling(state.View)
	if err = cmp.Or(err, labellingErr); err != nil {
		return err
	}
	joiner := update.NewJoiner(reviser, 0, editor.Scratch)
	defer joiner.Close()
	for id := range p.tickets {
		if err := joiner.Touch(state, id); err != nil {
			return err
		}
	}
	label := update.LabelOffline(state.Manifest.Options)
	replies, err := editor.Apply(ctx, joiner, state, labelling, func(r *update.Revision) (update.Label, error) {
		if len(r.Pages) == 0 {
			p.emptied.Store(r.Stored.Key(), r.ID)
		}
		return label, nil
	})
	p.report.CachedReplies += replies
	return err
}
