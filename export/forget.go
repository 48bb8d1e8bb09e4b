package export

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"dogear/bookmarkgen"
	"dogear/ingest"
	"dogear/internal/disk"
	"dogear/internal/llm/replies"
	"dogear/segment"
)

// What the ids given to Forget stand for. With neither, an id may be either but not both.
const (
	OnlyConversations = "conversations"
	OnlyTickets       = "tickets"
)

// ForgetOptions says what to forget.
type ForgetOptions struct {
	IDs           []string
	Only          string
	IgnoreMissing bool
	DryRun        bool
	FS            disk.FS
}

// ForgetReport says what Forget removed, or would remove.
type ForgetReport struct {
	Removed []Removal `json:"removed"`
	// Already are ids that were forgotten before, and Missing those that the archive never had.
	Already       []string `json:"already_forgotten"`
	Missing       []string `json:"missing"`
	CachedReplies int      `json:"cached_replies"`
	DryRun        bool     `json:"dry_run"`
}

// Removal is a conversation, or one ticket of it.
type Removal struct {
	ConversationID string `json:"conversation_id"`
	Ticket         string `json:"ticket,omitzero"`
	Pages          int    `json:"pages"`
	Turns          int    `json:"turns"`
}

// A forgetting is the plan of one Forget.
type forgetting struct {
	ForgetOptions
	view      *View
	now       ingest.Time
	report    ForgetReport
	forgotten Forgotten
	// remains has each conversation concerned as it will be, or nil if it goes whole.
	remains map[string]*Labelled
	// names are the ids that must leave the archive.
	names []string
}

// Forget removes conversations or tickets from every file of an archive, in one commit, and notes
// their keys so that old logs do not bring them back.
func Forget(ctx context.Context, dir string, o ForgetOptions) (report ForgetReport, err error) {
	var w *Writer
	if !o.DryRun {
		if w, err = Lock(dir, o.FS); err != nil {
			return report, err
		}
		defer func() { err = errors.Join(err, w.Close()) }()
	}
	view, err := OpenView(dir)
	if err != nil {
		return report, err
	}
	defer view.Close()
	f := &forgetting{ForgetOptions: o, view: view, now: ingest.TimeOf(time.Now()), remains: map[string]*Labelled{}, report: ForgetReport{DryRun: o.DryRun}}
	if err = f.plan(); err == nil && !o.DryRun {
		err = f.carryOut(ctx, w)
	}
	return f.report, err
}

func (f *forgetting) plan() (err error) {
	if f.forgotten, err = f.view.Forgotten(); err != nil {
		return err
	}
	for _, id := range slices.Compact(slices.Sorted(slices.Values(f.IDs))) {
		if err := f.planID(id); err != nil {
			return err
		}
	}
	if missing := f.report.Missing; len(missing) > 0 && !f.IgnoreMissing {
		return fmt.Errorf("%w; nothing was removed (unknown ids: %d; --ignore-missing passes over them)", f.view.unknown(missing[0]), len(missing))
	}
	return nil
}

func (f *forgetting) planID(id string) error {
	holders, err := f.view.holders(id)
	if err != nil {
		return err
	}
	answered, err := replies.Has(CacheDir(f.view.dir), id)
	if err != nil {
		return err
	}
	var whole, asTicket []*Labelled
	for _, c := range holders {
		hasTicket := slices.ContainsFunc(c.Tickets, func(t ingest.Ticket) bool { return t.ID == id })
		if c.ID == id && (f.Only != OnlyTickets || !isHistory(c.Conversation)) {
			whole = append(whole, c)
		} else if hasTicket && f.Only != OnlyConversations {
			asTicket = append(asTicket, c)
		}
	}
	switch {
	case len(whole) > 0 && len(asTicket) > 0 && isHistory(whole[0].Conversation):
		return fmt.Errorf("%q is both a conversation and a ticket of %q; nothing was removed; choose with --only %s or --only %s",
			id, asTicket[0].ID, OnlyConversations, OnlyTickets)
	case len(whole)+len(asTicket) > 0:
	case f.forgotten[KeyOf(id)]+f.forgotten[historyKey(id)]+f.forgotten[formerKey(id)] != 0:
		f.report.Already = append(f.report.Already, id)
	case answered && len(holders) == 0:
		f.removeUnstored(id)
	case strings.TrimSpace(id) != id:
		return f.planID(strings.TrimSpace(id))
	default:
		f.report.Missing = append(f.report.Missing, id)
	}
	f.names = append(f.names, id)
	for _, c := range asTicket {
		f.remove(c, id, KeyOf)
	}
	if len(whole) == 0 {
		return nil
	} else if !isHistory(whole[0].Conversation) {
		f.remove(whole[0], "", KeyOf)
		return nil
	}
	return f.removeHistory(whole[0])
}

