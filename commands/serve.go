package commands

import (
	"errors"
	"fmt"
	"net"
	"os"

	"github.com/urfave/cli/v2"

	"dogear/internal/paging"
	"dogear/internal/serve"
)

const tokenVariable = "DOGEAR_TOKEN"

func serveCommand() *cli.Command {
	return &cli.Command{
		Name:      "serve",
		Usage:     "serve an HTTP API, MCP and a page for browsing",
		ArgsUsage: "ARCHIVE",
		Description: `The page is at /, the API's description at /openapi.json, MCP at /mcp?conversation=ID, metrics at
/metrics and the health check at /healthz. Each request is logged to stdout as a line of JSON.
If ` + tokenVariable + ` is set, requests need it as a bearer token. An address other than loopback needs one.

Examples:
   dogear serve chats.dogear
   curl -d '{"page_ids": [3]}' 'http://127.0.0.1:7433/v1/recall?conversation=c7'`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "listen", Aliases: []string{"addr"}, Value: "127.0.0.1:7433", Usage: "listen on `HOST:PORT`; port 0 takes a free one"},
			rawFlag(),
			replyTokensFlag(),
		},
		Action: withLibrary(1, runServe),
	}
}

func runServe(c *cli.Context, library *paging.Library) error {
	options := serve.Options{Token: os.Getenv(tokenVariable), Version: version, Log: c.App.Writer}
	listener, err := serve.Listen(c.String("listen"), options)
	switch {
	case errors.Is(err, serve.ErrNeedsToken):
		return usagef("%w; set %s", err, tokenVariable)
	case errors.As(err, new(*net.AddrError)):
		return usagef("--listen takes HOST:PORT: %w", err)
	case err != nil:
		return fmt.Errorf("%w; choose another address with --listen", err)
	}
	fmt.Fprintf(c.App.ErrWriter, "Serving %s at http://%s\n", printable(c.Args().First()), listener.Addr())
	return serve.Run(c.Context, listener, serve.Handler(library, options))
}
