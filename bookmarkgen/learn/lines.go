package learn

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"dogear/bookmarkgen"
	"dogear/segment"
)

// Line is a page with a model's keywords, in the form that dogear export prints.
type Line struct {
	ConversationID string `json:"conversation_id"`
	segment.Page
	Keywords []string `json:"keywords"`
}

// ReadLines reads JSON Lines in any order, and joins them into conversations.
func ReadLines(in io.Reader) (Corpus, error) {
	var lines []Line
	for decoder := jsontext.NewDecoder(in); ; {
		var line Line
		switch err := json.UnmarshalDecode(decoder, &line); {
		case errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF):
			return Join(lines), nil
		case err != nil:
			return nil, fmt.Errorf("record %d: %w", len(lines)+1, err)
		case line.ConversationID == "" || len(line.Turns) == 0:
			return nil, fmt.Errorf("record %d has no conversation_id or no turns; give lines as dogear export prints them", len(lines)+1)
		}
		lines = append(lines, line)
	}
}

// Join sorts pages in place, and makes conversations of them.
func Join(lines []Line) (corpus Corpus) {
	slices.SortStableFunc(lines, func(a, b Line) int { return cmp.Or(cmp.Compare(a.ConversationID, b.ConversationID), a.Number-b.Number) })
	for i, line := range lines {
		if i == 0 || line.ConversationID != lines[i-1].ConversationID {
			corpus = append(corpus, bookmarkgen.Job{ID: line.ConversationID})
		}
		job := &corpus[len(corpus)-1]
		job.Pages, job.Kept = append(job.Pages, line.Page), append(job.Kept, bookmarkgen.Bookmark{Keywords: line.Keywords})
	}
	return corpus
}
