package search

import (
	"slices"
	"strings"

	"dogear/export"
)

// ticketIDs reads the whole query as the id of a ticket, which people often write as #5101.
func (q Query) ticketIDs() []string {
	id := strings.TrimSpace(q.Text)
	return slices.Compact([]string{id, strings.TrimPrefix(id, "#")})
}

// ticketAcross is ticketIn for the whole archive, whose catalogs know where each ticket is.
func (q Query) ticketAcross(v *export.View) (opening []export.Page, _ error) {
	if v.Manifest.Options.GroupBy == "" {
		return nil, nil
	}
	for _, id := range q.ticketIDs() {
		holders, err := v.FindTicket(id)
		if err != nil {
			return nil, err
		}
		for _, s := range holders {
			history, err := s.History()
			if err != nil {
				return nil, err
			}
			opening = append(opening, q.ticketIn(history.Pages)...)
		}
	}
	return opening, nil
}

// ticketIn gives the first page of the ticket that the query names, if a history has one.
func (q Query) ticketIn(pages []export.Page) []export.Page {
	ids := q.ticketIDs()
	for _, page := range pages {
		if page.SourceID != "" && slices.Contains(ids, page.SourceID) && q.Where.Selects(page.Attributes) {
			return []export.Page{page}
		}
	}
	return nil
}

// ledBy puts some pages before the hits, with a higher score than any of them.
func ledBy(pages []export.Page, hits []Hit, limit int) []Hit {
	score := 1.0
	if len(hits) > 0 {
		score += hits[0].Score
	}
	for _, page := range pages {
		hits = slices.DeleteFunc(hits, func(h Hit) bool { return h.ConversationID == page.ConversationID && h.Number == page.Number })
		hits = slices.Insert(hits, 0, Hit{Page: page, Score: score})
	}
	return hits[:min(limit, len(hits))]
}
