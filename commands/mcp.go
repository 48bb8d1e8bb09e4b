package commands

import (
	"github.com/urfave/cli/v2"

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
	if _, err := memoryOf(c, library, id); err != nil {
		return err
	}
	return serve.Stdio(c.Context, serve.ConfinedMCP(library, id, version), c.App.Reader, c.App.Writer)
}
