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
type api struct{ library *paging.Library }

func (a api) routes() map[string]endpoint {
	return map[string]endpoint{
		"GET /v1/conversations": endpoint(a.conversations).taking("after", "limit"),
		"GET /v1/bookmarks":     endpoint(a.bookmarks).taking("conversation"),
		"GET /v1/pages":         endpoint(a.pages).taking("conversation", "missing_ok", "from", "limit"),
		"GET /v1/context":       endpoint(a.context).taking("conversation", "missing_ok", "for", "model", "active", "budget", "ticket"),
		"POST /v1/recall":       endpoint(a.recall).taking("conversation", "missing_ok"),
		"GET /v1/search":        endpoint(a.search).taking("query", "conversation", "limit"),
	}
}

func (a api) health(w http.ResponseWriter, _ *http.Request) error {
	if _, err := a.library.Archive().Revision(); err != nil {
		return refusal{http.StatusServiceUnavailable, unreadable}
	}
	return writeJSON(w, map[string]string{"status": "ok"})
}

// listed is a conversation in a list. Its keywords are those of its last page.
type listed struct {
	ConversationID string   `json:"conversation_id"`
	Pages          int      `json:"pages"`
	Turns          int      `json:"turns"`
	Keywords       []string `json:"keywords"`
}

func (a api) conversations(w http.ResponseWriter, r *http.Request) error {
	limit, err := count(r.URL.Query(), "limit", defaultListed, maxListed)
	if err != nil {
		return err
	}
	var list struct {
		Conversations []listed `json:"conversations"`
		More          bool     `json:"more"`
	}
	for line, err := range a.library.Archive().Lines(r.URL.Query().Get("after")) {
		if err != nil {
			return err
		}
		if list.More = len(list.Conversations) == limit; list.More {
			break
		}
		last := line.Pages[len(line.Pages)-1]
		list.Conversations = append(list.Conversations, listed{line.ConversationID, len(line.Pages), last.FirstTurn + last.TurnCount, last.Keywords})
	}
	return writeJSON(w, list)
}

func (a api) bookmarks(w http.ResponseWriter, r *http.Request) error {
	id, err := conversationOf(r)
	if err != nil {
		return err
	}
	line, err := a.library.Archive().Bookmarks(id)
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

// pageWithMentions is a page and the later pages that mention its keywords.
type pageWithMentions struct {
	export.Page
	Later []search.Mention `json:"later"`
}

func (a api) pages(w http.ResponseWriter, r *http.Request) error {
	from, badFrom := count(r.URL.Query(), "from", 1, math.MaxInt32)
	limit, badLimit := count(r.URL.Query(), "limit", defaultListed, maxListed)
	if err := cmp.Or(badFrom, badLimit); err != nil {
		return err
	}
	memory, err := a.memory(r)
	if err != nil {
		return err
	}
	var pages []pageWithMentions
	for number := from; len(pages) < limit && number <= memory.LastPage(); number++ {
		if page, ok := memory.Page(number); ok {
			pages = append(pages, pageWithMentions{page, memory.Mentions(page)})
		}
	}
	return writeJSON(w, map[string][]pageWithMentions{"pages": pages})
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

func (a api) search(w http.ResponseWriter, r *http.Request) error {
	query := r.URL.Query()
	limit, err := count(query, "limit", defaultHits, maxHits)
	if err != nil {
		return err
	}
	if !validQuery(query.Get("query")) {
		return badRequest("give a query of at most %d bytes, as in ?query=refund", paging.MaxQueryBytes)
	}
	if query.Has("conversation") && query.Get("conversation") == "" {
		return badRequest("conversation is empty; leave it out to search the whole archive")
	}
	hits, err := a.library.Search(r.Context(), search.Query{Text: query.Get("query"), Conversation: query.Get("conversation"), Limit: limit})
	if err != nil {
		return err
	}
	return writeJSON(w, map[string][]search.Hit{"hits": hits})
}
