package bookmarkgen

import (
	"slices"
	"strconv"
	"strings"

	"dogear/internal/text"
	"dogear/segment"
)

// The keywords that point to the page before in the same ticket. No two pages have the same page
// before them, so these never overlap.
const (
	endOf     = "end of p"
	continues = "continues p"
)

// TurnRange is the keyword of a page with nothing to name that ends no other: "turns 41-60". It counts from 1.
func TurnRange(p segment.Page) string {
	return "turns " + strconv.Itoa(p.FirstTurn+1) + "-" + strconv.Itoa(p.End())
}

// IsPosition reports whether a keyword says where its page stands and not what is on it:
// "turns 41-60", "end of p2" or "continues p2". Such a keyword is not worth searching.
func IsPosition(keyword string) bool {
	for _, prefix := range [...]string{"turns ", "turn ", endOf, continues} {
		if rest, found := strings.CutPrefix(keyword, prefix); found && rest != "" && strings.Trim(rest, digits+"-") == "" {
			return true
		}
	}
	return false
}

// Topical gives the keywords that are no position.
func Topical(keywords []string) []string {
	return slices.DeleteFunc(slices.Clone(keywords), IsPosition)
}

// notePositions says of each open page which page it continues or ends. A page that is parted from
// its ticket's last one gives up some of its room for that.
func (g *ledger) notePositions() {
	const leastRoom = 3 // for a keyword of its own
	pages := g.job.Pages
	for i := range pages {
		previous := g.conversation.Previous(i)
		if previous < 0 || g.job.Keeps(i) {
			continue
		}
		e, number := &g.entries[i], strconv.Itoa(pages[previous].Number)
		if previous < i-1 {
			e.position = continues + number
			if left := e.left - text.CountTokens(" "+e.position+"]"); left >= leastRoom {
				e.left, e.reserved = left, true
			}
		} else if i+1 == len(pages) || pages[i+1].SourceID != pages[i].SourceID {
			e.position = endOf + number
		}
	}
}

// close ends a page's bookmark, which is never empty.
func (g *ledger) close(page int) []string {
	switch e := g.entries[page]; {
	case e.reserved:
		return append(e.keywords, e.position)
	case len(e.keywords) > 0:
		return e.keywords
	}
	p := g.job.Pages[page]
	forms := []string{g.entries[page].position, TurnRange(p), "turn " + strconv.Itoa(p.FirstTurn+1)}
	fits := func(form string) bool {
		return form != "" && text.CountTokens(Render(p.Number, []string{form})) <= g.budget
	}
	if i := slices.IndexFunc(forms, fits); i >= 0 {
		return []string{forms[i]}
	}
	return []string{strconv.Itoa(p.Number)}
}

// bareNumberBudget is the budget under which a page with nothing to name may get its bare number.
const bareNumberBudget = 12

// isReserved reports whether the keyword last given to keyOf could pass for some page's position.
func (g *ledger) isReserved(keyword string) bool {
	first, last := g.words[0], g.words[len(g.words)-1]
	switch {
	case !last.Shape.Has(text.Digit):
		return false
	case len(g.words) == 1:
		return g.budget < bareNumberBudget && strings.Trim(keyword, digits) == ""
	case !first.HasTerm():
		return false
	}
	stem := g.lex.TermText(first.Term)
	namesPage := strings.EqualFold(strings.TrimRight(keyword[last.Start:last.End()], digits), "p")
	return stem == "turn" && last.Shape.Has(text.Numeral) || namesPage && (stem == "end" || stem == "continu")
}
