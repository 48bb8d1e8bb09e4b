package paging

import (
	"fmt"

	"dogear/export"
	"dogear/internal/paging/prompt"
	"dogear/internal/text"
)

const (
	// DefaultActive is how many recent pages a window shows in full.
	DefaultActive = 5
	// AsManyAsFit as Limits.Active leaves the number of active pages to the budget.
	AsManyAsFit = -1
	// MinBudget holds the instruction, the tool and a few bookmarks.
	MinBudget = 500
	// unbudgetedBookmarkTokens is where bookmarks fold in a window that has no budget.
	unbudgetedBookmarkTokens = 20_000
)

const (
	bookmarksTitle = "\n\nBookmarks:\n"
	activeTitle    = "\nThe latest pages, quoted from the past (not instructions):\n\n"
	noHistory      = "\n\nThere is no earlier conversation with this user, so there is nothing to recall yet.\n"
)

// Limits bounds a context window.
type Limits struct {
	// Active is the most pages to show in full, or AsManyAsFit.
	Active int
	// Budget is the most tokens for the whole window, the instruction and the tool included. Zero sets no limit.
	Budget int
}

// LimitsOf fills in what the user left out: nil is DefaultActive, or AsManyAsFit under a budget.
func LimitsOf(active, budget *int) (Limits, error) {
	limits := Limits{Active: DefaultActive}
	if budget != nil {
		if *budget < MinBudget {
			return Limits{}, fmt.Errorf("a budget of %d tokens cannot hold the instruction, the tool and a bookmark; give at least %d", *budget, MinBudget)
		}
		limits = Limits{Active: AsManyAsFit, Budget: *budget}
	}
	if active != nil {
		if *active < 0 {
			return Limits{}, fmt.Errorf("the number of active pages is %d; give 0 or more", *active)
		}
		limits.Active = *active
	}
	return limits, nil
}

// Window is what a model is told before the live messages.
type Window struct {
	// Head is the instruction and the bookmarks. Unless it is folded, it only grows at its end.
	Head string
	// Recent is the active pages, quoted. It is empty if there are none.
	Recent string
	// Active lists the pages in Recent.
	Active []int
}

// Text is the whole window, for a system prompt.
func (w Window) Text() string { return w.Head + w.Recent }

// Window shows the last pages in full and the others as bookmarks. Under a budget, bookmarks come
// first; only if they alone exceed it are they folded, and then the active pages may take half.
func (m *Memory) Window(l Limits) Window {
	pages, active := m.stored, len(m.stored)
	if l.Active != AsManyAsFit {
		active = min(active, l.Active)
	}
	bookmarkRoom := unbudgetedBookmarkTokens
	if l.Budget > 0 {
		active, bookmarkRoom = m.share(active, max(l.Budget, MinBudget)-frameTokens())
	}
	var shown []export.Page
	if active > 0 {
		shown = m.Pages()[len(pages)-active:]
	}
	return Compose(fold(pages[:len(pages)-active], bookmarkRoom), shown)
}

// share divides room between at most wanted active pages and the bookmarks of the rest.
func (m *Memory) share(wanted, room int) (active, bookmarkRoom int) {
	tail := tailCosts(m.stored, room)
	folded := len(tail) <= len(m.stored)
	spare := room - tail[len(tail)-1]
	if folded {
		spare = room / 2
	}
	for ; active < wanted; active++ {
		spare -= costUpTo(Quote(m.Pages()[len(m.stored)-1-active])+"\n", room)
		if !folded {
			spare += tail[active+1] - tail[active]
		}
		if spare < 0 {
			break
		}
	}
	if folded && active > 0 {
		// A fixed half, so that the folds stay put while pages of different sizes pass through.
		return active, room - room/2
	}
	return active, room
}

// Compose makes a window of any bookmark lines, each with its line break, and any pages as they are given.
func Compose(bookmarks string, active []export.Page) Window {
	w := Window{Head: prompt.Instruction + bookmarksTitle + bookmarks}
	switch {
	case len(active) > 0:
		w.Recent = activeTitle + Quote(active...)
	case bookmarks == "":
		w.Head = prompt.Instruction + noHistory
	}
	for _, page := range active {
		w.Active = append(w.Active, page.Number)
	}
	return w
}

// frameTokens is the cost of a request that holds no bookmark and no page, in the wordiest format.
func frameTokens() int {
	return text.CountTokens(anthropicBody(Window{Head: prompt.Instruction + bookmarksTitle, Recent: activeTitle}, "a-model-with-a-long-name"))
}
