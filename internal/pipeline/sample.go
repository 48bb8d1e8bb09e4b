package pipeline

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"sync"

	"github.com/cespare/xxhash/v2"
)

// A sample is the conversations whose ids have the lowest hashes, which spreads them over the input.
type sample struct{ highestHash uint64 }

func everything() sample { return sample{math.MaxUint64} }

func (s sample) has(id string) bool {
	return s.highestHash == math.MaxUint64 || xxhash.Sum64String(id) <= s.highestHash
}

// ticketSize is what drawSample knows of a ticket.
type ticketSize struct {
	home         uint64
	owned        bool
	pages, turns int // of its longest whole record, and of its rows
}

// drawSample reads the input once, to find the conversations that have about r.Sample pages.
func (r *run) drawSample(ctx context.Context) (sample, error) {
	var mu sync.Mutex
	sizes := map[uint64]ticketSize{}
	r.Progress.Begin("sampling", r.source.size())
	err := r.source.eachChunk(ctx, r.Workers, func(_ context.Context, b batch, _ sequencer) error {
		defer r.Progress.Add(b.Bytes)
		mu.Lock()
		defer mu.Unlock()
		for i := range b.records {
			record, id := &b.records[i], xxhash.Sum64String(b.records[i].ID)
			size := sizes[id]
			if home := xxhash.Sum64String(r.reviser.HomeOf(record)); !size.owned || record.Home != "" && home < size.home {
				size.home, size.owned = home, record.Home != ""
			}
			if record.Row {
				size.turns += len(record.Turns)
			} else {
				size.pages = max(size.pages, r.reviser.Boundary.Count(record.Turns))
			}
			sizes[id] = size
		}
		return nil
	})
	// Rows come in no order, so their pages are reckoned at the usual length.
	const usualTurns = 20
	perPage, pages := cmp.Or(r.reviser.Boundary.FixedLength(), usualTurns), 0
	for _, size := range slices.SortedFunc(maps.Values(sizes), func(a, b ticketSize) int { return cmp.Compare(a.home, b.home) }) {
		if pages += max(size.pages, (size.turns+perPage-1)/perPage); pages >= r.Sample {
			return sample{size.home}, err
		}
	}
	return everything(), err
}
