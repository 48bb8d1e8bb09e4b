package pipeline

import (
	"context"
	"fmt"
	"slices"

	"dogear/bookmarkgen"
	"dogear/export"
	"dogear/ingest"
)

// common gives the corpus's common words: the ones that the archive has, or fresh ones while it is
// small and the input has new conversations to learn from.
func (r *run) common(ctx context.Context) (export.Common, error) {
	stored := r.before.common
	switch {
	case r.CommonFrom != "":
		return commonOf(r.CommonFrom)
	case r.before.empty() || stored.Words == nil:
	// A resumed run has learnt already, and a shard must stay like the others.
	case stored.Full || !r.before.manifest.Finished || r.Shard.Count > 0:
		return stored, nil
	}
	if r.source.files == nil && len(r.source.archives) > 0 && r.before.empty() {
		return r.source.archives[0].Common()
	}

	sample, whole, err := r.sampleOfNew(ctx)
	if err != nil || len(sample) == 0 && stored.Words != nil {
		return stored, err
	}
	if !r.before.empty() {
		old, err := r.before.view.Sample()
		if err != nil {
			return stored, err
		}
		sample, whole = append(sample, old...), whole && r.before.manifest.Totals().Bytes < export.SampleBytes
	}
	return export.Common{Full: !whole, Words: bookmarkgen.Learn(sample)}, nil
}

// sampleOfNew samples the conversations of the input that the archive does not have, as it would keep them.
func (r *run) sampleOfNew(ctx context.Context) (sample []ingest.Conversation, whole bool, err error) {
	if r.source.files == nil {
		return nil, true, nil
	}
	if sample, whole, err = r.source.files.Sample(ctx, export.SampleBytes); err != nil {
		return nil, false, err
	}
	r.source.sampledNothing = len(sample) == 0 && len(r.source.archives) == 0
	for i, c := range sample {
		if _, known := r.before.catalog.Find(export.KeyOf(c.ID)); known {
			sample[i].Turns = nil
		} else if sample[i] = r.before.forgotten.Remainder(c); r.options.Redact {
			redact(sample[i].Turns)
		}
	}
	return slices.DeleteFunc(sample, func(c ingest.Conversation) bool { return len(c.Turns) == 0 }), whole, nil
}

func commonOf(dir string) (export.Common, error) {
	view, err := export.OpenView(dir)
	if err != nil {
		return export.Common{}, fmt.Errorf("--common-from: %w", err)
	}
	defer view.Close()
	return view.Common()
}
