package serve

import (
	"context"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Stdio runs an MCP server until its input ends or ctx is done. Neither is an error.
func Stdio(ctx context.Context, server *mcp.Server, in io.Reader, out io.Writer) error {
	err := server.Run(ctx, drainingTransport{&mcp.IOTransport{Reader: io.NopCloser(in), Writer: nopCloser{out}}})
	if ctx.Err() != nil {
		return nil //nolint:nilerr // A signal is how a host stops its server.
	}
	return err
}

type nopCloser struct{ io.Writer }

func (nopCloser) Close() error { return nil }

// drainingTransport holds back the end of the input until every call has been answered. The SDK
// would drop those answers, and with them all output of "cat requests | dogear mcp".
type drainingTransport struct{ mcp.Transport }

func (t drainingTransport) Connect(ctx context.Context) (mcp.Connection, error) {
	connection, err := t.Transport.Connect(ctx)
	return &drainingConnection{Connection: connection, open: map[jsonrpc.ID]bool{}, answered: make(chan struct{}, 1)}, err
}

type drainingConnection struct {
	mcp.Connection
	answered chan struct{}

	mu   sync.Mutex
	open map[jsonrpc.ID]bool
}

// drainTimeout bounds the wait for a call that is never answered, such as a subscription.
const drainTimeout = 5 * time.Second

func (c *drainingConnection) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := c.Connection.Read(ctx)
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
		c.mu.Lock()
		c.open[request.ID] = true
		c.mu.Unlock()
	}
	for err != nil && c.waiting() {
		select {
		case <-c.answered:
		case <-time.After(drainTimeout):
			return nil, err
		}
	}
	return message, err
}

func (c *drainingConnection) Write(ctx context.Context, message jsonrpc.Message) error {
	err := c.Connection.Write(ctx, message)
	if response, ok := message.(*jsonrpc.Response); ok {
		c.mu.Lock()
		delete(c.open, response.ID)
		c.mu.Unlock()
		select {
		case c.answered <- struct{}{}:
		default:
		}
	}
	return err
}

func (c *drainingConnection) waiting() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.open) > 0
}