// removeUnstored is for a conversation that a model has labelled in a run that stopped before storing it.
func (f *forgetting) removeUnstored(id string) {
	key := KeyOf(id)
	if f.view.Manifest.Options.GroupBy != "" {
		key = historyKey(id)
		f.forgotten.note(formerKey(id), f.now, nil)
	}
	f.forgotten.note(key, f.now, nil)
	f.remains[id] = nil
	f.report.Removed = append(f.report.Removed, Removal{ConversationID: id})
}

// removeHistory also removes the copies of its tickets from when they had no owner, or another.
func (f *forgetting) removeHistory(history *Labelled) error {
	f.forgotten.note(historyKey(history.ID), f.now, history.Turns)
	f.remove(history, "", formerKey)
	for ticket, turns := range history.Runs() {
		holders, err := f.view.holders(ticket.ID)
		if err != nil {
			return err
		}
		for _, other := range holders {
			for copied, copiedTurns := range other.Runs() {
				if copied.ID == ticket.ID && (other.Ungrouped || ingest.Extends(copiedTurns, turns[:1])) {
					f.remove(other, ticket.ID, KeyOf)
				}
			}
		}
	}
	return nil
}

// holders loads the conversation with an id, and those with a ticket of that id.
func (v *View) holders(id string) (found []*Labelled, err error) {
	for _, p := range v.parts {
		cards, err := p.cards()
		if err != nil {
			return nil, err
		}
		for _, c := range withKey(cards, KeyOf(id)) {
			if c.kind != ghostCard {
				loaded, err := p.load(c, nil)
				if err != nil {
					return nil, err
				}
				found = append(found, loaded)
			}
		}
	}
	return found, nil
}

// remove plans the removal of a ticket or, with none named, of the whole conversation.
// What goes is noted under the keys that keyOf gives.
func (f *forgetting) remove(c *Labelled, ticket string, keyOf func(id string) Key) {
	if left, planned := f.remains[c.ID]; planned {
		if c = left; c == nil {
			return
		}
	}
	removal := Removal{ConversationID: c.ID, Ticket: ticket}
	f.remains[c.ID] = c.without(func(page segment.Page) bool {
		if ticket != "" && page.SourceID != ticket {
			return false
		}
		name := cmp.Or(page.SourceID, c.ID)
		f.forgotten.note(keyOf(name), f.now, page.Turns)
		f.names = append(f.names, name)
		removal.Pages, removal.Turns = removal.Pages+1, removal.Turns+len(page.Turns)
		return true
	})
	if removal.Pages > 0 {
		f.report.Removed = append(f.report.Removed, removal)
	}
}

// without returns the conversation less some pages, or nil if none is left. Later pages move up.
func (c *Labelled) without(goes func(segment.Page) bool) *Labelled {
	left := &Labelled{Conversation: ingest.Conversation{ID: c.ID, Ungrouped: c.Ungrouped, Pieces: c.Pieces}, Provenance: c.Provenance}
	for i, page := range c.Pages {
		if goes(page) {
			continue
		}
		mark, moved := c.Bookmarks[i], page
		moved.Number, moved.FirstTurn = len(left.Pages)+1, len(left.Turns)
		if slices.Equal(mark.Keywords, []string{bookmarkgen.TurnRange(page)}) {
			mark.Keywords = []string{bookmarkgen.TurnRange(moved)}
		}
		left.Append(page.SourceID, page.Turns)
		left.Pages, left.Bookmarks = append(left.Pages, moved), append(left.Bookmarks, mark)
	}
	if len(left.Pages) == 0 {
		return nil
	}
	left.Settled = min(left.Settled, len(left.Pages)-1)
	return left
}
