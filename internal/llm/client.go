// Package llm talks to OpenAI-compatible servers, call by call or in batches. A good reply is on
// disk before a caller sees it, so none is paid for twice, and the key is in no error, reply or file.
package llm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/sashabaranov/go-openai"

	"dogear/internal/llm/replies"
)

// ErrPutOff answers a request that was only counted, or that waits for a batch.
var ErrPutOff = errors.New("the request was put off")

// Client is safe for concurrent use.
type Client struct {
	config Config
	api    *openai.Client
	// server names the server in messages.
	server string

	cache    *replies.Store
	dialects dialects
	gate     *gate
	health   health
	meter    meter
	queue    *queue
	notices  sync.Mutex
}

// New checks the settings. It opens no connection and touches no file.
func New(config Config) (*Client, error) {
	config = config.withDefaults()
	if err := config.validate(); err != nil {
		return nil, err
	}
	api, server, err := config.endpoint()
	if err != nil {
		return nil, err
	}
	api.HTTPClient = newTransport(config.Concurrency)
	return &Client{
		config: config,
		api:    openai.NewClientWithConfig(api),
		server: server,
		cache:  &replies.Store{Dir: config.CacheDir, FS: config.FS, ReadOnly: config.DryRun},
		gate:   newGate(config),
		queue:  newQueue(),
	}, nil
}

// Concurrency is the most calls that the client has in flight.
func (c *Client) Concurrency() int { return c.config.Concurrency }

// Model is the model that answers a request which names none.
func (c *Client) Model() string { return c.config.Model }

// DryRun reports whether requests are only counted.
func (c *Client) DryRun() bool { return c.config.DryRun }

// Chat gets the model's reply, from the cache if it can. A *Failure or ErrPutOff concerns this
// request alone. After any other error the run must stop; calls in flight have been cached by then.
func (c *Client) Chat(ctx context.Context, r Request) (Reply, error) {
	r.Model, r.Effort = cmp.Or(r.Model, c.config.Model), c.config.ReasoningEffort
	if err := checkEffort(r); err != nil {
		return Reply{}, err
	}
	call, err := newCall(r)
	if err != nil {
		return Reply{}, err
	}
	if r.Tag == "" {
		if kept, ok := c.cache.Read(call.id); ok {
			c.Reused()
			return restored(kept), nil
		}
	}
	call.promptTokens = r.PromptTokens()
	if c.config.offline() || c.config.BatchAPI {
		return c.putOff(call)
	}
	return c.send(ctx, call)
}

func (c *Client) notify(format string, args ...any) {
	if c.config.Notify == nil {
		return
	}
	c.notices.Lock()
	defer c.notices.Unlock()
	c.config.Notify(c.scrub(fmt.Sprintf(format, args...)))
}
