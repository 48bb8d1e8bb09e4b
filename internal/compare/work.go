package compare

import (
	"math"
	"time"
)

// Work is what a step took. Replies from the cache cost nothing and are counted apart.
type Work struct {
	Seconds float64 `json:"seconds"`
	Calls   int     `json:"llm_calls"`
	Cached  int     `json:"llm_cached"`
	Tokens  int     `json:"llm_tokens"`
	// Cost is zero unless a price was given.
	Cost float64 `json:"llm_cost"`
}

// Plus adds up two steps.
func (w Work) Plus(v Work) Work {
	return Work{w.Seconds + v.Seconds, w.Calls + v.Calls, w.Cached + v.Cached, w.Tokens + v.Tokens, w.Cost + v.Cost}
}

// measured runs a step. Steps must not overlap, since they share the client's counters.
func (s *comparison) measured(step func() error) (Work, error) {
	start, before := time.Now(), s.usage()
	err := step()
	after := s.usage()
	return Work{
		Seconds: time.Since(start).Round(time.Millisecond).Seconds(),
		Calls:   after.Calls - before.Calls,
		Cached:  after.Cached - before.Cached,
		Tokens:  after.PromptTokens + after.CompletionTokens - before.PromptTokens - before.CompletionTokens,
		Cost:    math.Round((after.Cost-before.Cost)*1e9) / 1e9,
	}, err
}
