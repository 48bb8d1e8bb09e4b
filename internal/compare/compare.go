// Package compare measures how well bookmarks lead a reader to the right page. It cuts, labels,
// shows and recalls pages with the code that index and ask use, puts the same probes to every cell
// of a grid, and recommends a setting only where a paired bootstrap finds a real difference.
//
// With an offline reader and offline strategies, everything but the times depends only on the
// input, the options and the seed.
package compare

import (
	"context"
	"fmt"
	"runtime"
	"sync/atomic"

	"dogear/bookmarkgen"
	"dogear/ingest"
	"dogear/internal/llm"
)

// comparison is one run: its options, and the conversations that have probes.
type comparison struct {
	Options
	common *bookmarkgen.Common
	cases  []testCase
	// source is that of Probes, and planted says that some probe is about a planted fact.
	source  string
	planted bool
	// tooFewTitles counts the fair titles, if facts were planted for want of more.
	tooFewTitles int
	labellings   []*labelling
	// firstFailure is the first request that failed by itself.
	firstFailure atomic.Pointer[llm.Failure]
}

// Run carries out valid options on conversations. common is what index would learn from them.
func Run(ctx context.Context, conversations []ingest.Conversation, common *bookmarkgen.Common, o Options) (*Report, error) {
	s := &comparison{Options: o, common: common}
	report := &Report{Reader: o.Reader, Active: o.Active, Keep: o.Keep, Seed: o.Seed}
	var err error
	if report.Probes, err = s.gatherProbes(ctx, conversations); err != nil {
		return nil, err
	}
	if s.labellings, err = s.labelAll(ctx); err != nil {
		return nil, err
	}
	if report.Cells, err = s.runCells(ctx); err != nil {
		return nil, err
	}
	if o.Answers {
		if report.Answers, err = s.runAnswers(ctx); err != nil {
			return nil, err
		}
	}
	s.conclude(report)
	return report, ctx.Err()
}

// workers is how many jobs run at a time: one a core, or as many as may wait for the model.
func (s *comparison) workers() int {
	if s.LLM.Client == nil {
		return 0
	}
	return max(runtime.GOMAXPROCS(0), s.LLM.Client.Concurrency())
}

func (s *comparison) progress(format string, args ...any) {
	if s.Progress != nil {
		s.Progress(fmt.Sprintf(format, args...))
	}
}

func (s *comparison) usage() llm.Usage {
	if s.LLM.Client == nil {
		return llm.Usage{}
	}
	return s.LLM.Client.Usage()
}
