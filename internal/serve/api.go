package serve

import (
	"cmp"
	"io"
	"math"
	"net/http"
	"strconv"

	"dogear/export"
	"dogear/internal/paging"
	"dogear/internal/search"
	"dogear/internal/text"
)

const (
	defaultListed = 50
	maxListed     = 500
)

// api answers the routes that openapi.json describes.
type api struct {
	library *paging.Library
	ids     *idCache
}

func (a api) routes() map[string]endpoint {
	return map[string]endpoint{
		"GET /v1/conversations": endpoint(a.conversations).taking("after", "limit", "id_contains", "where"),
		"GET /v1/attributes":    endpoint(a.attributes).taking(),
		"GET /v1/bookmarks":     endpoint(a.bookmarks).taking("conversation", "where"),
		"GET /v1/pages":         endpoint(a.pages).taking("conversation", "missing_ok", "from", "limit", "where", "query"),
		"GET /v1/context":       endpoint(a.context).taking("conversation", "missing_ok", "for", "model", "active", "budget", "ticket"),
		"POST /v1/recall":       endpoint(a.recall).taking("conversation", "missing_ok"),
		"GET /v1/search":        endpoint(a.search).taking("query", "conversation", "limit", "where"),
	}
}

func (a api) health(w http.ResponseWriter, _ *http.Request) error {
	if _, err := a.library.Archive().Revision(); err != nil {
		return refusal{http.StatusServiceUnavailable, unreadable}
	}
	return writeJSON(w, map[string]string{"status": "ok"})
}

func (a api) attributes(w http.ResponseWriter, _ *http.Request) error {
	options, err := a.library.Archive().Options()
	if err != nil {
		return err
	}
	return writeJSON(w, map[string][]string{"fields": options.Keep})
}

// whereOf reads conditions such as brand=Pagely.
func whereOf(library *paging.Library, conditions []string) (search.Where, error) {
	options, err := library.Archive().Options()
	if err != nil {
		return nil, err
	}
	where, err := search.ParseWhere(conditions, options.Keep)
	if err != nil {
		return nil, badRequest("where: %v", err)
	}
	return where, nil
}

func (a api) bookmarks(w http.ResponseWriter, r *http.Request) error {
	id, badID := conversationOf(r)
	where, badWhere := whereOf(a.library, r.URL.Query()["where"])
	if err := cmp.Or(badID, badWhere); err != nil {
		return err
	}
	line, err := a.library.Archive().Bookmarks(id)
	if err == nil {
		line, err = a.library.Shown(line, where)
	}
	if err != nil {
		return err
	}
	return writeJSON(w, line)
}

func (a api) memory(r *http.Request) (*paging.Memory, error) {
	id, err := conversationOf(r)
	if err != nil {
		return nil, err
	}
	missingOK, err := strconv.ParseBool(cmp.Or(r.URL.Query().Get("missing_ok"), "false"))
	if err != nil {
		return nil, badRequest("missing_ok must be true or false")
	}
	if missingOK {
		return a.library.MemoryOrEmpty(id)
	}
	return a.library.Memory(id)
}

// annotatedPage is a page, the later pages that mention its keywords, and its words that match a query.
type annotatedPage struct {
	export.Page
	Later   []search.Mention `json:"later"`
	Matches []string         `json:"matches,omitempty"`
}

func (a api) pages(w http.ResponseWriter, r *http.Request) error {
	query := r.URL.Query()
	from, badFrom := count(query, "from", 1, math.MaxInt32)
	limit, badLimit := count(query, "limit", defaultListed, maxListed)
	where, badWhere := whereOf(a.library, query["where"])
	if err := cmp.Or(badFrom, badLimit, badWhere); err != nil {
		return err
	}
	if len(query.Get("query")) > paging.MaxQueryBytes {
		return badRequest("give a query of at most %d bytes", paging.MaxQueryBytes)
	}
	memory, err := a.memory(r)
	if err != nil {
		return err
	}
	var pages []annotatedPage
	for number := from; len(pages) < limit && number <= memory.LastPage(); number++ {
		if page, ok := memory.Page(number); ok && where.Selects(page.Attributes) {
			pages = append(pages, annotatedPage{page, memory.Mentions(page), search.Matches(page, query.Get("query"))})
		}
	}
	return writeJSON(w, struct {
		Pages    []annotatedPage `json:"pages"`
		LastPage int             `json:"last_page"`
	}{pages, memory.LastPage()})
}

func (a api) context(w http.ResponseWriter, r *http.Request) error {
	query := r.URL.Query()
	active, badActive := optionalInt(query, "active")
	budget, badBudget := optionalInt(query, "budget")
	limits, badLimits := paging.LimitsOf(active, budget)
	format, badFormat := paging.ParseFormat(cmp.Or(query.Get("for"), string(paging.OpenAI)))
	if err := cmp.Or(badActive, badBudget, badLimits, badFormat); err != nil {
		return badRequest("%v", err)
	}
	memory, err := a.memory(r)
	if err != nil {
		return err
	}
	if err := setJSONHeader(w, "Dogear-Reach", memory.Reach(query["ticket"])); err != nil {
		return err
	}
	body, contentType := memory.Window(limits).Body(format, query.Get("model")), "application/json"
	if format == paging.PlainText {
		contentType = "text/plain; charset=utf-8"
	}
	w.Header().Set("Dogear-Tokens", strconv.Itoa(text.CountTokens(body)))
	write(w, contentType, []byte(body))
	return nil
}

// recall answers a mistaken call with 200 and advice, which the caller passes on to its model.
func (a api) recall(w http.ResponseWriter, r *http.Request) error {
	arguments, err := io.ReadAll(r.Body)
	if err != nil {
		return err
	}
	memory, err := a.memory(r)
	if err != nil {
		return err
	}
	return writeJSON(w, memory.Answer(arguments))
}

// annotatedHit is a hit and its words that match the query.
type annotatedHit struct {
	search.Hit
	Matches []string `json:"matches,omitempty"`
}

// search has no offset, because a deeper search ranks more pages and may reorder the first.
func (a api) search(w http.ResponseWriter, r *http.Request) error {
	query := r.URL.Query()
	limit, badLimit := count(query, "limit", defaultHits, maxListed)
	where, badWhere := whereOf(a.library, query["where"])
	if err := cmp.Or(badLimit, badWhere); err != nil {
		return err
	}
	if !validQuery(query.Get("query")) {
		return badRequest("give a query of at most %d bytes, as in ?query=refund", paging.MaxQueryBytes)
	}
	if query.Has("conversation") && query.Get("conversation") == "" {
		return badRequest("conversation is empty; leave it out to search the whole archive")
	}
	hits, err := a.library.Search(r.Context(), search.Query{Text: query.Get("query"), Conversation: query.Get("conversation"), Where: where, Limit: limit + 1})
	if err != nil {
		return err
	}
	shown := make([]annotatedHit, min(len(hits), limit))
	for i := range shown {
		shown[i] = annotatedHit{hits[i], search.Matches(hits[i].Page, query.Get("query"))}
	}
	return writeJSON(w, struct {
		Hits []annotatedHit `json:"hits"`
		More bool           `json:"more"`
	}{shown, len(hits) > limit})
}
