package compare

import (
	"context"
	"fmt"
	"slices"

	"dogear/internal/compare/probe"
	"dogear/internal/paging"
)

// Trial is one probe put to one cell.
type Trial struct {
	probe.Probe
	EvidencePages []int `json:"evidence_pages"`
	// Active says that a page with evidence was still in the context. No reader is asked then.
	Active    bool  `json:"active"`
	Triggered bool  `json:"triggered"`
	Recalled  []int `json:"recalled_pages"`
	// Correct, Hit1 and Hit3 are chances, which are 0 or 1 unless pages tie.
	Correct float64 `json:"correct"`
	Hit1    float64 `json:"hit@1"`
	Hit3    float64 `json:"hit@3"`
	// Failed says that the model gave no reply, which counts as a miss.
	Failed bool `json:"failed,omitzero"`
	// Named and AnswerNamed say whether the bookmark names the subject or the answer, and the answer.
	Named       bool `json:"named,omitzero"`
	AnswerNamed bool `json:"answer_named,omitzero"`

	BookmarkTokens int `json:"tokens_of_bookmarks"`
	ActiveTokens   int `json:"tokens_active"`
	RecalledTokens int `json:"tokens_recalled"`

	shelf  *shelf
	group  int
	margin float64
}

// replay puts every probe to a cell. Its trials are in the same order for every cell.
func (s *study) replay(ctx context.Context, shelves []*shelf, eviction string) ([]Trial, error) {
	if eviction == NoEviction {
		return s.replayEvicted(ctx, shelves)
	}
	simulation := paging.Simulation{Policy: eviction, Active: s.Active, Keep: s.Keep}
	runs := [][]*shelf{shelves}
	if !simulation.Learns() {
		runs = slices.Collect(slices.Chunk(shelves, 1))
	}
	trials := make([][]Trial, len(runs))
	err := s.each(ctx, len(runs), func(ctx context.Context, i int) error {
		simulator := paging.NewSimulator(simulation)
		for _, sh := range runs[i] {
			done, err := s.simulate(ctx, simulator, sh)
			if err != nil {
				return err
			}
			trials[i] = append(trials[i], done...)
		}
		return nil
	})
	return slices.Concat(trials...), err
}

// replayEvicted asks at the end, with no page active, so that probes do not depend on each other.
func (s *study) replayEvicted(ctx context.Context, shelves []*shelf) ([]Trial, error) {
	var views []view
	for _, sh := range shelves {
		now := len(sh.Turns) - 1
		_, all := splitPages(len(sh.pages), func(int) bool { return false })
		for i, q := range sh.picks {
			views = append(views, view{shelf: sh, question: q, now: now, evicted: all, evidence: sh.evidencePages(q, now), dice: s.dice(fmt.Sprint(i, ":", sh.ID))})
		}
	}
	trials := make([]Trial, len(views))
	return trials, s.each(ctx, len(views), func(ctx context.Context, i int) (err error) {
		trials[i], err = s.try(ctx, views[i])
		return err
	})
}

// simulate lets the turns of one conversation arrive, and asks each probe at its turn.
func (s *study) simulate(ctx context.Context, simulator *paging.Simulator, sh *shelf) ([]Trial, error) {
	future := make([][]int, len(sh.picks))
	for i, q := range sh.picks {
		future[i] = sh.evidencePages(q, q.AskedAt(len(sh.Turns)))
	}
	simulator.Begin(future)
	trials, dice := make([]Trial, len(sh.picks)), s.dice("ties in "+sh.ID)
	for i, q := range sh.picks {
		v := view{shelf: sh, question: q, now: q.AskedAt(len(sh.Turns)), evidence: future[i], dice: dice}
		simulator.Advance(sh.pageOf(v.now))
		v.active, v.evicted = splitPages(simulator.Newest(), simulator.Holds)
		var err error
		if trials[i], err = s.try(ctx, v); err != nil {
			return nil, err
		}
		useful, vain := v.sift(trials[i].Recalled)
		simulator.Serve(append(v.activeEvidence(), useful...), vain)
	}
	return trials, nil
}

func splitPages(pages int, isActive func(page int) bool) (active, evicted []int) {
	evicted = make([]int, 0, pages)
	for page := 1; page <= pages; page++ {
		if isActive(page) {
			active = append(active, page)
		} else {
			evicted = append(evicted, page)
		}
	}
	return active, evicted
}

// sift parts the pages that hold evidence from the others.
func (v view) sift(pages []int) (with, without []int) {
	for _, page := range pages {
		if slices.Contains(v.evidence, page) {
			with = append(with, page)
		} else {
			without = append(without, page)
		}
	}
	return with, without
}

func (v view) activeEvidence() []int {
	with, _ := v.sift(v.active)
	return with
}

func (s *study) try(ctx context.Context, v view) (Trial, error) {
	t := Trial{Probe: v.Probe, EvidencePages: v.evidence, ActiveTokens: v.pageTokens(v.active, v.now), shelf: v.shelf, group: v.group}
	for _, page := range v.evicted {
		t.BookmarkTokens += v.tokens[page-1]
	}
	if v.Subject != "" {
		t.AnswerNamed = v.names(v.evidence, string(v.Answer))
		t.Named = t.AnswerNamed || v.names(v.evidence, v.Subject)
	}
	if t.Active = len(v.activeEvidence()) > 0; t.Active {
		t.Correct = 1
		return t, nil
	}
	r, err := lookUp(readerTable(), s.Reader)(s, ctx, v)
	t.Triggered, t.Failed, t.margin = r.triggered, r.failed, r.margin
	t.Correct, t.Hit1, t.Hit3 = r.correct, r.hit1, r.hit3
	t.Recalled, t.RecalledTokens = r.recalled, v.pageTokens(r.recalled, v.now)
	return t, err
}
