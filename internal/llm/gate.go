package llm

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// ErrCeiling stops a run whose next request could take it past Config.MaxTokens.
var ErrCeiling = errors.New("stopped at --max-llm-tokens")

func ceilingError(ceiling, spent, next int) error {
	if next > ceiling {
		return fmt.Errorf("%w %d: the next request alone may take %d; raise the ceiling to go on", ErrCeiling, ceiling, next)
	}
	return fmt.Errorf("%w %d: %d are used and the next request may take %d; run the same command again to go on, or raise the ceiling",
		ErrCeiling, ceiling, spent, next)
}

// gate admits calls within the limits on concurrency, rates and tokens, until the run is stopped.
type gate struct {
	slots            chan struct{}
	requests, tokens *rate.Limiter
	ceiling          int
	// stopped is done once no more calls may start. Its cause says why.
	stopped context.Context
	halt    context.CancelCauseFunc

	mu          sync.Mutex
	pausedUntil time.Time
	// reserved is the most that the open passes can cost.
	open, reserved, spent int
	// ended is closed and replaced whenever a pass ends.
	ended chan struct{}
}

func newGate(config Config) *gate {
	g := &gate{
		slots:    make(chan struct{}, config.Concurrency),
		requests: perMinute(config.RequestsPerMinute),
		tokens:   perMinute(config.TokensPerMinute),
		ceiling:  config.MaxTokens,
		ended:    make(chan struct{}),
	}
	g.stopped, g.halt = context.WithCancelCause(context.Background())
	return g
}

// perMinute spreads a limit evenly, since servers enforce theirs over spans shorter than a minute.
func perMinute(limit int) *rate.Limiter {
	if limit == 0 {
		return rate.NewLimiter(rate.Inf, 0)
	}
	return rate.NewLimiter(rate.Limit(float64(limit)/60), max(1, limit/600))
}

// pass is the right to make one call.
type pass struct {
	gate     *gate
	freeSlot func()
	// spent is what the call did cost, of the reserved tokens.
	reserved, spent int
}

// enter waits until a call may start. It asks for the call's greatest cost once it has a slot.
func (g *gate) enter(ctx context.Context, cost func() int) (*pass, error) {
	select {
	case g.slots <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	p := &pass{gate: g, freeSlot: sync.OnceFunc(func() { <-g.slots }), reserved: cost()}
	err := g.pace(ctx, p.reserved)
	if err == nil {
		err = g.reserve(ctx, p.reserved)
	}
	if err != nil {
		p.freeSlot()
		return nil, err
	}
	return p, nil
}

func (p *pass) end() {
	defer p.freeSlot()
	g := p.gate
	g.mu.Lock()
	defer g.mu.Unlock()
	g.open, g.reserved, g.spent = g.open-1, g.reserved-p.reserved, g.spent+p.spent
	close(g.ended)
	g.ended = make(chan struct{})
}

// pace waits for the rate limits, and then for any pause that the server has asked for.
func (g *gate) pace(ctx context.Context, tokens int) error {
	for wait := g.book(tokens); ; {
		if err := g.sleep(ctx, wait); err != nil {
			return err
		}
		g.mu.Lock()
		wait = time.Until(g.pausedUntil)
		g.mu.Unlock()
		if wait <= 0 {
			return nil
		}
	}
}

// book charges a call to both rates and gives the wait for its turn. A call that is larger
// than a burst starts with its first burst, and the calls after it wait for the rest.
func (g *gate) book(tokens int) time.Duration {
	g.mu.Lock()
	defer g.mu.Unlock()
	now := time.Now()
	wait := g.requests.ReserveN(now, 1).DelayFrom(now)
	for burst, left := g.tokens.Burst(), tokens; burst > 0 && left > 0; left -= burst {
		turn := g.tokens.ReserveN(now, min(left, burst))
		if left == tokens {
			wait = max(wait, turn.DelayFrom(now))
		}
	}
	return wait
}

// reserve waits until tokens fit under the ceiling, which they may once open passes end for less
// than they reserved.
func (g *gate) reserve(ctx context.Context, tokens int) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	for g.stopped.Err() == nil {
		if g.ceiling == 0 || g.spent+g.reserved+tokens <= g.ceiling {
			g.open, g.reserved = g.open+1, g.reserved+tokens
			return nil
		}
		if g.open == 0 {
			return ceilingError(g.ceiling, g.spent, tokens)
		}
		if err := g.awaitEnd(ctx); err != nil {
			return err
		}
	}
	return context.Cause(g.stopped)
}

// awaitEnd lets go of the lock until a pass ends.
func (g *gate) awaitEnd(ctx context.Context) error {
	ended := g.ended
	g.mu.Unlock()
	defer g.mu.Lock()
	select {
	case <-ended:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// stop admits no more calls, and waits for those in flight, which are paid for. Every caller
// gets the first cause.
func (g *gate) stop(ctx context.Context, cause error) error {
	g.halt(cause)
	g.mu.Lock()
	defer g.mu.Unlock()
	for g.open > 0 {
		if g.awaitEnd(ctx) != nil {
			break
		}
	}
	return context.Cause(g.stopped)
}

func (g *gate) pause(wait time.Duration) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if until := time.Now().Add(wait); until.After(g.pausedUntil) {
		g.pausedUntil = until
	}
}

// sleep ends early, with an error, when the run does.
func (g *gate) sleep(ctx context.Context, wait time.Duration) error {
	if wait <= 0 {
		return ctx.Err()
	}
	select {
	case <-time.After(wait):
		return nil
	case <-g.stopped.Done():
		return context.Cause(g.stopped)
	case <-ctx.Done():
		return ctx.Err()
	}
}
