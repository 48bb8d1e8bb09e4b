package search

import (
	"slices"
	"strings"

	"dogear/export"
)

// ticketIDs reads the whole query as the id of a ticket, which people often write as "#5101" or "ticket 5101".
func (q Query) ticketIDs() []string {
	whole := strings.TrimSpace(q.Text)
	id := whole
	if first, rest, _ := strings.Cut(whole, " "); rest != "" && strings.EqualFold(first, "ticket") {
		id = rest
	}
	return slices.Compact([]string{whole, id, strings.TrimPrefix(id, "#")})
}

// ticketAcross is ticketIn for the whole archive, whose catalogs know where each ticket is.
// Many histories hold one id where each customer's tickets count from 1.
func (q Query) ticketAcross(v *export.View) (opening []export.Page, _ error) {
	if v.Manifest.Options.GroupBy == "" {
		return nil, nil
	}
	for _, id := range q.ticketIDs() {
		holders, err := v.FindTicket(id)
		if err != nil {
			return nil, err
		}
		for i := 0; i < len(holders) && len(opening) < q.Limit; i++ {
			pages, err := q.openingPage(holders[i], id)
			if err != nil {
				return nil, err
			}
			opening = append(opening, pages...)
		}
	}
	return opening, nil
}

// openingPage reads the first page of a history's ticket, if that meets the conditions.
func (q Query) openingPage(history export.Stored, ticket string) ([]export.Page, error) {
	line, err := history.Line()
	for _, entry := range q.Where.Line(line).Pages {
		if entry.SourceID == ticket {
			return history.Pages(line.ConversationID, []int{entry.Page})
		}
	}
	return nil, err
}

// ticketIn gives the first of some pages that belongs to the ticket that the query names.
func (q Query) ticketIn(pages []export.Page) []export.Page {
	for _, id := range q.ticketIDs() {
		if i := slices.IndexFunc(pages, func(p export.Page) bool { return p.SourceID == id }); i >= 0 && id != "" {
			return pages[i : i+1]
		}
	}
	return nil
}

// ledBy puts some pages before the hits, with a higher score than any of them.
func ledBy(pages []export.Page, hits []Hit, limit int) (all []Hit) {
	score := 1.0
	if len(hits) > 0 {
		score += hits[0].Score
	}
	leading := map[string]bool{}
	for _, page := range pages {
		all = append(all, Hit{Page: page, Score: score})
		leading[documentID(page.ConversationID, page.Number)] = true
	}
	all = append(all, slices.DeleteFunc(hits, func(h Hit) bool { return leading[documentID(h.ConversationID, h.Number)] })...)
	return all[:min(limit, len(all))]
}
