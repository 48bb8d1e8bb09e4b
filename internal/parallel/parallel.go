// Package parallel runs independent jobs on a bounded number of goroutines.
package parallel

import (
	"cmp"
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"
)

// Each calls do on every item, at most limit at a time, or one on each core if limit is 0.
// It starts no more after the first error, which it returns.
func Each[T any](ctx context.Context, limit int, items []T, do func(context.Context, T) error) error {
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(cmp.Or(limit, runtime.GOMAXPROCS(0)))
	for i := 0; i < len(items) && running.Err() == nil; i++ {
		group.Go(func() error { return do(running, items[i]) })
	}
	return cmp.Or(group.Wait(), ctx.Err())
}

// Map is Each for jobs with a result. The results are in the order of the items.
func Map[T, R any](ctx context.Context, limit int, items []T, do func(context.Context, T) (R, error)) ([]R, error) {
	results, positions := make([]R, len(items)), make([]int, len(items))
	for i := range positions {
		positions[i] = i
	}
	return results, Each(ctx, limit, positions, func(ctx context.Context, i int) (err error) {
		results[i], err = do(ctx, items[i])
		return err
	})
}
