package compare

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/go-json-experiment/json"

	"dogear/export"
	"dogear/ingest"
	"dogear/internal/compare/probe"
	"dogear/segment"
)

// ownPages stands for the boundary of bookmarks that came with their pages.
const ownPages = "own"

const lineHint = `a line is {"conversation_id": "c7", "pages": [{"page": 1, "first_turn": 0, "turn_count": 20, "keywords": ["budget"]}]}`

// readImported makes a labelling of each of s.Bookmarks. One must cover every case, or its cells
// would be scored on other probes than the rest.
func (s *comparison) readImported() (all []*labelling, err error) {
	for _, path := range s.Bookmarks {
		entries, err := readEntries(path)
		if err != nil {
			return nil, err
		}
		l := &labelling{Setting: Setting{Strategy: path, Pages: ownPages}}
		for i := range s.cases {
			pages, err := importedPages(s.cases[i].Conversation, entries[s.cases[i].ID], s.maskForModel(s.cases[i].Turns))
			if err != nil {
				return nil, fmt.Errorf("%s: conversation %q: %w", path, s.cases[i].ID, err)
			}
			l.conversations = append(l.conversations, s.newPaged(&s.cases[i], pages))
		}
		all = append(all, l)
	}
	return all, nil
}

func readEntries(path string) (map[string][]export.Entry, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return archiveEntries(path)
	}
	entries := map[string][]export.Entry{}
	return entries, probe.EachLine(path, func(place ingest.Place, data []byte) error {
		var line struct {
			ID    probe.Text     `json:"conversation_id"`
			Pages []export.Entry `json:"pages"`
		}
		if err := json.Unmarshal(data, &line); err != nil {
			return fmt.Errorf("%s: %w; %s", place, err, lineHint)
		}
		if line.ID == "" || entries[string(line.ID)] != nil {
			return fmt.Errorf("%s: each line needs a conversation_id of its own; %s", place, lineHint)
		}
		entries[string(line.ID)] = line.Pages
		return nil
	})
}

func archiveEntries(dir string) (map[string][]export.Entry, error) {
	archive, err := export.Open(dir)
	if err != nil {
		return nil, err
	}
	defer archive.Close()
	entries := map[string][]export.Entry{}
	for line, err := range archive.Lines("") {
		if err != nil {
			return nil, err
		}
		entries[line.ConversationID] = line.Pages
	}
	return entries, nil
}

func importedPages(c ingest.Conversation, entries []export.Entry, mask func(string) string) (pages []export.Page, err error) {
	if len(entries) == 0 {
		return nil, errors.New("it has probes but no bookmarks; add them, or leave out its probes")
	}
	next := 0
	for i, e := range entries {
		if e.FirstTurn != next || e.TurnCount < 1 || e.TurnCount > len(c.Turns)-next {
			return nil, fmt.Errorf("page %d has first_turn %d and turn_count %d, but turns %d to %d are left; pages must hold every kept turn once, in order",
				i+1, e.FirstTurn, e.TurnCount, next, len(c.Turns)-1)
		}
		next += e.TurnCount
		e.Keywords = slices.Clone(e.Keywords)
		for k, keyword := range e.Keywords {
			e.Keywords[k] = mask(keyword)
		}
		page := segment.Page{Number: i + 1, FirstTurn: e.FirstTurn, Turns: c.Turns[e.FirstTurn:next]}
		pages = append(pages, export.Page{ConversationID: c.ID, Page: page, Keywords: e.Keywords})
	}
	if next < len(c.Turns) {
		return nil, fmt.Errorf("its pages hold %d turns and the input has %d; make both from the same input", next, len(c.Turns))
	}
	return pages, nil
}
