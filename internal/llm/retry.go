package llm

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/cenkalti/backoff/v5"
)

const (
	// longestWait is the longest Retry-After that a run sits out.
	longestWait = 15 * time.Minute
	// deadAfter is how many requests in a row may run out of tries before the server counts as dead.
	deadAfter = 3
	// fewRetries is enough after a timeout, since each may be billed, and for a server that
	// refuses connections and has never answered.
	fewRetries = 2
	// limitedRetries are added for a rate limit, so that the waits outlast its minute.
	limitedRetries = 2
)

// health tells a server that is down from a request that the server cannot handle.
type health struct {
	answers atomic.Int64
	// exhausted counts the requests that ran out of tries since the last answer.
	exhausted atomic.Int64
}

func (h *health) answered() {
	h.answers.Add(1)
	h.exhausted.Store(0)
}

func (c *Client) newBackoff() *backoff.ExponentialBackOff {
	return &backoff.ExponentialBackOff{InitialInterval: c.config.Backoff, Multiplier: 2, RandomizationFactor: 0.25, MaxInterval: 60 * c.config.Backoff}
}

// retry repeats try while it returns a passingFault and tries are left.
func retry[T any](ctx context.Context, c *Client, try func() (T, error)) (T, error) {
	waits := c.newBackoff()
	for retries := 0; ; retries++ {
		answers := c.health.answers.Load()
		result, err := try()
		fault, passing := errors.AsType[passingFault](err)
		if !passing || ctx.Err() != nil {
			return result, err
		}
		if retries >= c.allowedRetries(fault) {
			return result, c.outOfTries(fault)
		}
		if err := c.waitAfter(ctx, fault, waits.NextBackOff()); err != nil {
			return result, err
		}
		if rateLimited(fault) && c.health.answers.Load() > answers {
			// Others are getting through, so this request's turn will come.
			retries--
		}
	}
}

func (c *Client) allowedRetries(fault error) int {
	switch {
	case rateLimited(fault) && c.config.Retries > 0:
		return c.config.Retries + limitedRetries
	case errors.Is(fault, context.DeadlineExceeded), errors.Is(fault, syscall.ECONNREFUSED) && c.health.answers.Load() == 0:
		return min(c.config.Retries, fewRetries)
	}
	return c.config.Retries
}

func rateLimited(err error) bool {
	refusal, ok := errors.AsType[*serverError](err)
	return ok && refusal.status == http.StatusTooManyRequests
}

// waitAfter sleeps for wait, or for as long as the server asks. That holds back all other calls too.
func (c *Client) waitAfter(ctx context.Context, fault error, wait time.Duration) error {
	if refusal, ok := errors.AsType[*serverError](fault); ok {
		if asked, ok := refusal.retryAfter(); ok {
			if asked > longestWait {
				return c.serverSays(fmt.Sprintf("asks for a wait of %s; run the same command again then", asked.Round(time.Second)), fault)
			}
			wait = asked
			c.gate.pause(asked)
		}
	}
	return c.gate.sleep(ctx, wait)
}

// outOfTries blames the request while the server answers others, and else the server.
func (c *Client) outOfTries(fault error) error {
	switch {
	case rateLimited(fault):
		return c.serverSays("keeps limiting the rate; set --llm-rpm or --llm-tpm, or lower --llm-concurrency", fault)
	case c.health.answers.Load() > 0 && !errors.Is(fault, syscall.ECONNREFUSED) && c.health.exhausted.Add(1) < deadAfter:
		return &Failure{Reason: ServerFault, Detail: c.describe(fault)}
	case errors.Is(fault, context.DeadlineExceeded):
		return c.serverSays(fmt.Sprintf("does not answer within %s; check the server, or raise --llm-timeout", c.config.Timeout), fault)
	}
	return c.serverSays("is not answering; check the server and --base-url, then run the same command again", fault)
}
