package merge

import (
	"cmp"
	"slices"

	"dogear/bookmarkgen"
	"dogear/export"
	"dogear/internal/ticket"
	"dogear/internal/update"
	"dogear/segment"
)

// borrow gives a revision the pages and bookmarks that the shards have made for it, as far as the
// archive's own page numbers and bookmarks allow.
func (g *merging) borrow(r *update.Revision) (update.Label, error) {
	copies, err := g.copiesOf(r.ID)
	if err != nil {
		return nil, err
	}
	if len(copies) > 0 && len(r.Pages) > 0 {
		g.cutLike(r, copies[0])
	}
	lent, agree := slices.Clone(r.Bookmarks), true
	for i, page := range r.Pages {
		mark, from := bookmarkOf(copies, page)
		if own := r.Bookmarks[i]; len(own.Keywords) == 0 || own.Fallback && from >= 0 && !mark.Fallback {
			lent[i], r.Bookmarks[i] = mark, bookmarkgen.Bookmark{}
		}
		agree = agree && from == 0 && slices.Equal(lent[i].Keywords, mark.Keywords)
	}
	switch offline := update.LabelOffline(g.options); {
	case !r.NeedsLabels() && !r.IsNew() && r.LooksTheSame() && sameStates(r):
		return nil, nil
	case agree:
		r.Bookmarks = lent
		return offline, nil
	case !bookmarkgen.UsesLLM(g.options.Strategy):
		return offline, nil
	default:
		return func(l *bookmarkgen.Labeller, r *update.Revision) bool {
			enforce(l, r, lent)
			return offline(l, r)
		}, nil
	}
}

func sameStates(r *update.Revision) bool {
	return slices.EqualFunc(r.Tickets(), r.Old.Tickets(), func(a, b export.Ticket) bool { return a.Owned == b.Owned })
}

// copiesOf loads the shards' copies of a conversation: the longest first, then the one with the fewest fallbacks.
func (g *merging) copiesOf(id string) (copies []*export.Conversation, err error) {
	for _, shard := range g.shards {
		s, found := shard.Catalog.Conversation(export.KeyOf(id))
		if shard.Manifest.Version == 1 && g.options.GroupBy != "" && export.IsOwnerless(id) {
			s, found = shard.Catalog.Conversation(export.KeyOf(id[len(export.OwnerlessID("")):]))
		}
		if !found {
			continue
		}
		c, err := new(export.Loader).Load(s)
		if err != nil {
			return nil, err
		} else if c.ID == id {
			copies = append(copies, c)
		}
	}
	slices.SortStableFunc(copies, func(a, b *export.Conversation) int {
		x, y := a.Counts(), b.Counts()
		return cmp.Or(y.Turns-x.Turns, x.FallbackPages-y.FallbackPages)
	})
	return copies, nil
}

// cutLike gives a revision the page numbers of a shard's copy, unless that would give another meaning to one
// that the archive has given out. They differ where a shard has had several nights since the last merge.
func (g *merging) cutLike(r *update.Revision, model *export.Conversation) {
	var changes []ticket.Change
	stays := map[string]bool{}
	for i, t := range r.Tickets() {
		changes, stays[t.ID] = append(changes, ticket.Change{Ticket: t, Order: int64(i)}), true
	}
	for _, t := range model.Tickets() {
		if !stays[t.ID] {
			changes = append(changes, ticket.Change{Ticket: export.Ticket{ID: t.ID}})
		}
	}
	like := g.joiner.Rules.Revise(model, changes, g.joiner.Boundary)
	givenOut := func(pages []segment.Page) []segment.Page {
		n, _ := slices.BinarySearchFunc(pages, r.Old.LastPage+1, func(p segment.Page, n int) int { return p.Number - n })
		return pages[:n]
	}
	own := givenOut(r.Pages)
	if like.LastPage < r.Old.LastPage || !slices.EqualFunc(own, givenOut(like.Pages), update.SamePage) {
		return
	}
	r.Pages, r.LastPage = like.Pages, like.LastPage
	r.Bookmarks = append(r.Bookmarks[:len(own)], make([]bookmarkgen.Bookmark, len(like.Pages)-len(own))...)
	if r.IsNew() {
		r.Origin, r.Migrated = model.Origin, model.Migrated
	}
}

// bookmarkOf gives the bookmark of the first copy that has a page with the same turns, and that copy's index or -1.
func bookmarkOf(copies []*export.Conversation, page segment.Page) (bookmarkgen.Bookmark, int) {
	for n, c := range copies {
		same := func(p segment.Page) bool { return p.SourceID == page.SourceID && slices.Equal(p.Turns, page.Turns) }
		i, found := slices.BinarySearchFunc(c.Pages, page.Number, func(p segment.Page, n int) int { return p.Number - n })
		if found && same(c.Pages[i]) {
			mark := c.Bookmarks[i]
			if slices.Equal(mark.Keywords, []string{bookmarkgen.TurnRange(c.Pages[i])}) {
				mark.Keywords = []string{bookmarkgen.TurnRange(page)}
			}
			return mark, n
		}
		// Under another number, a bookmark keeps only the keywords that do not speak of numbers.
		if i = slices.IndexFunc(c.Pages, same); i >= 0 {
			mark := c.Bookmarks[i]
			mark.Keywords = slices.DeleteFunc(slices.Clone(mark.Keywords), bookmarkgen.IsPosition)
			return mark, len(copies)
		}
	}
	return bookmarkgen.Bookmark{}, -1
}

// enforce passes a model's keywords through the rules again, beside the bookmarks that the archive keeps.
func enforce(l *bookmarkgen.Labeller, r *update.Revision, lent []bookmarkgen.Bookmark) {
	proposed := make([][]string, len(lent))
	for i, mark := range lent {
		proposed[i] = mark.Keywords
	}
	for i, keywords := range l.Enforce(r.Job(), proposed) {
		if len(r.Bookmarks[i].Keywords) == 0 && lent[i].Strategy != "" {
			r.Bookmarks[i] = bookmarkgen.Bookmark{Keywords: keywords, Strategy: lent[i].Strategy, Fallback: lent[i].Fallback}
		}
	}
}
