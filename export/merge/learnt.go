package merge

import (
	"context"
	"maps"

	"dogear/bookmarkgen"
	"dogear/export"
	"dogear/ingest"
	"dogear/internal/update"
)

// takeLearnt gives a new archive the shards' common words and weights, before it has any page. A
// shard scrubs its own of only what it held, so the archive gets no word that another has dropped,
// and no common word that needs a forgotten conversation to be one.
func (g *merging) takeLearnt(ctx context.Context) (update.Learnt, error) {
	learnt, err := update.LearntBy(g.target.View)
	if err != nil || learnt.Common != nil {
		return learnt, err
	}
	for i, shard := range g.shards {
		own, err := update.LearntBy(shard.View)
		if err != nil {
			return learnt, err
		} else if i == 0 {
			learnt = own
		} else if learnt.Weights != nil && own.Weights != nil {
			maps.DeleteFunc(learnt.Weights.Words, func(word string, _ []int16) bool { return own.Weights.Words[word] == nil })
		}
	}
	if !g.joiner.Gone.IsEmpty() {
		if learnt.Common, err = g.learnAnew(); err != nil {
			return learnt, err
		}
	}
	var change export.Change
	if err := learnt.Stage(g.editor.Writer, &change); err != nil {
		return learnt, err
	}
	return learnt, g.editor.Checkpoint(ctx, change, 0)
}

// learnAnew learns from what may be stored of the shards' conversations.
func (g *merging) learnAnew() (*bookmarkgen.Common, error) {
	var sample []ingest.Conversation
	for _, shard := range g.shards {
		tickets, err := update.SampleTickets(shard.View, update.SampleBytes/len(g.shards), nil)
		if err != nil {
			return nil, err
		}
		for _, t := range tickets {
			for _, change := range g.joiner.Alone(new(g.joiner.FromArchive(t, shard.Dir))).Changes {
				sample = append(sample, update.Sampled(change.Ticket))
			}
		}
	}
	return bookmarkgen.Learn(sample), nil
}
