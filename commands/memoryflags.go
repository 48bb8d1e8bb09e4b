package commands

import (
	"github.com/urfave/cli/v2"

	"dogear/export"
	"dogear/internal/paging"
)

func rawFlag() cli.Flag {
	return switchFlag("raw", "do not mask secrets such as keys, passwords and card numbers")
}

func missingOKFlag() cli.Flag {
	return switchFlag("missing-ok", "take an unknown id for a first-time user, with an empty memory")
}

func replyTokensFlag() cli.Flag {
	return &cli.IntFlag{Name: "reply-tokens", Value: paging.DefaultReplyTokens, Usage: "at most `N` tokens in one reply of the recall tool"}
}

// windowFlags are for commands that build a context window.
func windowFlags() []cli.Flag {
	return []cli.Flag{
		&cli.IntFlag{Name: "active", DefaultText: "5, or as many as fit --budget", Usage: "show the last `N` pages in full"},
		&cli.IntFlag{Name: "budget", DefaultText: "no limit", Usage: "at most `N` tokens for instruction, tool, bookmarks and pages"},
		missingOKFlag(),
		rawFlag(),
	}
}

func windowLimits(c *cli.Context) (paging.Limits, error) {
	given := func(name string) *int {
		if !c.IsSet(name) {
			return nil
		}
		return new(c.Int(name))
	}
	limits, err := paging.LimitsOf(given("active"), given("budget"))
	if err != nil {
		return limits, usageError{err}
	}
	return limits, nil
}

// withLibrary is withArchive, for commands that show the archive to a model.
func withLibrary(arguments int, action func(*cli.Context, *paging.Library) error) cli.ActionFunc {
	return withArchive(arguments, arguments, func(c *cli.Context, archive *export.Archive) error {
		if c.IsSet("reply-tokens") && c.Int("reply-tokens") < paging.MinReplyTokens {
			return usagef("--reply-tokens must be at least %d", paging.MinReplyTokens)
		}
		return action(c, paging.NewLibrary(archive, paging.Options{Raw: c.Bool("raw"), ReplyTokens: c.Int("reply-tokens")}))
	})
}

func memoryOf(c *cli.Context, library *paging.Library, id string) (*paging.Memory, error) {
	if c.Bool("missing-ok") {
		return library.MemoryOrEmpty(id)
	}
	return library.Memory(id)
}

// windowOf reads windowFlags and opens the conversation that the second argument names.
func windowOf(c *cli.Context, library *paging.Library) (*paging.Memory, paging.Window, error) {
	limits, err := windowLimits(c)
	if err != nil {
		return nil, paging.Window{}, err
	}
	memory, err := memoryOf(c, library, c.Args().Get(1))
	if err != nil {
		return nil, paging.Window{}, err
	}
	return memory, memory.Window(limits), nil
}
