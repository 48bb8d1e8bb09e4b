package commands

import (
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"dogear/export"
	"dogear/internal/paging"
	"dogear/internal/serve"
)

func mcpCommand() *cli.Command {
	return &cli.Command{
		Name:      "mcp",
		Usage:     "serve the tools bookmarks and recall by MCP over stdio",
		ArgsUsage: "ARCHIVE (--conversation ID | --all)",
		Description: `Examples:
   dogear mcp chats.dogear --conversation c7
   dogear mcp chats.dogear --all`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "conversation", Usage: "let the model reach only the conversation `ID`"},
			switchFlag("all", "let the model reach every conversation, and add the tool search"),
			missingOKFlag(),
			rawFlag(),
			replyTokensFlag(),
		},
		Action: withLibrary(1, runMCP),
	}
}

func runMCP(c *cli.Context, library *paging.Library) error {
	id := c.String("conversation")
	if c.Bool("all") == c.IsSet("conversation") || !c.Bool("all") && id == "" {
		return usagef("give either --conversation ID, to confine the model to one conversation, or --all")
	}
	if c.Bool("all") {
		return serve.Stdio(c.Context, serve.ArchiveMCP(library, version), c.App.Reader, c.App.Writer)
	}
	if _, err := memoryOf(c, library, id); errors.Is(err, export.ErrUnknownConversation) {
		// The archive's own error names other conversations, and a host may show it to this customer.
		return fmt.Errorf("%w %q; check the id, or give --missing-ok for a first-time user", export.ErrUnknownConversation, id)
	} else if err != nil {
		return err
	}
	return serve.Stdio(c.Context, serve.ConfinedMCP(library, id, version), c.App.Reader, c.App.Writer)
}
