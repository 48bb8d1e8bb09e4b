package llm

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Price is money for a million tokens, in any currency.
type Price struct{ Prompt, Completion float64 }

// batchShare is the part of the live price that OpenAI and Azure charge in their Batch APIs.
const batchShare = 0.5

// ParsePrice reads "PROMPT,COMPLETION", or one figure for both.
func ParsePrice(s string) (Price, error) {
	var figures []float64
	for part := range strings.SplitSeq(s, ",") {
		figure, err := strconv.ParseFloat(strings.TrimSpace(part), 64)
		if err != nil || figure < 0 || math.IsNaN(figure) || math.IsInf(figure, 0) || len(figures) == 2 {
			return Price{}, fmt.Errorf("%q is no price; give that of a million prompt tokens and of a million completion tokens, like 0.15,0.60", s)
		}
		figures = append(figures, figure)
	}
	return Price{figures[0], figures[len(figures)-1]}, nil
}

// Usage is what a run has used or, in a dry run, would use.
type Usage struct {
	// Calls counts the answered requests, which are those that cost money.
	Calls            int `json:"calls"`
	PromptTokens     int `json:"prompt_tokens"`
	CompletionTokens int `json:"completion_tokens"`
	// Cost is zero without a Price.
	Cost float64 `json:"cost,omitzero"`
	// BatchPrice says that Cost is at the Batch API's price.
	BatchPrice bool `json:"batch_price,omitzero"`
	// Estimated marks the figures of a dry run.
	Estimated bool `json:"estimated,omitzero"`
	// Cached counts the replies that were taken from the cache.
	Cached int `json:"cached"`
	// Pending counts the requests that were put off and still have no reply.
	Pending int `json:"pending"`
	// Failed counts the conversations that were given up.
	Failed map[Reason]int `json:"failed,omitempty"`
}

func (u Usage) String() string {
	line := fmt.Sprintf("%s, %d prompt and %d completion tokens", count(u.Calls, "call"), u.PromptTokens, u.CompletionTokens)
	if u.Cost > 0 {
		line += fmt.Sprintf(", costing %.*f", max(2, 1-int(math.Floor(math.Log10(u.Cost)))), u.Cost)
	}
	if u.BatchPrice {
		line += " at the batch price, half of --llm-price"
	}
	if u.Estimated {
		line = "about " + line
	}
	if u.Cached > 0 {
		line += fmt.Sprintf("; %d from the cache", u.Cached)
	}
	if u.Pending > 0 {
		line += "; " + count(u.Pending, "request") + " pending"
	}
	for _, reason := range slices.Sorted(maps.Keys(u.Failed)) {
		line += fmt.Sprintf("; %s failed (%s)", count(u.Failed[reason], "conversation"), reason)
	}
	return line
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// meter adds up a run's usage.
type meter struct {
	mu    sync.Mutex
	usage Usage
	// failed is by conversation, because one may be given up in each of several passes.
	failed map[string]Reason
	// faults counts the failures that were no content filter's.
	faults    int
	succeeded bool
}

// paid counts a call and returns its tokens.
func (m *meter) paid(prompt, completion int) int {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.usage.Calls++
	m.usage.PromptTokens += prompt
	m.usage.CompletionTokens += completion
	return prompt + completion
}

// fail counts a conversation, and gives how many have failed and whether the run looks hopeless.
func (m *meter) fail(conversation string, reason Reason) (failed int, hopeless bool) {
	const patience = 25
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.failed == nil {
		m.failed = map[string]Reason{}
	}
	if _, again := m.failed[conversation]; again {
		return 0, false
	}
	m.failed[conversation] = reason
	if reason != Filtered {
		m.faults++
	}
	return len(m.failed), !m.succeeded && m.faults >= patience
}

// Usage gives the totals so far.
func (c *Client) Usage() Usage {
	pending := c.queue.pending()
	c.meter.mu.Lock()
	defer c.meter.mu.Unlock()
	usage, price := c.meter.usage, c.config.Price
	usage.Cost = (float64(usage.PromptTokens)*price.Prompt + float64(usage.CompletionTokens)*price.Completion) / 1e6
	if usage.BatchPrice = c.config.BatchAPI && usage.Cost > 0; usage.BatchPrice {
		usage.Cost *= batchShare
	}
	usage.Estimated, usage.Pending, usage.Failed = c.config.DryRun, pending, map[Reason]int{}
	for _, reason := range c.meter.failed {
		usage.Failed[reason]++
	}
	return usage
}

// Reused counts a stored reply that the caller has used. In a run that takes in batch results,
// those reach the caller this way too, and are counted as calls already.
func (c *Client) Reused() {
	if c.config.BatchAPI || len(c.config.Results) > 0 {
		return
	}
	c.meter.mu.Lock()
	defer c.meter.mu.Unlock()
	c.meter.usage.Cached++
}

// Succeeded records that the model's answers did for a conversation.
func (c *Client) Succeeded(conversation string) {
	c.meter.mu.Lock()
	defer c.meter.mu.Unlock()
	c.meter.succeeded = true
	delete(c.meter.failed, conversation)
}

// GiveUp records that a conversation failed by itself, and tells the user of the first few.
// When many fail and none succeeds the fault is not theirs, and it returns the error that stops the run.
func (c *Client) GiveUp(ctx context.Context, conversation string, cause *Failure) error {
	const named = 10
	failed, hopeless := c.meter.fail(conversation, cause.Reason)
	if hopeless && !c.config.offline() {
		return c.gate.stop(ctx, c.serverSays(fmt.Sprintf("has failed on %d conversations and labelled none; check --model and --llm-context", failed), cause))
	}
	if failed > 0 && failed <= named {
		c.notify("conversation %q gets fallback bookmarks: %v", conversation, cause)
	}
	return nil
}

func (m *meter) totals() Usage {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.usage
}
