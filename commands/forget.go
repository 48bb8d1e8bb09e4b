package commands

import (
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"

	"github.com/urfave/cli/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"dogear/export"
)

func forgetCommand() *cli.Command {
	return &cli.Command{
		Name:      "forget",
		Usage:     "remove conversations or tickets from every file of an archive",
		ArgsUsage: "ARCHIVE ID...",
		Description: `The archive keeps a hash of each id and the time, so that old logs do not bring it back.

Examples:
   dogear forget chats.dogear c7 --dry-run
   dogear forget chats.dogear --ids-from requests.txt --ignore-missing`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "ids-from", Usage: "read more ids from `FILE`, one a line, or from - for stdin"},
			switchFlag("ignore-missing", "pass over ids that the archive does not have"),
			&cli.StringFlag{Name: "only", Usage: "where a history and a ticket have one id, take it for this `KIND`: conversations or tickets"},
			switchFlag("dry-run", "report what would be removed, and change nothing"),
			jsonFlag(),
		},
		Action: runForget,
	}
}

func runForget(c *cli.Context) error {
	o := export.ForgetOptions{IDs: c.Args().Tail(), Only: c.String("only"), IgnoreMissing: c.Bool("ignore-missing"), DryRun: c.Bool("dry-run")}
	if o.Only != "" && o.Only != export.OnlyConversations && o.Only != export.OnlyTickets {
		return usagef("--only takes %s or %s", export.OnlyConversations, export.OnlyTickets)
	}
	least := 2
	if c.IsSet("ids-from") {
		ids, err := readIDs(c.String("ids-from"), c.App.Reader)
		if err != nil {
			return err
		}
		least, o.IDs = 1, append(o.IDs, ids...)
	}
	if err := needArgs(c, least, unlimited); err != nil {
		return err
	}
	defer budgetMemory(runtime.GOMAXPROCS(0))()
	removed, err := export.Forget(c.Context, c.Args().First(), o)
	switch {
	case err != nil:
		return err
	case c.Bool("json"):
		return printJSON(c.App.Writer, removed)
	}
	return printForgotten(c.App.Writer, removed)
}

func readIDs(path string, stdin io.Reader) (ids []string, err error) {
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		stdin = file
	}
	data, err := io.ReadAll(transform.NewReader(stdin, unicode.BOMOverride(transform.Nop)))
	for line := range strings.Lines(string(data)) {
		if strings.TrimSpace(line) != "" {
			ids = append(ids, strings.TrimRight(line, "\r\n"))
		}
	}
	return ids, err
}

func printForgotten(w io.Writer, f export.ForgetReport) error {
	var r report
	verb := "removed"
	if f.DryRun {
		verb = "would remove"
	}
	for _, removal := range f.Removed {
		what := fmt.Sprintf("conversation %q", removal.ConversationID)
		if removal.Ticket != "" {
			what = fmt.Sprintf("ticket %q of %s", removal.Ticket, what)
		}
		fmt.Fprintf(&r, "%s %s: %s, %s\n", verb, what, count(removal.Pages, "page"), count(removal.Turns, "turn"))
	}
	if f.CachedReplies > 0 {
		fmt.Fprintf(&r, "removed %s\n", count(f.CachedReplies, "cached answer"))
	}
	for _, id := range f.Already {
		fmt.Fprintf(&r, "%q was forgotten before\n", id)
	}
	for _, id := range f.Missing {
		fmt.Fprintf(&r, "%q is not in the archive\n", id)
	}
	return r.print(w)
}
