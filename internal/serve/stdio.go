package serve

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Stdio runs an MCP server until its input ends or ctx is done. Neither is an error.
func Stdio(ctx context.Context, server *mcp.Server, in io.Reader, out io.Writer) error {
	writer := &sharedWriter{out: out}
	reader := &messageReader{lines: bufio.NewReader(in), errors: writer}
	err := server.Run(ctx, drainingTransport{&mcp.IOTransport{Reader: io.NopCloser(reader), Writer: writer}})
	if ctx.Err() != nil {
		return nil //nolint:nilerr // A signal is how a host stops its server.
	}
	return err
}

// sharedWriter keeps the lines of the SDK and of a messageReader apart.
type sharedWriter struct {
	mu  sync.Mutex
	out io.Writer
}

func (w *sharedWriter) Write(line []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.out.Write(line)
}

func (*sharedWriter) Close() error { return nil }

// messageReader answers a line that is no message and leaves it out. The SDK would end the session.
type messageReader struct {
	lines  *bufio.Reader
	errors io.Writer
	unread []byte
}

func (r *messageReader) Read(p []byte) (int, error) {
	for len(r.unread) == 0 {
		line, err := r.lines.ReadBytes('\n')
		if len(line) == 0 {
			return 0, err
		}
		if line = bytes.TrimSpace(line); len(line) == 0 {
			continue
		}
		if problem := problemOf(line); problem == "" {
			r.unread = append(line, '\n')
		} else if _, err := io.WriteString(r.errors, `{"jsonrpc":"2.0","id":null,"error":`+problem+"}\n"); err != nil {
			return 0, err
		}
	}
	n := copy(p, r.unread)
	r.unread = r.unread[n:]
	return n, nil
}

// problemOf gives the JSON-RPC error for a line, or nothing for a message. Batches left MCP in its
// version 2025-06-18, and the SDK ends the session on most of them.
func problemOf(line []byte) string {
	switch {
	case len(line) >= mcp.DefaultMaxLineLength:
		return `{"code":-32600,"message":"the line is too long"}`
	case !json.Valid(line):
		return `{"code":-32700,"message":"the line is not JSON; send one message a line"}`
	case line[0] == '[':
		return `{"code":-32600,"message":"batches are not supported; send one message a line"}`
	}
	if _, err := jsonrpc.DecodeMessage(line); err != nil {
		return `{"code":-32600,"message":"the line is not a JSON-RPC 2.0 message"}`
	}
	return ""
}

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
