// Package commands is the command line: one file a command, which turns flags into a call and its
// result into text. Results go to stdout, progress and diagnostics to stderr.
package commands

import (
	"context"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/urfave/cli/v2"
)

// version is set by the release build.
var version = "0.1.0-dev"

const description = `dogear cuts chat logs into pages and gives each page a bookmark of a few keywords.
A model that sees only the bookmarks calls recall to get pages back word for word.

Examples:
   dogear index chats.jsonl -o chats.dogear
   dogear bookmarks chats.dogear c7
   dogear recall chats.dogear c7 p3

Exit codes: 0 done, 1 failed, 2 wrong usage,
3 done, but some records were rejected or some pages got fallback bookmarks.`

// Run carries out the command in args, whose first item is the program's name, and returns the exit code.
func Run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// A second Ctrl-C ends the process at once.
	context.AfterFunc(ctx, stop)

	app := newApp()
	app.Reader, app.Writer, app.ErrWriter = stdin, stdout, stderr
	args, err := flagsFirst(app, args)
	if err == nil {
		err = runPromptly(ctx, app, args)
	}
	return exitCode(err, stderr)
}

// runPromptly gives up on a command that is still blocked, say on a pipe, a while after Ctrl-C.
// That is safe: an archive survives the end of its writer at any moment.
func runPromptly(ctx context.Context, app *cli.App, args []string) error {
	grace := 2 * time.Second
	if len(args) > 1 && args[1] == "serve" {
		grace = 10 * time.Second // it lets running requests end
	}
	ended := make(chan error, 1)
	go func() { ended <- app.RunContext(ctx, args) }()
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
	}
	select {
	case err := <-ended:
		return err
	case <-time.After(grace):
		return ctx.Err()
	}
}

func newApp() *cli.App {
	app := &cli.App{
		Name:                      "dogear",
		HelpName:                  "dogear",
		Usage:                     "index chat logs as pages with keyword bookmarks",
		Description:               description,
		Version:                   version,
		Commands:                  allCommands(),
		EnableBashCompletion:      true,
		DisableSliceFlagSeparator: true,
		ExitErrHandler:            func(*cli.Context, error) {},
		OnUsageError:              onUsageError,
		Action:                    noCommand,
	}
	for _, command := range app.Commands {
		command.OnUsageError = onUsageError
		// Without this, an argument named "help" or "h" would be taken for a subcommand.
		command.HideHelpCommand = true
	}
	return app
}

func onUsageError(_ *cli.Context, err error, _ bool) error { return usageError{err} }

func noCommand(c *cli.Context) error {
	if c.NArg() == 0 {
		return cli.ShowAppHelp(c)
	}
	return usagef("there is no command %q; dogear --help lists them", c.Args().First())
}
