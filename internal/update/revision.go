package update

import (
	"maps"
	"slices"

	"dogear/bookmarkgen"
	"dogear/export"
	"dogear/ingest"
	"dogear/internal/ticket"
	"dogear/segment"
)

// A Revision is a conversation on its way into the archive. With no pages, it is on its way out.
type Revision struct {
	// Conversation has an empty bookmark for each page that is new or has changed.
	*export.Conversation
	// Old is the version that it supersedes, which has no pages if there is none, and Stored is where that is.
	Old    *export.Conversation
	Stored export.Stored
	// File is the input file that gave it turns, if one did.
	File string
}

// IsNew reports whether the archive does not hold the conversation yet.
func (r *Revision) IsNew() bool { return len(r.Old.Pages) == 0 }

// A Reviser makes the revisions of one run.
type Reviser struct {
	ticket.Rules
	Boundary segment.Boundary
	// Run is Manifest.Run, and Labelling is Options.Labelling.
	Run, Labelling uint32
	Removed        export.Removed
}

// Reviser gives the Reviser of a run with these options, which keeps out what is gone.
func (s *State) Reviser(o export.Options, gone ticket.Gone) (Reviser, error) {
	boundary, err := segment.Parse(o.Pages)
	return Reviser{RulesOf(o, gone), boundary, s.Manifest.Run, o.Labelling(), s.Removed}, err
}

// Begin gives the old version of a conversation that the archive does not hold.
func (r Reviser) Begin(id string) *export.Conversation {
	c := &export.Conversation{ID: id, Provenance: export.Provenance{Run: r.Run, Labelling: r.Labelling}}
	if len(r.Removed) > 0 {
		c.LastPage = r.Removed[export.HashOf(id)].LastPage
	}
	c.Published, c.Settled = c.LastPage, c.LastPage
	return c
}

// Revise applies changes to a conversation.
//
// Bookmarks depend on all pages of a conversation. So one that an interrupted run has stored must fix
// nothing that an undisturbed run would have made otherwise: its pages settle only when that run finishes.
func (r Reviser) Revise(old *export.Conversation, stored export.Stored, changes []ticket.Change) *Revision {
	base := old
	if r.GroupFields == 0 && len(old.Pages) > 0 && len(changes) > 0 && old.Run >= r.Run && old.Pages[0].Number > old.Published {
		base = r.Begin(old.ID)
	}
	revision := &Revision{Conversation: r.Rules.Revise(base, changes, r.Boundary), Old: old, Stored: stored}
	c := revision.Conversation
	if i := slices.IndexFunc(changes, func(c ticket.Change) bool { return c.Origin != ingest.Place{} }); i >= 0 {
		if revision.File = changes[i].Origin.File; revision.IsNew() {
			c.Origin = export.OriginOf(changes[i].Origin)
		}
	}
	if base != old {
		c.Origin = old.Origin
	} else if old.Run < r.Run {
		c.Published, c.Settled = old.LastPage, old.LastPage
		if i, found := position(c, old.LastPage); found && unlabelled(c.Bookmarks[i]) {
			c.Settled--
		}
	}
	if slices.ContainsFunc(c.Bookmarks, unlabelled) {
		first, _ := position(c, c.Settled+1)
		clear(c.Bookmarks[first:])
	}
	c.Run = r.Run
	return revision
}

// Relabel empties the bookmarks that are fallbacks, or were made under other options.
func (r Reviser) Relabel(revision *Revision) {
	for i, mark := range revision.Bookmarks {
		if mark.Fallback || revision.Labelling != r.Labelling {
			revision.Bookmarks[i] = bookmarkgen.Bookmark{}
		}
	}
	revision.Labelling = r.Labelling
}

func position(c *export.Conversation, number int) (int, bool) {
	return slices.BinarySearchFunc(c.Pages, number, func(p segment.Page, n int) int { return p.Number - n })
}

func unlabelled(mark bookmarkgen.Bookmark) bool { return len(mark.Keywords) == 0 }

// NeedsLabels reports whether a page has no bookmark.
func (r *Revision) NeedsLabels() bool { return slices.ContainsFunc(r.Bookmarks, unlabelled) }

// Job asks for the bookmarks that are missing.
func (r *Revision) Job() bookmarkgen.Job {
	return bookmarkgen.Job{ID: r.ID, Pages: r.Pages, Kept: r.Bookmarks}
}

// LostTurns reports whether a turn of the old version is no longer there as it was.
func (r *Revision) LostTurns() bool {
	return slices.ContainsFunc(r.Old.Pages, func(old segment.Page) bool {
		i, found := position(r.Conversation, old.Number)
		return !found || !ticket.Extends(r.Pages[i].Turns, old.Turns)
	})
}

// LostText is LostTurns for titles too.
func (r *Revision) LostText() bool {
	return r.LostTurns() || slices.ContainsFunc(r.Old.Pages, func(old segment.Page) bool {
		i, _ := position(r.Conversation, old.Number)
		return old.Title != "" && old.Title != r.Pages[i].Title
	})
}

// LooksTheSame reports whether a reader would find the pages and keywords of the old version.
func (r *Revision) LooksTheSame() bool {
	return slices.EqualFunc(r.Pages, r.Old.Pages, SamePage) &&
		slices.EqualFunc(r.Bookmarks, r.Old.Bookmarks, func(a, b bookmarkgen.Bookmark) bool { return slices.Equal(a.Keywords, b.Keywords) })
}

// SamePage reports whether two pages are equal in every field.
func SamePage(a, b segment.Page) bool {
	return a.Number == b.Number && a.FirstTurn == b.FirstTurn && a.SourceID == b.SourceID && a.Title == b.Title &&
		maps.Equal(a.Attributes, b.Attributes) && slices.Equal(a.Turns, b.Turns)
}
