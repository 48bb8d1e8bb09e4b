package commands

import (
	"fmt"
	"io"

	"github.com/urfave/cli/v2"

	"dogear/bookmarkgen"
	"dogear/export"
)

func bookmarksCommand() *cli.Command {
	return &cli.Command{
		Name:        "bookmarks",
		Usage:       "print the bookmarks of one conversation, or of all",
		ArgsUsage:   "ARCHIVE [ID]",
		Description: "Examples:\n   dogear bookmarks chats.dogear\n   dogear bookmarks chats.dogear c7 --json",
		Flags:       []cli.Flag{whereFlag(), jsonFlag()},
		Action:      withArchive(1, 2, runBookmarks),
	}
}

func runBookmarks(c *cli.Context, archive *export.Archive) error {
	where, err := whereOf(c, archive)
	if err != nil {
		return err
	}
	all, asJSON := c.NArg() == 1, c.Bool("json")
	lines := archive.Lines("")
	if !all {
		lines = func(yield func(export.Line, error) bool) { yield(archive.Bookmarks(c.Args().Get(1))) }
	}
	return printEach(c, lines, func(w io.Writer, line export.Line) (err error) {
		if line = where.Line(line); len(line.Pages) == 0 {
			return nil
		}
		if asJSON {
			return printJSON(w, line)
		}
		if all {
			fmt.Fprintf(w, "# %s\n", oneLine(line.ConversationID))
		}
		for _, page := range line.Pages {
			_, err = fmt.Fprintln(w, printable(bookmarkgen.Render(page.Page, page.Keywords)))
		}
		return err
	})
}
