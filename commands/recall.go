package commands

import (
	"fmt"
	"io"
	"strings"

	"github.com/urfave/cli/v2"

	"dogear/export"
	"dogear/internal/paging"
)

func recallCommand() *cli.Command {
	return &cli.Command{
		Name:      "recall",
		Usage:     "print pages, word for word",
		ArgsUsage: "ARCHIVE ID PAGE...",
		Description: `PAGE is 3 or p3. A range such as 1-40 prints its bookmarks, or with --json its pages.
Pages are printed as they are stored, secrets included.

Examples:
   dogear recall chats.dogear c7 p3 p5
   dogear recall chats.dogear c7 --query "was the order refunded?"`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "query", Usage: "add up to two pages that clearly match `TEXT`; with no PAGE, print the best three"},
			jsonFlag(),
		},
		Action: withArchive(2, unlimited, runRecall),
	}
}

func runRecall(c *cli.Context, archive *export.Archive) error {
	selection, err := selectionOf(c)
	if err != nil {
		return err
	}
	excerpt, err := paging.ReadExcerpt(archive, selection)
	if err != nil {
		return err
	}
	return printExcerpt(c, excerpt)
}

func selectionOf(c *cli.Context) (paging.Selection, error) {
	s := paging.Selection{Conversation: c.Args().Get(1), Query: strings.TrimSpace(c.String("query")), Mentions: !c.Bool("json")}
	if c.NArg() == 2 && s.Query == "" {
		return s, usagef("give a page, such as 3 or p3, or a --query")
	}
	if len(s.Query) > paging.MaxQueryBytes {
		return s, usagef("--query takes at most %d bytes", paging.MaxQueryBytes)
	}
	for _, arg := range c.Args().Slice()[2:] {
		id, err := paging.ParsePageID(arg)
		if err != nil {
			return s, usageError{err}
		}
		s.IDs = append(s.IDs, id)
	}
	return s, nil
}

func printExcerpt(c *cli.Context, excerpt paging.Excerpt) error {
	pages := excerpt.Pages()
	if len(pages) == 0 {
		fmt.Fprintln(c.App.ErrWriter, "No page matches the query.")
	}
	if !c.Bool("json") {
		_, err := io.WriteString(c.App.Writer, printable(excerpt.Text()))
		return err
	}
	for _, page := range pages {
		if err := printJSON(c.App.Writer, page); err != nil {
			return err
		}
	}
	return nil
}
