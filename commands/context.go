package commands

import (
	"io"
	"strings"

	"github.com/urfave/cli/v2"

	"dogear/internal/paging"
)

func contextCommand() *cli.Command {
	return &cli.Command{
		Name:      "context",
		Usage:     "print a request body: bookmarks, recent pages and the recall tool",
		ArgsUsage: "ARCHIVE ID",
		Description: `Append your live messages to the body and send it.

Examples:
   dogear context chats.dogear c7 --for anthropic --model MODEL
   dogear context chats.dogear c7 --for text --budget 2000
   dogear context chats.dogear c7 --active 0 --missing-ok`,
		Flags: append(windowFlags(),
			&cli.StringFlag{Name: "for", Value: string(paging.OpenAI), Usage: "the body's `FORMAT`: " + strings.Join(paging.Formats(), ", ")},
			&cli.StringFlag{Name: "model", Usage: "put the model's `NAME` in the body"},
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
	_, window, err := windowOf(c, library)
	if err != nil {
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
