package ticket

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"dogear/bookmarkgen"
	"dogear/export"
	"dogear/ingest"
	"dogear/internal/text"
	"dogear/segment"
)

// Revise applies changes of its tickets to a conversation, which may have no pages yet. Pages keep
// their numbers: one that loses all its turns leaves a gap, and new turns are appended, ticket by
// ticket in time order. A page keeps its bookmark if it is as it was; the others get an empty one.
func (r Rules) Revise(old *export.Conversation, changes []Change, boundary segment.Boundary) *export.Conversation {
	c := &export.Conversation{
		ID: old.ID, Pages: slices.Clone(old.Pages), Bookmarks: slices.Clone(old.Bookmarks),
		LastPage: old.LastPage, States: maps.Clone(old.States), Migrated: old.Migrated, Provenance: old.Provenance,
	}
	indexes := map[string][]int{}
	for i, page := range c.Pages {
		indexes[page.SourceID] = append(indexes[page.SourceID], i)
	}
	tails := make([]tail, 0, len(changes))
	for i := range changes {
		t := tail{Change: &changes[i]}
		if r.GroupFields > 0 {
			t.source = t.ID
		}
		if t.turns = refill(c, indexes[t.source], t.Change); len(t.turns) > 0 {
			tails = append(tails, t)
		}
		setState(c, t.source, t.TicketState)
	}
	for _, t := range inTimeOrderOfTails(tails) {
		t.append(c, boundary)
	}
	closeUp(c)
	return c
}

func setState(c *export.Conversation, source string, state export.TicketState) {
	if delete(c.States, source); state.IsZero() {
		return
	}
	if c.States == nil {
		c.States = map[string]export.TicketState{}
	}
	c.States[source] = state
}

// refill puts a ticket's turns on those of its pages that held them, and returns the rest.
func refill(c *export.Conversation, indexes []int, change *Change) (rest []ingest.Turn) {
	pages := make([][]ingest.Turn, len(indexes))
	for i, index := range indexes {
		pages[i] = c.Pages[index].Turns
	}
	rest = change.Turns
	for i, size := range align(pages, change.Turns) {
		page, mark := &c.Pages[indexes[i]], &c.Bookmarks[indexes[i]]
		if !slices.EqualFunc(page.Turns, rest[:size], sameTurn) || page.Title != change.Title && namesOldTitle(mark.Keywords, page, change.Title) {
			*mark = bookmarkgen.Bookmark{}
		}
		page.Turns, page.Title, page.Attributes, rest = rest[:size:size], change.Title, change.Attributes, rest[size:]
	}
	return rest
}

// namesOldTitle reports whether a keyword has a word that only the page's old title had.
func namesOldTitle(keywords []string, page *segment.Page, title string) bool {
	old, still := text.Fold(page.Title), text.Fold(title)
	for _, turn := range page.Turns {
		still += " " + text.Fold(turn.Text)
	}
	return slices.ContainsFunc(strings.Fields(text.Fold(strings.Join(keywords, " "))), func(word string) bool {
		return strings.Contains(old, word) && !strings.Contains(still, word)
	})
}

// A tail is the new turns of a ticket.
type tail struct {
	*Change
	source string
	turns  []ingest.Turn
	start  ingest.Time
}

// inTimeOrderOfTails leaves a ticket without times behind the one that came before it in the input.
func inTimeOrderOfTails(tails []tail) []tail {
	slices.SortStableFunc(tails, func(a, b tail) int { return cmp.Or(cmp.Compare(a.Order, b.Order), strings.Compare(a.ID, b.ID)) })
	var last ingest.Time
	for i, t := range tails {
		if first := slices.IndexFunc(t.turns, func(turn ingest.Turn) bool { return turn.Time != 0 }); first >= 0 {
			last = t.turns[first].Time
		}
		tails[i].start = last
	}
	slices.SortStableFunc(tails, func(a, b tail) int { return cmp.Compare(a.start, b.start) })
	return tails
}

// append cuts the turns into pages. They first fill the conversation's last page, if that is their
// ticket's and is as it was.
func (t tail) append(c *export.Conversation, boundary segment.Boundary) {
	turns := t.turns
	if n := len(c.Pages) - 1; n >= 0 && c.Pages[n].Number == c.LastPage && c.Pages[n].SourceID == t.source && len(c.Bookmarks[n].Keywords) > 0 {
		last := &c.Pages[n]
		longer := t.Turns[len(t.Turns)-len(turns)-len(last.Turns):]
		if size := boundary.Length(longer); size > len(last.Turns) {
			last.Turns, turns, c.Bookmarks[n] = longer[:size:size], longer[size:], bookmarkgen.Bookmark{}
		}
	}
	for len(turns) > 0 {
		size := boundary.Length(turns)
		c.LastPage++
		c.Pages = append(c.Pages, segment.Page{Number: c.LastPage, SourceID: t.source, Title: t.Title, Attributes: t.Attributes, Turns: turns[:size:size]})
		c.Bookmarks, turns = append(c.Bookmarks, bookmarkgen.Bookmark{}), turns[size:]
	}
}

// closeUp drops the pages that have no turns left, and counts the turns of the others again.
func closeUp(c *export.Conversation) {
	kept, turns := 0, 0
	for i, page := range c.Pages {
		if len(page.Turns) == 0 {
			continue
		}
		mark, moved := c.Bookmarks[i], page
		moved.FirstTurn = turns
		if moved.FirstTurn != page.FirstTurn && len(mark.Keywords) == 1 && mark.Keywords[0] == bookmarkgen.TurnRange(page) {
			mark.Keywords = []string{bookmarkgen.TurnRange(moved)}
		}
		c.Pages[kept], c.Bookmarks[kept] = moved, mark
		kept, turns = kept+1, turns+len(page.Turns)
	}
	c.Pages, c.Bookmarks = c.Pages[:kept], c.Bookmarks[:kept]
}
