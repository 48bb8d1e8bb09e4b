package commands

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"dogear/internal/paging"
)

func contextCommand() *cli.Command {
	return &cli.Command{
		Name:      "context",
		Usage:     "print a request body: bookmarks, recent pages and the recall tool",
		ArgsUsage: "ARCHIVE ID",
		Description: `Append your live messages to the body and send it. A line on stderr says through which message
the archive reaches, so that you add only later ones; --reach gives a script the same as JSON.

Examples:
   dogear context chats.dogear c7 --for anthropic --model MODEL
   dogear context chats.dogear c7 --for text --budget 2000
   dogear context chats.dogear c7 --active 0 --missing-ok
   dogear context customers.dogear 4417 --reach reach.json --ticket T-9`,
		Flags: append(windowFlags(),
			&cli.StringFlag{Name: "for", Value: string(paging.OpenAI), Usage: "the body's `FORMAT`: " + strings.Join(paging.Formats(), ", ")},
			&cli.StringFlag{Name: "model", Usage: "put the model's `NAME` in the body"},
			&cli.StringFlag{Name: "reach", Usage: "write to `FILE`, as JSON, through which message the archive reaches"},
			&cli.StringSliceFlag{Name: "ticket", Usage: "also give the reach of the ticket `ID`; may be repeated"},
			jsonFlag(),
		),
		Action: withLibrary(2, runContext),
	}
}

func runContext(c *cli.Context, library *paging.Library) error {
	format, err := paging.ParseFormat(c.String("for"))
	if err != nil {
		return usageError{err}
	}
	if err := checkOutputs([]string{c.Args().First()}, c.String("reach")); err != nil {
		return err
	}
	memory, window, err := windowOf(c, library)
	if err != nil {
		return err
	}
	if err := reportReach(c, memory.Reach(c.StringSlice("ticket"))); err != nil {
		return err
	}
	body := window.Body(format, c.String("model"))
	if format == paging.PlainText && c.Bool("json") {
		return printJSON(c.App.Writer, map[string]string{"text": body})
	}
	// In JSON, what printable writes is an escape for the same character.
	_, err = io.WriteString(c.App.Writer, printable(body))
	return err
}

// reportReach keeps out of the body, where a provider would refuse a member that it does not know.
func reportReach(c *cli.Context, reach paging.Reach) error {
	if path := c.String("reach"); path != "" {
		return writeOutput(path, func(w io.Writer) error { return printJSON(w, reach) })
	}
	fmt.Fprintf(c.App.ErrWriter, "The archive has %s.\n", reachText(reach))
	for _, ticket := range c.StringSlice("ticket") {
		fmt.Fprintf(c.App.ErrWriter, "Of ticket %q it has %s.\n", ticket, reachText(reach.Tickets[ticket]))
	}
	return nil
}

func reachText(reach paging.Reach) string {
	line := count(reach.Turns, "turn")
	if reach.LastMessageID != "" {
		line += fmt.Sprintf(", through message %q", reach.LastMessageID)
	}
	if reach.LastTime != 0 {
		line += ", until " + reach.LastTime.UTC().Format(time.RFC3339Nano)
	}
	return line
}
