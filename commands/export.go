package commands

import (
	"io"
	"math"
	"runtime"

	"github.com/urfave/cli/v2"

	"dogear/export"
	"dogear/internal/paging"
	"dogear/internal/search"
)

func exportCommand() *cli.Command {
	return &cli.Command{
		Name:      "export",
		Usage:     "print every page as JSON, or a feed of what has changed",
		ArgsUsage: "ARCHIVE",
		Description: `Without --changes-since it prints a line for each page as it is stored, in order of conversation id.
With it, it prints a line for each conversation that changed or went, as a model may see it, and then the next cursor.

Examples:
   dogear export chats.dogear > pages.jsonl
   dogear export chats.dogear --changes-since 41 > night.jsonl`,
		Flags: []cli.Flag{
			whereFlag(),
			&cli.Int64Flag{Name: "changes-since", DefaultText: "no feed", Usage: "print the feed of what changed after `RUN`; 0 gives everything"},
			switchFlag("raw", "leave secrets in the feed unmasked"),
			switchFlag("json", "the output is JSON with or without this"),
		},
		Action: withArchive(1, 1, runExport),
	}
}

func runExport(c *cli.Context, archive *export.Archive) error {
	where, err := whereOf(c, archive)
	if err != nil {
		return err
	}
	defer budgetMemory(runtime.GOMAXPROCS(0))()
	if c.IsSet("changes-since") {
		return printFeed(c, archive, where)
	}
	wanted := func(line export.Line) bool { return len(where.Line(line).Pages) > 0 }
	return printEach(c, archive.Conversations(wanted), func(w io.Writer, pages []export.Page) error {
		for _, page := range where.Pages(pages) {
			if err := printJSON(w, page); err != nil {
				return err
			}
		}
		return nil
	})
}

func printFeed(c *cli.Context, archive *export.Archive, where search.Where) error {
	since := c.Int64("changes-since")
	if since < 0 {
		return usagef("--changes-since takes the run that the last feed ended with, or 0")
	}
	view, err := archive.View()
	if err != nil {
		return err
	}
	defer view.Close()
	feed := paging.Feed{Since: uint32(min(since, math.MaxUint32)), Where: where, Options: paging.Options{Raw: c.Bool("raw")}}
	if err := printEach(c, feed.Lines(c.Context, view), printJSON); err != nil {
		return err
	}
	return printJSON(c.App.Writer, map[string]uint32{"run": view.Manifest.Run})
}
