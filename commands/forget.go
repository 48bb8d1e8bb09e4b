package commands

import (
	"fmt"
	"io"
	"os"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"dogear/export/forget"
	"dogear/ingest"
)

func forgetCommand() *cli.Command {
	return &cli.Command{
		Name:      "forget",
		Usage:     "remove customers, tickets or all that is too old from every file of an archive",
		ArgsUsage: "ARCHIVE [ID...]",
		Description: `The archive keeps a hash of each id and the time, so that old logs do not bring it back.
The other pages keep their numbers.

Examples:
   dogear forget chats.dogear c7 --dry-run
   dogear forget chats.dogear --ids-from requests.txt --ignore-missing --only conversations
   dogear forget chats.dogear --older-than 730d`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "ids-from", Usage: "read more ids from `FILE`, one a line, or from - for stdin"},
			switchFlag("ignore-missing", "accept ids that the archive does not have, and keep them out when their logs come"),
			&cli.StringFlag{Name: "only", Usage: "take the ids for this `KIND` alone: conversations or tickets"},
			&cli.StringFlag{Name: "before", Usage: "remove tickets whose last turn is before `DATE`, such as 2026-01-31 (UTC) or 2026-01-31T00:00:00+01:00"},
			&cli.StringFlag{Name: "older-than", Usage: "remove tickets whose last turn is older than `AGE`, such as 36h, 90d, 6w, 18mo or 2y"},
			switchFlag("dry-run", "report what would be removed, and change nothing"),
			waitFlag(),
			jsonFlag(),
		},
		Action: runForget,
	}
}

func runForget(c *cli.Context) error {
	o, err := forgetOptions(c)
	if err != nil {
		return err
	}
	defer budgetMemory(runtime.GOMAXPROCS(0))()
	removed, err := forget.Run(c.Context, c.Args().First(), o)
	switch {
	case err != nil:
		return err
	case c.Bool("json"):
		return printJSON(c.App.Writer, removed)
	}
	return printForgotten(c.App.Writer, removed, o.Before)
}

func forgetOptions(c *cli.Context) (o forget.Options, err error) {
	o = forget.Options{IDs: c.Args().Tail(), Only: c.String("only"), IgnoreMissing: c.Bool("ignore-missing"), DryRun: c.Bool("dry-run"), Access: accessOf(c)}
	if o.Only != "" && o.Only != forget.OnlyConversations && o.Only != forget.OnlyTickets {
		return o, usagef("--only takes %s or %s", forget.OnlyConversations, forget.OnlyTickets)
	}
	if o.Before, err = retention(c, time.Now()); err != nil {
		return o, err
	}
	if c.NArg() == 0 || c.NArg() == 1 && o.Before == 0 && !c.IsSet("ids-from") {
		return o, usagef("usage: dogear forget ARCHIVE ID..., or with --ids-from, --before or --older-than")
	}
	if c.IsSet("ids-from") {
		ids, err := readIDs(c.String("ids-from"), c.App.Reader)
		o.IDs = append(o.IDs, ids...)
		return o, err
	}
	return o, nil
}

// retention gives the time before which tickets expire, or 0 if neither flag is given.
func retention(c *cli.Context, now time.Time) (ingest.Time, error) {
	switch date := c.String("before"); {
	case c.IsSet("before") && c.IsSet("older-than"):
		return 0, usagef("give --before or --older-than, not both")
	case c.IsSet("before"):
		for _, layout := range []string{time.DateOnly, time.RFC3339, time.DateTime, "2006-01-02T15:04:05"} {
			if before, err := time.Parse(layout, date); err == nil {
				return max(ingest.TimeOf(before), 1), nil
			}
		}
		return 0, usagef("--before takes a date such as 2026-01-31, or a time such as 2026-01-31T00:00:00+01:00, not %q", date)
	case c.IsSet("older-than"):
		before, err := ago(now, c.String("older-than"))
		return max(ingest.TimeOf(before), 1), err
	}
	return 0, nil
}

// ago has no unit "m", which some would mean as months and others as minutes.
func ago(now time.Time, age string) (time.Time, error) {
	unit := strings.TrimLeft(age, "0123456789")
	if n, err := strconv.ParseUint(strings.TrimSuffix(age, unit), 10, 20); err == nil && n > 0 {
		switch n := int(n); unit {
		case "h":
			return now.Add(-time.Duration(n) * time.Hour), nil
		case "d":
			return now.AddDate(0, 0, -n), nil
		case "w":
			return now.AddDate(0, 0, -7*n), nil
		case "mo":
			return now.AddDate(0, -n, 0), nil
		case "y":
			return now.AddDate(-n, 0, 0), nil
		}
	}
	return now, usagef("--older-than takes a whole number from 1 and a unit (h, d, w, mo or y), such as 90d, not %q", age)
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

func printForgotten(w io.Writer, f forget.Report, before ingest.Time) error {
	var r report
	verb := "removed"
	if f.DryRun {
		verb = "would remove"
	}
	tickets, pages, turns := 0, 0, 0
	for _, removal := range f.Removed {
		if removal.Expired {
			tickets, pages, turns = tickets+1, pages+removal.Pages, turns+removal.Turns
			continue
		}
		what := fmt.Sprintf("conversation %q", removal.ConversationID)
		if removal.Ticket != "" {
			what = fmt.Sprintf("ticket %q of %s", removal.Ticket, what)
		}
		fmt.Fprintf(&r, "%s %s: %s, %s\n", verb, what, count(removal.Pages, "page"), count(removal.Turns, "turn"))
	}
	if before != 0 {
		fmt.Fprintf(&r, "%s %s that ended before %s: %s, %s\n", verb, count(tickets, "ticket"), before.UTC().Format(time.RFC3339), count(pages, "page"), count(turns, "turn"))
		fmt.Fprintf(&r, "kept %s for lack of a time\n", count(f.Timeless, "ticket"))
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
	if len(f.Missing) > 0 && !f.DryRun {
		fmt.Fprintf(&r, "noted %s, whose turns up to now will be skipped\n", count(len(f.Missing), "missing id"))
	}
	return r.print(w)
}
