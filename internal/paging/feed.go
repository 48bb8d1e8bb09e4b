package paging

import (
	"context"
	"fmt"
	"iter"
	"maps"
	"runtime"
	"slices"
	"strings"

	"dogear/export"
	"dogear/internal/parallel"
	"dogear/internal/search"
)

// A FeedLine replaces all that its reader holds under its key.
type FeedLine struct {
	// Key is the SHA-256 of the conversation's id, in hex. A removal shows nothing else.
	Key            string     `json:"key"`
	Removed        bool       `json:"removed,omitzero"`
	ConversationID string     `json:"conversation_id,omitzero"`
	LastPage       int        `json:"last_page,omitzero"`
	Reach          *Reach     `json:"reach,omitzero"`
	Pages          []FeedPage `json:"pages,omitempty"`
}

// FeedPage is a page as a model sees it.
type FeedPage struct {
	Page     int    `json:"page"`
	Bookmark string `json:"bookmark"`
	// Text is what the recall tool gives for the page, however long that is.
	Text       string            `json:"text"`
	SourceID   string            `json:"source_id,omitzero"`
	Title      string            `json:"title,omitzero"`
	Attributes map[string]string `json:"attributes,omitempty"`
}

// Feed says which changes to give, and how.
type Feed struct {
	// Since is the run after which they were made: the cursor of the last feed, or 0 for everything.
	Since uint32
	// Where leaves out the other pages. A conversation with none left counts as removed.
	Where search.Where
	Options
}

// Lines yields a line for each conversation of a view that changed or went after run Since. The next
// cursor is the view's Manifest.Run. What a run that has not finished changed is given again then.
func (f Feed) Lines(ctx context.Context, v *export.View) iter.Seq2[FeedLine, error] {
	return func(yield func(FeedLine, error) bool) {
		lines, err := f.removals(v)
		rest := f.changed(v)
		for err == nil {
			for _, line := range lines {
				if !yield(line, nil) {
					return
				}
			}
			if len(rest) == 0 {
				return
			}
			n := min(len(rest), 4*runtime.GOMAXPROCS(0))
			var rendered [][]FeedLine
			rendered, err = parallel.Map(ctx, 0, rest[:n], f.render)
			lines, rest = slices.Concat(rendered...), rest[n:]
		}
		yield(FeedLine{}, err)
	}
}

func (f Feed) removals(v *export.View) (lines []FeedLine, err error) {
	if f.Since > v.Manifest.Run {
		return nil, fmt.Errorf("%s is at run %d, so the cursor %d is from another archive or a later copy of this one; "+
			"empty what was loaded, and start again from 0", v.Dir, v.Manifest.Run, f.Since)
	}
	removed, err := export.ReadNote[export.Removed](v, export.RemovedNote)
	maps.DeleteFunc(removed, func(_ string, r export.Removal) bool { return r.Run <= f.Since })
	for _, hash := range slices.Sorted(maps.Keys(removed)) {
		returned := slices.ContainsFunc(v.Parts, func(p *export.PartReader) bool {
			_, found, _ := p.Find(export.KeyOfHash(hash)) // the view has read the catalog
			return found
		})
		if !returned {
			lines = append(lines, FeedLine{Key: hash, Removed: true})
		}
	}
	return lines, err
}

// changed lists the conversations to give, in groups that are read together.
func (f Feed) changed(v *export.View) (groups [][]export.Stored) {
	const together = 64
	for _, p := range v.Parts {
		if p.Changed > f.Since || v.Manifest.Version == 1 {
			list, _ := p.List() // the view has read it
			list = slices.DeleteFunc(slices.Clone(list), func(s export.Stored) bool { return s.Provenance().Changed <= f.Since })
			groups = slices.AppendSeq(groups, slices.Chunk(list, together))
		}
	}
	return groups
}

func (f Feed) render(_ context.Context, group []export.Stored) (lines []FeedLine, err error) {
	var loader export.Loader
	for _, s := range group {
		pages, err := loader.Pages(s)
		if err != nil {
			return nil, err
		}
		lines = append(lines, f.line(pages[0].ConversationID, export.History{Pages: pages, LastPage: s.LastPage()}))
	}
	return lines, nil
}

func (f Feed) line(id string, history export.History) FeedLine {
	if history.Pages = f.Where.Pages(history.Pages); len(history.Pages) == 0 {
		return FeedLine{Key: export.HashOf(id), Removed: true}
	}
	memory := MemoryOf(history, f.Options)
	reach := memory.Reach(slices.Collect(maps.Keys(memory.ticketPages())))
	line := FeedLine{Key: export.HashOf(id), ConversationID: id, LastPage: history.LastPage, Reach: &reach}
	for _, page := range memory.Pages() {
		text := heading(page, "") + quoteTurns(page.Turns) + memory.footer(page)
		line.Pages = append(line.Pages, FeedPage{page.Number, strings.TrimSuffix(bookmarkLine(page), "\n"), text, page.SourceID, page.Title, page.Attributes})
	}
	return line
}
