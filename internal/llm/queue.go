package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"github.com/sashabaranov/go-openai"

	"dogear/internal/llm/replies"
)

// batchTries is how often one run submits the same request.
const batchTries = 3

// queue holds the requests that a pass has put off, and what earlier batches made of theirs.
type queue struct {
	mu    sync.Mutex
	spool spool
	// waiting counts the requests put off in this pass, and left those that the last pass left open.
	waiting, left int
	// reserved is the most that the spooled requests can cost.
	reserved int
	// overCeiling is set once a request of this pass was held back.
	overCeiling error
	// outcomes has, by id, the results that were not plain replies. Chat acts on each as on a live one.
	outcomes map[string]outcome
	// tries counts the results that each id has had.
	tries map[string]int
	// promptTokens has our count for each id that this run has spooled, for results that lack the server's.
	promptTokens map[string]int
}

// outcome is a request's result in a batch: a refusal, a failure or a reply that was cut off.
type outcome struct {
	refusal *serverError
	failure error
	reply   Reply
}

func newQueue() *queue {
	return &queue{outcomes: map[string]outcome{}, tries: map[string]int{}, promptTokens: map[string]int{}}
}

func (q *queue) pending() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.waiting + q.left
}

// record notes a result. A nil outcome is a plain reply, which supersedes any earlier trouble.
func (q *queue) record(id string, result *outcome) (promptTokens int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.tries[id]++
	delete(q.outcomes, id)
	if result != nil {
		q.outcomes[id] = *result
	}
	return q.promptTokens[id]
}

// putOff answers a call from what a batch made of it, or else keeps it for the next batch.
func (c *Client) putOff(call call) (Reply, error) {
	if c.config.DryRun {
		c.meter.paid(call.promptTokens, call.ExpectedTokens)
		return Reply{}, ErrPutOff
	}
	c.queue.mu.Lock()
	defer c.queue.mu.Unlock()
	if result, ok := c.queue.outcomes[call.id]; ok {
		if reply, err := c.replay(call, result); !errors.Is(err, ErrPutOff) {
			return reply, err
		}
	}
	if c.config.BatchAPI && c.queue.tries[call.id] >= batchTries {
		return Reply{}, &Failure{Reason: Unusable, Detail: fmt.Sprintf("no usable result from %d batches", batchTries)}
	}
	return Reply{}, cmp.Or(c.enqueue(call), ErrPutOff)
}

// replay returns ErrPutOff for a request that is worth another batch.
func (c *Client) replay(call call, result outcome) (Reply, error) {
	if result.refusal == nil {
		if result.failure == nil {
			delete(c.queue.outcomes, call.id)
		}
		return result.reply, result.failure
	}
	if verdict := c.judge(result.refusal); verdict != nil {
		return Reply{}, verdict
	}
	if result.refusal.passing() || result.refusal.namesOption() {
		return Reply{}, ErrPutOff
	}
	return Reply{}, &Failure{Reason: Refused, Detail: c.describe(result.refusal)}
}

// enqueue spools a call, unless the run has nowhere to put it or the ceiling is in the way.
func (c *Client) enqueue(call call) error {
	q := c.queue
	q.waiting++
	if c.config.RequestsDir == "" && !c.config.BatchAPI {
		return nil
	}
	usage, cost := c.meter.totals(), c.mostTokens(call)
	if spent := usage.PromptTokens + usage.CompletionTokens + q.reserved; c.config.MaxTokens > 0 && spent+cost > c.config.MaxTokens {
		q.overCeiling = ceilingError(c.config.MaxTokens, spent, cost)
		return nil
	}
	q.reserved += cost
	q.promptTokens[call.id] = call.promptTokens
	line, err := json.Marshal(openai.BatchChatCompletionRequest{
		CustomID: call.id,
		Method:   "POST",
		URL:      openai.BatchEndpointChatCompletions,
		Body:     c.dialects.of(call.Model).body(call.Request),
	})
	if err != nil {
		return err
	}
	return q.spool.add(c.config.FS, cmp.Or(c.config.RequestsDir, c.config.CacheDir), call.id, append(line, '\n'))
}

// Start comes before a run. It reads result files into the cache, and collects the batches that
// an earlier run submitted.
func (c *Client) Start(ctx context.Context) error {
	if c.config.DryRun {
		return nil
	}
	if c.config.CacheDir == "" && (c.config.offline() || c.config.BatchAPI) {
		return errors.New("batches need an archive to keep their results in")
	}
	for _, path := range c.config.Results {
		if err := c.readResults(ctx, path); err != nil {
			return err
		}
	}
	// The run puts off again what the queue had no room for.
	return c.collectBatches(ctx, func(replies.Batch, error) {})
}

// Settle comes after each pass over the conversations. It writes the requests that were put off
// to files, or submits them and waits. With again, there are new results for another pass to use.
func (c *Client) Settle(ctx context.Context) (again bool, err error) {
	if c.config.DryRun {
		return false, nil
	}
	q := c.queue
	q.mu.Lock()
	requests, overCeiling := q.spool, q.overCeiling
	q.left, q.waiting, q.reserved, q.spool, q.overCeiling = q.waiting, 0, 0, spool{}, nil
	q.mu.Unlock()
	defer requests.close()

	if c.config.RequestsDir != "" {
		return false, cmp.Or(c.writeRequests(&requests), overCeiling)
	}
	if len(requests.lines) == 0 {
		return false, overCeiling
	}
	if err := c.runBatches(ctx, &requests); err != nil {
		return false, err
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	q.left = 0
	return true, nil
}
