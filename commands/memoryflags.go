package commands

import (
	"github.com/urfave/cli/v2"

	"dogear/export"
	"dogear/internal/paging"
)

func rawFlag() cli.Flag {
	return &cli.BoolFlag{Name: "raw", Usage: "do not mask secrets such as keys, passwords and card numbers"}
}

func missingOKFlag() cli.Flag {
	return &cli.BoolFlag{Name: "missing-ok", Usage: "take an unknown id for a first-time user, with an empty memory"}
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

// withLibrary opens the archive that the first argument names, as a model may see it.
func withLibrary(c *cli.Context, use func(*paging.Library) error) error {
	if c.IsSet("reply-tokens") && c.Int("reply-tokens") < paging.MinReplyTokens {
		return usagef("--reply-tokens must be at least %d", paging.MinReplyTokens)
	}
	archive, err := export.Open(c.Args().First())
	if err != nil {
		return err
	}
	defer archive.Close()
	return use(paging.NewLibrary(archive, paging.Options{Raw: c.Bool("raw"), ReplyTokens: c.Int("reply-tokens")}))
}

func memoryOf(c *cli.Context, library *paging.Library, id string) (*paging.Memory, error) {
	if c.Bool("missing-ok") {
		return library.MemoryOrEmpty(id)
	}
	return library.Memory(id)
}

// withWindow opens the conversation that the first two arguments name, and reads windowFlags.
func withWindow(c *cli.Context, use func(*paging.Memory, paging.Window) error) error {
	limits, err := windowLimits(c)
	if err != nil {
		return err
	}
	return withLibrary(c, func(library *paging.Library) error {
		memory, err := memoryOf(c, library, c.Args().Get(1))
		if err != nil {
			return err
		}
		return use(memory, memory.Window(limits))
	})
}
