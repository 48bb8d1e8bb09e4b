// Package serve puts an archive within reach of other programs: MCP over stdio or HTTP, a JSON API
// and a page for browsing. It never writes to the archive, answers each request from the latest
// commit, and gives out chat text only as its paging.Library masks it. No error that a client
// sees names a path or another conversation.
package serve

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"dogear/internal/paging"
)

const (
	maxBodyBytes    = 1 << 20
	readTimeout     = 30 * time.Second
	idleTimeout     = 2 * time.Minute
	shutdownTimeout = 5 * time.Second
)

//go:embed page openapi.json
var assets embed.FS

// ErrNeedsToken refuses to open an archive to the network.
var ErrNeedsToken = errors.New("an address other than loopback needs a bearer token")

// Options sets up a server.
type Options struct {
	// Token, if set, must come with every request for the archive's content or the metrics.
	Token string
	// Version is dogear's, as MCP clients see it.
	Version string
	// Log, if set, gets a line of JSON for each request.
	Log io.Writer
}

// Listen opens address, which must be on loopback unless there is a token.
func Listen(address string, o Options) (net.Listener, error) {
	resolved, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		return nil, err
	}
	if !resolved.IP.IsLoopback() && o.Token == "" {
		return nil, fmt.Errorf("%s: %w", address, ErrNeedsToken)
	}
	return net.ListenTCP("tcp", resolved)
}

// Run serves until ctx is done, then lets the requests under way finish.
func Run(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := &http.Server{Handler: handler, ReadTimeout: readTimeout, IdleTimeout: idleTimeout}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownTimeout)
	defer cancel()
	if server.Shutdown(grace) != nil {
		return server.Close()
	}
	return nil
}

// Handler serves the API, MCP, the metrics and the page.
func Handler(library *paging.Library, o Options) http.Handler {
	mux, a, observer := http.NewServeMux(), api{library, &idCache{archive: library.Archive()}}, newObserver(o.Log)
	for pattern, answer := range a.routes() {
		mux.Handle(pattern, authorized(o.Token, answer))
	}
	mux.Handle("/mcp", authorized(o.Token, mcpEndpoint(library, o.Version).taking("conversation")))
	mux.Handle("GET /metrics", authorized(o.Token, endpoint(observer.metrics).taking()))
	mux.Handle("GET /healthz", endpoint(a.health).taking())
	mux.Handle("GET /{$}", asset("page/index.html"))
	mux.Handle("GET /openapi.json", asset("openapi.json"))
	mux.Handle("GET /page/", http.FileServerFS(assets))
	return http.MaxBytesHandler(observer.watch(mux, guarded(o.Token == "", mux)), maxBodyBytes)
}

func asset(name string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) { http.ServeFileFS(w, r, assets, name) }
}

// mcpEndpoint keeps no sessions, so the URL of each request alone decides its conversation.
func mcpEndpoint(library *paging.Library, version string) endpoint {
	handler := mcp.NewStreamableHTTPHandler(
		func(r *http.Request) *mcp.Server {
			return ConfinedMCP(library, r.URL.Query().Get("conversation"), version)
		},
		// guarded checks Host for all routes, and knows when a token makes that needless.
		&mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true, DisableLocalhostProtection: true},
	)
	return func(w http.ResponseWriter, r *http.Request) error {
		if _, err := conversationOf(r); err != nil {
			return err
		}
		handler.ServeHTTP(w, r)
		return nil
	}
}
