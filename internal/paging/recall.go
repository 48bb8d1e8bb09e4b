package paging

import (
	"fmt"
	"slices"
	"strings"
)

const (
	// maxPageIDs bounds the ids of one call.
	maxPageIDs = 1000
	// A query alone gives searchedPages; beside page ids it adds up to suggestedPages.
	searchedPages  = 3
	suggestedPages = 2
	// suggestionShare is how near to the best score a suggestion must come.
	suggestionShare = 0.6
)

// Reply is the answer to one call of the recall tool.
type Reply struct {
	// Text goes to the model.
	Text string `json:"text"`
	// Pages lists the pages in Text that were asked for, and Suggested those that the query added.
	Pages     []int `json:"pages"`
	Suggested []int `json:"suggested"`
	// Failed says that the call was mistaken and Text holds only advice.
	Failed bool `json:"failed"`
}

// Answer is Recall for arguments as a model wrote them.
func (m *Memory) Answer(arguments []byte) Reply {
	call, err := ParseCall(arguments)
	if err != nil {
		return refusal("Nothing was recalled: %v.", err)
	}
	return m.Recall(call)
}

func refusal(format string, args ...any) Reply {
	return Reply{Text: fmt.Sprintf(format, args...) + "\n", Failed: true}
}

// Recall gives the pages that were asked for, in that order, and then those that the query suggests.
func (m *Memory) Recall(call Call) Reply {
	query := strings.TrimSpace(call.Query)
	switch {
	case len(m.stored) == 0:
		return refusal("There is no earlier conversation to recall.")
	case len(call.PageIDs) == 0 && query == "":
		return refusal("Give page_ids, a query, or both. %s", m.extent())
	case len(call.PageIDs) > maxPageIDs || len(query) > MaxQueryBytes:
		return refusal("Ask for at most %d pages, with a query of at most %d bytes.", maxPageIDs, MaxQueryBytes)
	}
	ids, advice := m.resolve(call.PageIDs)
	suggested := m.suggest(ids, query)
	if len(ids)+len(suggested) == 0 {
		if query != "" {
			advice += "No page matches the query. Try other words, or choose page_ids from the bookmarks.\n"
		}
		return Reply{Text: advice, Failed: len(call.PageIDs) > 0}
	}
	return m.write(ids, suggested, advice)
}

// Bookmarks renders every page's bookmark, folded if need be to fit one reply.
func (m *Memory) Bookmarks() string {
	if len(m.stored) == 0 {
		return strings.TrimLeft(noHistory, "\n")
	}
	return fold(m.stored, m.options.ReplyTokens)
}

func (m *Memory) extent() string {
	if m.lastPage == 1 {
		return "This conversation has only page 1."
	}
	return fmt.Sprintf("This conversation has pages 1 to %d.", m.lastPage)
}

// resolve keeps the ids that name something, once each, and says what was wrong with the others.
func (m *Memory) resolve(written []string) (ids []PageID, advice string) {
	var wrong, removed []string
	for _, s := range written {
		id, err := ParsePageID(s)
		switch id.Last = min(id.Last, m.lastPage); {
		case err != nil || id.First < 1 || id.First > m.lastPage:
			wrong = append(wrong, fmt.Sprintf("%.12q", s))
		case len(m.within(id)) == 0:
			removed = append(removed, strings.Trim(id.String(), `"`))
		case !slices.Contains(ids, id):
			ids = append(ids, id)
		}
	}
	const named = 3
	if len(removed) > 0 {
		advice = fmt.Sprintf("Page %s was removed, and cannot be recalled.\n", strings.Join(removed[:min(len(removed), named)], ", "))
	}
	if len(wrong) > 0 {
		advice += fmt.Sprintf("There is no page %s. %s Choose page_ids from the bookmarks, or give a query.\n",
			strings.Join(wrong[:min(len(wrong), named)], ", "), m.extent())
	}
	return ids, advice
}

// suggest gives the best pages for a query alone. Beside chosen pages it gives only those that
// are clearly relevant: near the best score, and worth one rare word at least.
func (m *Memory) suggest(chosen []PageID, query string) []PageID {
	if query == "" {
		return nil
	}
	hits := m.Ranker().Rank(query, len(chosen)+searchedPages)
	limit, floor := searchedPages, 0.0
	if len(chosen) > 0 && len(hits) > 0 {
		limit, floor = suggestedPages, max(suggestionShare*hits[0].Score, m.Ranker().RareWeight())
	}
	var suggested []PageID
	for _, hit := range hits {
		taken := slices.ContainsFunc(chosen, func(id PageID) bool { return id.First == hit.Number && id.Last == 0 })
		if !taken && hit.Score >= floor && len(suggested) < limit {
			suggested = append(suggested, PageID{First: hit.Number})
		}
	}
	return suggested
}
