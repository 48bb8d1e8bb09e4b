package pipeline

import (
	"context"
	"maps"
	"slices"

	"dogear/bookmarkgen"
	"dogear/ingest"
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
	r := &run{before: noBaseline()}
	if r.source, err = openArchives(inputs, ""); err != nil {
		return loaded, err
	}
	defer r.source.close()
	if err := r.source.openFiles(ctx, o); err != nil {
		return loaded, err
	}
	common, err := r.common(ctx)
	if err != nil {
		return loaded, err
	}
	loaded.Common = common.Words
	return loaded, loaded.read(ctx, r.source)
}

func (l *Loaded) read(ctx context.Context, s *source) error {
	byID := map[string][]ingest.Record{}
	for parse, err := range s.chunks(ctx) {
		if err != nil {
			return err
		}
		batch, err := parse()
		if err != nil {
			return err
		}
		l.Rejects = append(l.Rejects, batch.Rejects...)
		for _, record := range batch.Records {
			byID[record.ID] = append(byID[record.ID], record)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(byID)) {
		joined := ingest.Join(ingest.Conversation{}, byID[id], false)
		l.Conversations = append(l.Conversations, joined.Conversation)
		for _, conflict := range joined.Conflicts {
			l.Rejects = append(l.Rejects, explain(conflict, ingest.Place{}))
		}
	}
	return nil
}
