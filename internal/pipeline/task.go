package pipeline

import (
	"dogear/bookmarkgen"
	"dogear/export"
	"dogear/ingest"
)

// A task is a conversation to cut, label and store.
type task struct {
	ingest.Conversation
	// origin is where its new turns came from, if it has any.
	origin ingest.Place
	// old is the version that it supersedes, if any, and stored is the place of that.
	old    *export.Labelled
	stored export.Stored
	// replaced is set when old's turns do not lead its own.
	replaced bool
}

// plan cuts a task's pages, and says which bookmarks stay.
func (r *run) plan(t task) (*export.Labelled, bookmarkgen.Job) {
	m := r.before.manifest
	c := &export.Labelled{Conversation: t.Conversation}
	c.Provenance = export.Provenance{Labelling: r.store.labelling, Run: m.Run, Origin: export.OriginOf(t.origin)}
	if t.old == nil || t.replaced {
		c.Pages = r.boundary.Cut(t.Conversation)
		return c, bookmarkgen.Job{ID: c.ID, Pages: c.Pages}
	}

	c.Origin, c.Settled = t.old.Origin, t.old.SettledPages(m)
	kept := len(t.old.Pages)
	if c.Pages = t.old.Pages; len(t.Turns) > len(t.old.Turns) {
		c.Pages = r.boundary.CutAfter(t.old.Pages[:c.Settled], t.Conversation)
		// The last page of a finished run stays too if no new turn went onto it.
		if t.old.Run < m.Run {
			c.Settled = t.old.PagesKeptIn(c.Pages)
		}
		kept = c.Settled
	}
	job := bookmarkgen.Job{ID: c.ID, Pages: c.Pages}
	if t.old.Labelling == c.Labelling {
		job.Kept = make([]bookmarkgen.Bookmark, kept)
		for i := range job.Kept {
			if mark := t.old.Bookmarks[i]; !mark.Fallback {
				job.Kept[i] = mark
			}
		}
	}
	return c, job
}
