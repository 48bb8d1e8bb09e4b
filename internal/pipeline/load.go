package pipeline

import (
	"context"
	"runtime"
	"slices"
	"strings"
	"sync"

	"dogear/bookmarkgen"
	"dogear/export"
	"dogear/ingest"
	"dogear/internal/ticket"
	"dogear/internal/update"
)

// Loaded is a corpus in memory.
type Loaded struct {
	// Conversations are in order of id.
	Conversations []ingest.Conversation
	Common        *bookmarkgen.Common
	Rejects       []ingest.Reject
}

// Load reads the conversations that index would put in a new archive, and their common words.
func Load(ctx context.Context, inputs []string, o ingest.Options) (loaded Loaded, err error) {
	r := &run{before: update.EmptyState()}
	if r.source, err = openArchives(inputs, ""); err != nil {
		return loaded, err
	}
	defer r.source.close()
	r.options = r.source.inherit(Defaults())
	if r.options.Redact = false; o.GroupBy != "" {
		r.options.GroupBy = o.GroupBy
	}
	if r.reviser, err = r.before.Reviser(r.options, r.source.gone); err != nil {
		return loaded, err
	}
	if err := r.source.openFiles(ctx, o, r.reviser.Rules, true); err != nil {
		return loaded, err
	}
	common, err := r.common(ctx)
	if err != nil {
		return loaded, err
	}
	loaded.Common = common.Common
	return loaded, loaded.read(ctx, r)
}

func (l *Loaded) read(ctx context.Context, r *run) error {
	scratch := new(tempDir)
	defer scratch.remove()
	joiner := update.NewJoiner(r.reviser, r.source.size(), scratch.path)
	defer joiner.Close()
	err := r.source.eachChunk(ctx, runtime.GOMAXPROCS(0), func(ctx context.Context, b batch, s sequencer) error {
		return s.inOrder(ctx, func() (err error) {
			l.Rejects = append(l.Rejects, b.Rejects...)
			for i := 0; i < len(b.records) && err == nil; i++ {
				err = joiner.Add(b.records[i].ID, &b.records[i])
			}
			return err
		})
	})
	if err != nil {
		return err
	}
	var mu sync.Mutex
	var conflicts []ingest.Reject
	joiner.Joined = func(_ []ticket.Record, _ []export.Stored, outcome *ticket.Outcome) {
		mu.Lock()
		defer mu.Unlock()
		for _, conflict := range outcome.Conflicts {
			conflicts = append(conflicts, explain(conflict, ingest.Place{}))
		}
	}
	err = joiner.Join(ctx, r.before, 0, func(_ context.Context, revisions []*update.Revision) error {
		mu.Lock()
		defer mu.Unlock()
		for _, revision := range revisions {
			l.Conversations = append(l.Conversations, uncut(revision.Conversation))
		}
		return nil
	})
	slices.SortFunc(l.Conversations, func(a, b ingest.Conversation) int { return strings.Compare(a.ID, b.ID) })
	l.Rejects = append(l.Rejects, inInputOrder(conflicts)...)
	return err
}

// uncut gives the turns of a new conversation, whose tickets each lie together.
func uncut(stored *export.Conversation) ingest.Conversation {
	c := ingest.Conversation{ID: stored.ID}
	for i, page := range stored.Pages {
		if i > 0 && page.SourceID != stored.Pages[i-1].SourceID || i == 0 && page.SourceID+page.Title != "" {
			c.Tickets = append(c.Tickets, ingest.Ticket{ID: page.SourceID, FirstTurn: page.FirstTurn, Title: page.Title, Attributes: page.Attributes})
		}
		c.Turns = append(c.Turns, page.Turns...)
	}
	return c
}
