package llm

import (
	"cmp"
	"context"
	"errors"
	"net/url"

	"github.com/sashabaranov/go-openai"

	"dogear/internal/text"
)

// errRephrase means that the server refused an option, which the next try leaves out.
var errRephrase = errors.New("an option was refused")

// passingFault is an error after which the same request may succeed.
type passingFault struct{ error }

func (p passingFault) Unwrap() error { return p.error }

// send tries a call until it has a reply, fails by itself or stops the run.
func (c *Client) send(ctx context.Context, call call) (Reply, error) {
	reply, err := retry(ctx, c, func() (Reply, error) {
		for {
			if reply, err := c.try(ctx, call); !errors.Is(err, errRephrase) {
				return reply, err
			}
		}
	})
	if err == nil || errors.As(err, new(*Failure)) {
		return reply, err
	}
	if ctx.Err() != nil {
		return Reply{}, ctx.Err()
	}
	return Reply{}, c.gate.stop(ctx, err)
}

// try makes one HTTP call. Its slot is freed once the reply would outlive a kill, so that a kill
// loses no more calls than there are slots and syncs do not slow the server. A stop waits for the syncs too.
func (c *Client) try(ctx context.Context, call call) (Reply, error) {
	pass, err := c.gate.enter(ctx, func() int { return c.mostTokens(call) })
	if err != nil {
		return Reply{}, err
	}
	defer pass.end()
	used := c.dialects.of(call.Model)
	timed, cancel := context.WithTimeout(ctx, c.config.Timeout)
	defer cancel()
	wire := &exchange{whole: call.whole}
	response, err := c.api.CreateChatCompletion(wire.within(timed), used.body(call.Request))
	if err != nil {
		if err = c.classify(call.Request, used, err); stopsRun(err) {
			c.gate.halt(err) // while the slot is still held, or a waiting call would take it
		}
		return Reply{}, err
	}
	c.health.answered()
	reply, err := c.replyOf(response, wire.answer, call.Schema != nil)
	pass.spent = c.meter.paid(cmp.Or(reply.PromptTokens, call.promptTokens), completionTokens(reply))
	if err == nil && (call.Useful == nil || call.Useful(reply)) {
		_, err = c.cache.Write(call.id, reply.kept(), pass.freeSlot)
	}
	return reply, err
}

// mostTokens is what a call can cost at most.
func (c *Client) mostTokens(call call) int {
	body := c.dialects.of(call.Model).body(call.Request)
	return call.promptTokens + max(call.MaxTokens, body.MaxCompletionTokens) + call.structureTokens()
}

func completionTokens(reply Reply) int {
	if reply.CompletionTokens > 0 {
		return reply.CompletionTokens
	}
	return text.CountTokens(reply.Message.Content)
}

// classify decides what follows from the error of one try.
func (c *Client) classify(r Request, used dialect, err error) error {
	refusal, answered := errors.AsType[*serverError](err)
	switch {
	case errors.Is(err, openai.ErrChatCompletionInvalidModel):
		return c.serverSays("cannot be asked this way; choose another --model", err)
	case !answered:
		return passingFault{withoutURL(err)}
	}
	if verdict := c.judge(refusal); verdict != nil {
		return verdict
	}
	if c.dialects.learn(r, used, refusal) {
		return errRephrase
	}
	if refusal.passing() {
		return passingFault{refusal}
	}
	return &Failure{Reason: Refused, Detail: c.describe(refusal)}
}

// stopsRun is false of an error that concerns one request, or that another try may mend.
func stopsRun(err error) bool {
	return !errors.As(err, new(*Failure)) && !errors.As(err, new(passingFault)) && !errors.Is(err, errRephrase)
}

func withoutURL(err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return wrapped.Err
	}
	return err
}
