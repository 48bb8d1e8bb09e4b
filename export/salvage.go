package export

import (
	"bytes"
	"slices"

	"github.com/go-json-experiment/json"
)

// Salvage is Each for a part of which only the pages file need be sound. What the bookmarks file or
// the catalog would have told is taken from the manifest's options, if they are damaged.
func (p *PartReader) Salvage(m *Manifest, visit func(*Conversation) error) error {
	rows, err := p.Rows(0, p.Pages)
	if err != nil {
		return err
	}
	entries, _ := p.entries() // none if damaged
	lines := map[string]Line{}
	if data, err := p.ReadFile(p.bookmarksPath()); err == nil {
		for raw := range bytes.Lines(data) {
			if line := (Line{}); json.Unmarshal(raw, &line) == nil {
				lines[line.ConversationID] = line
			}
		}
	}
	for len(rows) > 0 && err == nil {
		id, n := rows[0].ConversationID, 1
		for n < len(rows) && rows[n].ConversationID == id {
			n++
		}
		err, rows = visit(p.salvaged(m, rows[:n], lines[id], withKey(entries, KeyOf(id)))), rows[n:]
	}
	return err
}

func (p *PartReader) salvaged(m *Manifest, rows []Page, line Line, entries []catalogEntry) *Conversation {
	last := uint32(rows[len(rows)-1].Number)
	if len(entries) == 0 || entries[0].kind != conversationEntry {
		entries = []catalogEntry{{
			labelling: m.Options.Labelling(), lastPage: last, published: last, settled: last - 1,
			changed: max(p.Changed, 1), fallbackPages: uint32(p.FallbackPages),
		}}
	}
	if !line.describes(rows) {
		// The catalog says only how many pages have a fallback, so any of them may.
		entry := Entry{Strategy: m.Options.Strategy, Fallback: entries[0].fallbackPages > 0}
		line = Line{ConversationID: rows[0].ConversationID, Pages: slices.Repeat([]Entry{entry}, len(rows))}
		line.Ungrouped = p.format1 && !slices.ContainsFunc(rows, func(row Page) bool { return row.SourceID != row.ConversationID })
		if m.Notes[MigratedNote] != "" {
			line.Migrated = int(last)
		}
	}
	return Stored{p, &entries[0]}.assemble(rows, line)
}
