package compare

import (
	"context"
	"fmt"
	"slices"

	"dogear/internal/compare/evict"
	"dogear/internal/compare/probe"
	"dogear/internal/parallel"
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

	list   *bookmarkList
	group  int
	margin float64
}

// replay puts every probe to a cell. Its trials are in the same order for every cell.
func (s *comparison) replay(ctx context.Context, lists []*bookmarkList, eviction string) ([]Trial, error) {
	if eviction == NoEviction {
		return s.replayEvicted(ctx, lists)
	}
	simulation := evict.Simulation{Policy: eviction, Active: s.Active, Keep: s.Keep}
	runs := [][]*bookmarkList{lists}
	if !simulation.Learns() {
		runs = slices.Collect(slices.Chunk(lists, 1))
	}
	trials, err := parallel.Map(ctx, s.workers(), runs, func(ctx context.Context, run []*bookmarkList) (trials []Trial, err error) {
		simulator := evict.NewSimulator(simulation)
		for _, list := range run {
			done, err := s.simulate(ctx, simulator, list)
			if err != nil {
				return nil, err
			}
			trials = append(trials, done...)
		}
		return trials, nil
	})
	return slices.Concat(trials...), err
}

// replayEvicted asks at the end, with no page active, so that probes do not depend on each other.
func (s *comparison) replayEvicted(ctx context.Context, lists []*bookmarkList) ([]Trial, error) {
	var views []view
	for _, list := range lists {
		now := len(list.Turns) - 1
		_, all := splitPages(len(list.pages), func(int) bool { return false })
		for i, q := range list.withEvidence {
			views = append(views, view{bookmarkList: list, question: q, now: now, evicted: all, evidence: list.evidencePages(q, now), random: s.random(fmt.Sprint(i, ":", list.ID))})
		}
	}
	return parallel.Map(ctx, s.workers(), views, s.try)
}

// simulate lets the turns of one conversation arrive, and asks each probe at its turn.
func (s *comparison) simulate(ctx context.Context, simulator *evict.Simulator, list *bookmarkList) ([]Trial, error) {
	future := make([][]int, len(list.withEvidence))
	for i, q := range list.withEvidence {
		future[i] = list.evidencePages(q, q.AskedAt(len(list.Turns)))
	}
	simulator.Begin(future)
	trials, random := make([]Trial, len(list.withEvidence)), s.random("ties in "+list.ID)
	for i, q := range list.withEvidence {
		v := view{bookmarkList: list, question: q, now: q.AskedAt(len(list.Turns)), evidence: future[i], random: random}
		simulator.Advance(list.pageOf(v.now))
		v.active, v.evicted = splitPages(simulator.Newest(), simulator.Holds)
		var err error
		if trials[i], err = s.try(ctx, v); err != nil {
			return nil, err
		}
		useful, wasted := v.splitByEvidence(trials[i].Recalled)
		simulator.Serve(append(v.activeEvidence(), useful...), wasted)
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

// splitByEvidence parts the pages that hold evidence from the others.
func (v view) splitByEvidence(pages []int) (with, without []int) {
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
	with, _ := v.splitByEvidence(v.active)
	return with
}

func (s *comparison) try(ctx context.Context, v view) (Trial, error) {
	t := Trial{Probe: v.Probe, EvidencePages: v.evidence, ActiveTokens: v.pageTokens(v.active, v.now), list: v.bookmarkList, group: v.group}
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
