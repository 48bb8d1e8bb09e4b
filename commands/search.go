package commands

import (
	"fmt"
	"io"
	"strings"

	"github.com/urfave/cli/v2"

	"dogear/bookmarkgen"
	"dogear/export"
	"dogear/internal/search"
)

func searchCommand() *cli.Command {
	return &cli.Command{
		Name:      "search",
		Usage:     "find the pages that best match some words",
		ArgsUsage: "ARCHIVE QUERY",
		Description: `A query is plain words. It has no operators, and function words such as "the" are left out.
Under --group-by, a ticket's id finds that ticket.

Examples:
   dogear search chats.dogear "peanut allergy"
   dogear search chats.dogear refund --where brand=Pagely
   dogear search chats.dogear refund --conversation c7 --json`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "conversation", Usage: "search only the conversation with this `ID`"},
			&cli.IntFlag{Name: "limit", Value: search.DefaultLimit, Usage: "at most `N` pages"},
			whereFlag(),
			jsonFlag(),
		},
		Action: withArchive(2, unlimited, runSearch),
	}
}

func runSearch(c *cli.Context, archive *export.Archive) error {
	query := search.Query{Text: strings.Join(c.Args().Tail(), " "), Conversation: c.String("conversation"), Limit: c.Int("limit")}
	switch {
	case strings.TrimSpace(query.Text) == "":
		return usagef("the query is empty")
	case query.Limit < 1:
		return usagef("--limit must be at least 1")
	case c.IsSet("conversation") && query.Conversation == "":
		return usagef("--conversation is empty; leave it out to search every conversation")
	}
	var err error
	if query.Where, err = whereOf(c, archive); err != nil {
		return err
	}
	defer budgetMemory(1)()
	hits, err := search.Archive(c.Context, archive, query)
	if err == nil && len(hits) == 0 {
		fmt.Fprintln(c.App.ErrWriter, "no page matches")
	}
	show := printHit
	if c.Bool("json") {
		show = printJSON[search.Hit]
	}
	for i := 0; i < len(hits) && err == nil; i++ {
		err = show(c.App.Writer, hits[i])
	}
	return err
}

func printHit(w io.Writer, hit search.Hit) error {
	_, err := fmt.Fprintf(w, "%s %s\n    %s\n",
		oneLine(hit.ConversationID), oneLine(bookmarkgen.Render(hit.Number, hit.Keywords)), oneLine(hit.Snippet))
	return err
}
