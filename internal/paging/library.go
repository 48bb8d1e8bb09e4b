package paging

import (
	"container/list"
	"context"
	"errors"
	"slices"
	"sync"

	"dogear/export"
	"dogear/internal/search"
)

// cacheBytes bounds the memory of the conversations that a Library keeps.
const cacheBytes = 256 << 20

// Library gives the Memory of any conversation in an archive, as of the latest commit. It keeps
// those used last and drops them all at each commit, so forgotten text is never served.
// It is safe for concurrent use.
type Library struct {
	archive *export.Archive
	options Options

	mu       sync.Mutex
	revision string
	byID     map[string]*list.Element
	// recent holds *cached values, the last used first.
	recent *list.List
	bytes  int
}

type cached struct {
	id     string
	memory *Memory
	bytes  int
}

// NewLibrary reads from an archive, which the caller closes.
func NewLibrary(archive *export.Archive, o Options) *Library {
	return &Library{archive: archive, options: o}
}

// Archive gives the archive, whose text is not masked.
func (l *Library) Archive() *export.Archive { return l.archive }

// Memory gives one conversation.
func (l *Library) Memory(id string) (*Memory, error) {
	// Read first, so that pages are never older than the revision they are kept under.
	revision, err := l.archive.Revision()
	if err != nil {
		return nil, err
	}
	if memory := l.find(revision, id); memory != nil {
		return memory, nil
	}
	history, err := l.archive.History(id)
	if err != nil {
		return nil, err
	}
	return l.keep(revision, &cached{id, MemoryOf(history, l.options), footprint(history.Pages)}), nil
}

// MemoryOrEmpty takes an unknown id for a first-time user.
func (l *Library) MemoryOrEmpty(id string) (*Memory, error) {
	memory, err := l.Memory(id)
	if errors.Is(err, export.ErrUnknownConversation) {
		return NewMemory(nil, l.options), nil
	}
	return memory, err
}

// Search is the archive's search, with each hit as a model may see it.
func (l *Library) Search(ctx context.Context, q search.Query) ([]search.Hit, error) {
	hits, err := search.Archive(ctx, l.archive, q)
	if err != nil {
		return nil, err
	}
	var shown []search.Hit
	for _, hit := range hits {
		memory, err := l.MemoryOrEmpty(hit.ConversationID)
		if err != nil {
			return nil, err
		}
		// A page that is gone was forgotten after the search found it. A condition must hold of the
		// masked attributes too, or it could test guesses at a secret.
		if page, ok := memory.Page(hit.Number); ok && q.Where.Selects(page.Attributes) {
			shown = append(shown, search.Hit{Page: page, Score: hit.Score, Snippet: search.Snippet(page, q.Text)})
		}
	}
	return shown, nil
}

// Shown gives the bookmarks of a line that meet some conditions, with titles and attributes masked
// as their pages have them.
func (l *Library) Shown(line export.Line, where search.Where) (export.Line, error) {
	shown := export.Line{ConversationID: line.ConversationID, Pages: where.Line(line).Pages}
	if !slices.ContainsFunc(shown.Pages, func(e export.Entry) bool { return e.Title != "" || len(e.Attributes) > 0 }) {
		return shown, nil
	}
	// Only the turns can tell that some words of a title are a secret.
	memory, err := l.MemoryOrEmpty(line.ConversationID)
	if err != nil {
		return export.Line{}, err
	}
	var masked []export.Entry
	for _, entry := range shown.Pages {
		if page, ok := memory.Page(entry.Page); ok && where.Selects(page.Attributes) {
			entry.Title, entry.Attributes = page.Title, page.Attributes
			masked = append(masked, entry)
		}
	}
	shown.Pages = masked
	return shown, nil
}

func (l *Library) find(revision, id string) *Memory {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.byID == nil || l.revision != revision {
		l.revision, l.byID, l.recent, l.bytes = revision, map[string]*list.Element{}, list.New(), 0
	}
	element := l.byID[id]
	if element == nil {
		return nil
	}
	l.recent.MoveToFront(element)
	return element.Value.(*cached).memory
}

// keep returns the Memory to use. Requests that read one conversation at once share the first,
// so that it is masked and indexed once.
func (l *Library) keep(revision string, s *cached) *Memory {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.revision != revision {
		return s.memory
	}
	if first := l.byID[s.id]; first != nil {
		return first.Value.(*cached).memory
	}
	l.byID[s.id] = l.recent.PushFront(s)
	l.bytes += s.bytes
	for l.bytes > cacheBytes && l.recent.Len() > 1 {
		oldest := l.recent.Remove(l.recent.Back()).(*cached)
		delete(l.byID, oldest.id)
		l.bytes -= oldest.bytes
	}
	return s.memory
}

// footprint estimates the bytes of a Memory: its text, as much again for its index, and the structs.
func footprint(pages []export.Page) int {
	const perMemory, perTurn = 4096, 150
	bytes := perMemory
	for _, page := range pages {
		for _, turn := range page.Turns {
			bytes += perTurn + 2*len(turn.Text)
		}
	}
	return bytes
}
