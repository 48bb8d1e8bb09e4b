package serve

import (
	"cmp"
	"errors"
	"iter"
	"net/http"
	"slices"
	"strings"
	"sync"

	"dogear/export"
	"dogear/internal/search"
)

// maxExamined bounds the conversations that one request reads in search of those that meet a condition.
const maxExamined = 10_000

// listed is a conversation in a list. Its title, attributes and keywords are those of its last page.
type listed struct {
	ConversationID string            `json:"conversation_id"`
	Pages          int               `json:"pages"`
	Turns          int               `json:"turns"`
	Title          string            `json:"title"`
	Attributes     map[string]string `json:"attributes"`
	Keywords       []string          `json:"keywords"`
}

func listingOf(line export.Line) listed {
	last, turns := line.Pages[len(line.Pages)-1], 0
	for _, entry := range line.Pages {
		turns += entry.TurnCount
	}
	return listed{line.ConversationID, len(line.Pages), turns, last.Title, last.Attributes, last.Keywords}
}

type conversationList struct {
	Conversations []listed `json:"conversations"`
	More          bool     `json:"more"`
	// Next is the last id that was examined, if there are more.
	Next string `json:"next,omitzero"`
}

func (a api) conversations(w http.ResponseWriter, r *http.Request) error {
	query := r.URL.Query()
	limit, badLimit := count(query, "limit", defaultListed, maxListed)
	where, badWhere := whereOf(a.library, query["where"])
	if err := cmp.Or(badLimit, badWhere); err != nil {
		return err
	}
	lines := a.library.Archive().Lines(query.Get("after"))
	if part := query.Get("id_contains"); part != "" {
		lines = a.ids.linesWith(part, query.Get("after"))
	}
	list, err := a.list(lines, where, limit)
	if err != nil {
		return err
	}
	return writeJSON(w, list)
}

func (a api) list(lines iter.Seq2[export.Line, error], where search.Where, limit int) (list conversationList, _ error) {
	examined, last := 0, ""
	for line, err := range lines {
		if err != nil {
			return list, err
		}
		if len(list.Conversations) == limit || examined == maxExamined {
			list.More, list.Next = true, last
			break
		}
		examined, last = examined+1, line.ConversationID
		if line, err = a.library.Shown(line, where); err != nil {
			return list, err
		}
		if len(line.Pages) > 0 {
			list.Conversations = append(list.Conversations, listingOf(line))
		}
	}
	return list, nil
}

// idCache holds the ids of the latest commit, in order. The archive knows an id only by its hash,
// so finding one by a part would otherwise read every conversation's bookmarks each time.
type idCache struct {
	archive *export.Archive

	mu       sync.Mutex
	revision string
	ids      []string
}

func (c *idCache) all() ([]string, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	revision, err := c.archive.Revision()
	if err != nil || revision == c.revision {
		return c.ids, err
	}
	var ids []string
	for line, err := range c.archive.Lines("") {
		if err != nil {
			return nil, err
		}
		ids = append(ids, line.ConversationID)
	}
	c.revision, c.ids = revision, ids
	return ids, nil
}

// linesWith is Archive.Lines for the ids that hold part, in any letter case.
func (c *idCache) linesWith(part, after string) iter.Seq2[export.Line, error] {
	return func(yield func(export.Line, error) bool) {
		ids, err := c.all()
		if err != nil {
			yield(export.Line{}, err)
			return
		}
		part := foldCase(part)
		first, _ := slices.BinarySearch(ids, after)
		for _, id := range ids[first:] {
			if id == after || !strings.Contains(foldCase(id), part) {
				continue
			}
			line, err := c.archive.Bookmarks(id)
			if !errors.Is(err, export.ErrUnknownConversation) && !yield(line, err) {
				return
			}
		}
	}
}

// foldCase goes through lower case for the Turkish İ, and ends in upper case for the two Greek sigmas.
func foldCase(s string) string { return strings.ToUpper(strings.ToLower(s)) }
