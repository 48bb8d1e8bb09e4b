package export

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"dogear/bookmarkgen"
	"dogear/ingest"
	"dogear/internal/disk"
	"dogear/internal/llm"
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
	f := &forgetting{ForgetOptions: o, view: view, remains: map[string]*Labelled{}, report: ForgetReport{DryRun: o.DryRun}}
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
	case f.forgotten[KeyOf(id)] != 0 || f.forgotten[historyKey(id)] != 0:
		f.report.Already = append(f.report.Already, id)
	default:
		f.report.Missing = append(f.report.Missing, id)
	}
	f.names = append(f.names, id)
	for _, c := range whole {
		f.remove(c, "")
	}
	for _, c := range asTicket {
		f.remove(c, id)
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
func (f *forgetting) remove(c *Labelled, ticket string) {
	if left, planned := f.remains[c.ID]; planned {
		if c = left; c == nil {
			return
		}
	}
	now := ingest.TimeOf(time.Now())
	if ticket == "" && isHistory(c.Conversation) {
		f.forgotten.note(historyKey(c.ID), now, c.Turns)
	}
	removal := Removal{ConversationID: c.ID, Ticket: ticket}
	f.remains[c.ID] = c.without(func(page segment.Page) bool {
		if ticket != "" && page.SourceID != ticket {
			return false
		}
		name := cmp.Or(page.SourceID, c.ID)
		f.forgotten.note(KeyOf(name), now, page.Turns)
		f.names = append(f.names, name)
		removal.Pages, removal.Turns = removal.Pages+1, removal.Turns+len(page.Turns)
		return true
	})
	f.report.Removed = append(f.report.Removed, removal)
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

func (f *forgetting) carryOut(ctx context.Context, w *Writer) error {
	// Replies go first: a crash must not leave them behind an id that the archive no longer knows.
	// A run that stopped early may also have left replies for a conversation that it never stored.
	for _, id := range slices.Concat(slices.Collect(maps.Keys(f.remains)), f.report.Missing, f.report.Already) {
		removed, err := llm.ForgetConversation(f.FS, CacheDir(w.dir), id)
		if f.report.CachedReplies += removed; err != nil {
			return err
		}
	}
	change, err := w.repack(ctx, f.partsConcerned(), f.remaining)
	if err != nil {
		return err
	}
	if len(f.remains) > 0 {
		err = errors.Join(SetNote(w, &change, ForgottenNote, f.forgotten), f.relearn(ctx, w, &change))
	}
	if err := errors.Join(err, f.scrubOrigins(w, &change), f.scrubRejects(w, &change)); err != nil {
		return err
	}
	return w.Commit(ctx, change)
}

// partsConcerned lists the parts that hold one of the conversations, or still index its words.
func (f *forgetting) partsConcerned() (groups [][]*partReader) {
	keys := make([]Key, 0, len(f.remains))
	for id := range f.remains {
		keys = append(keys, KeyOf(id))
	}
	for _, p := range f.view.parts {
		cards, _ := p.cards() // read by OpenView
		if slices.ContainsFunc(keys, func(key Key) bool { return len(withKey(cards, key)) > 0 }) {
			groups = append(groups, []*partReader{p})
		}
	}
	return groups
}

func (f *forgetting) remaining(ctx context.Context, p *partReader, visit func(*Labelled) error) error {
	return p.each(ctx, func(c *Labelled) error {
		if left, concerned := f.remains[c.ID]; concerned {
			c = left
		}
		if c == nil {
			return nil
		}
		return visit(c)
	})
}

// relearn learns the common words of a small archive again. In a large one, each is in many
// conversations that stay.
func (f *forgetting) relearn(ctx context.Context, w *Writer, change *Change) error {
	if after, _ := f.view.Manifest.with(*change); after.Totals().Bytes > SampleBytes {
		return nil
	}
	var sample []ingest.Conversation
	for _, p := range f.view.parts {
		err := f.remaining(ctx, p, func(c *Labelled) error {
			sample = append(sample, c.Conversation)
			return nil
		})
		if err != nil {
			return err
		}
	}
	return SetNote(w, change, CommonNote, Common{Words: bookmarkgen.Learn(sample)})
}
