package commands

import (
	"io"

	"github.com/urfave/cli/v2"

	"dogear/export"
)

func exportCommand() *cli.Command {
	return &cli.Command{
		Name:        "export",
		Usage:       "print every page as one JSON line, in order of conversation id",
		ArgsUsage:   "ARCHIVE",
		Description: "Example:\n   dogear export chats.dogear > pages.jsonl",
		Flags:       []cli.Flag{switchFlag("json", "the output is JSON with or without this")},
		Action:      withArchive(1, 1, runExport),
	}
}

func runExport(c *cli.Context, archive *export.Archive) error {
	return printEach(c, archive.Conversations(), func(w io.Writer, pages []export.Page) error {
		for _, page := range pages {
			if err := printJSON(w, page); err != nil {
				return err
			}
		}
		return nil
	})
}
