// Package compare measures how well bookmarks lead a reader to the right page. It cuts, labels,
// shows and recalls pages with the code that index and ask use, puts the same probes to every cell
// of a grid, and names a winner only where a paired bootstrap finds a real difference.
//
// With an offline reader and offline strategies, everything but the times depends only on the
// input, the options and the seed.
package compare

import (
	"context"
	"fmt"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"dogear/bookmarkgen"
	"dogear/ingest"
	"dogear/internal/llm"
)

// study is one run: its options, and the conversations that have probes.
type study struct {
	Options
	common *bookmarkgen.Common
	cases  []testCase
	// firstFailure is the first request that failed by itself.
	firstFailure atomic.Pointer[llm.Failure]
}

// Run carries out valid options on conversations. common is what index would learn from them.
func Run(ctx context.Context, conversations []ingest.Conversation, common *bookmarkgen.Common, o Options) (*Report, error) {
	s := &study{Options: o, common: common}
	report := &Report{Reader: o.Reader, Active: o.Active, Keep: o.Keep, Seed: o.Seed}
	var err error
	if report.Probes, err = s.gatherProbes(ctx, conversations); err != nil {
		return nil, err
	}
	labellings, err := s.labelAll(ctx)
	if err != nil {
		return nil, err
	}
	if report.Cells, err = s.runCells(ctx, labellings); err != nil {
		return nil, err
	}
	if o.Answers {
		if report.Answers, err = s.runAnswers(ctx, labellings); err != nil {
			return nil, err
		}
	}
	s.conclude(report)
	return report, ctx.Err()
}

// each calls do for 0 to n-1, as many at a time as there are cores or calls to a model allowed.
func (s *study) each(ctx context.Context, n int, do func(ctx context.Context, i int) error) error {
	limit := runtime.GOMAXPROCS(0)
	if s.LLM.Client != nil {
		limit = max(limit, s.LLM.Client.Concurrency())
	}
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(limit)
	for i := 0; i < n && running.Err() == nil; i++ {
		group.Go(func() error { return do(running, i) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}

func (s *study) progress(format string, args ...any) {
	if s.Progress != nil {
		s.Progress(fmt.Sprintf(format, args...))
	}
}

func (s *study) usage() llm.Usage {
	if s.LLM.Client == nil {
		return llm.Usage{}
	}
	return s.LLM.Client.Usage()
}
