package pipeline

import (
	"context"
	"fmt"

	"dogear/bookmarkgen"
	"dogear/export"
	"dogear/ingest"
	"dogear/internal/update"
)

// common gives the corpus's common words: the ones that the archive has, or fresh ones while it is
// small and the input has new conversations to learn from.
func (r *run) common(ctx context.Context) (update.Learnt, error) {
	stored, err := update.LearntBy(r.before.View)
	m := r.before.Manifest
	switch {
	case r.CommonFrom != "":
		return commonOf(r.CommonFrom)
	case err != nil:
		return stored, err
	case stored.Common == nil || r.before.IsEmpty() && (m.Run == 0 || r.Shard.Count == 0):
	// A resumed run has learnt already, and a shard must stay like the others even while it is empty.
	case stored.Full || !m.Finished || r.Shard.Count > 0:
		return stored, nil
	}
	if r.source.files == nil && len(r.source.archives) > 0 && r.before.IsEmpty() {
		return update.LearntBy(r.source.archives[0].View)
	}

	sample, whole, err := r.sampleOfNew(ctx)
	if err != nil || len(sample) == 0 && stored.Common != nil {
		return stored, err
	}
	if !r.before.IsEmpty() {
		old, err := update.Sample(r.before.View, nil)
		if err != nil {
			return stored, err
		}
		sample, whole = append(sample, old...), whole && m.Totals().Bytes < update.SampleBytes
	}
	return update.Learnt{Full: !whole, Common: bookmarkgen.Learn(sample)}, nil
}

// sampleOfNew samples the conversations of the input that the archive does not have, as it would keep them.
func (r *run) sampleOfNew(ctx context.Context) (sample []ingest.Conversation, whole bool, err error) {
	if r.source.files == nil {
		return nil, true, nil
	}
	records, whole, err := r.source.files.Sample(ctx, update.SampleBytes)
	if err != nil {
		return nil, false, err
	}
	r.source.sampledNothing = len(records) == 0 && len(r.source.archives) == 0
	for _, record := range records {
		if len(r.before.Catalog.Tickets(export.KeyOf(record.ID))) == 0 {
			for _, change := range r.reviser.Alone(new(r.reviser.FromLog(record))).Changes {
				sample = append(sample, update.Sampled(change.Ticket))
			}
		}
	}
	return sample, whole, nil
}

func commonOf(dir string) (update.Learnt, error) {
	view, err := export.OpenView(dir)
	if err != nil {
		return update.Learnt{}, fmt.Errorf("--common-from: %w", err)
	}
	defer view.Close()
	return update.LearntBy(view)
}
