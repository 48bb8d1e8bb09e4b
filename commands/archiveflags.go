package commands

import (
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"dogear/export"
	"dogear/internal/search"
)

// withArchive makes the action of a command whose first argument is an archive to read.
func withArchive(least, most int, action func(*cli.Context, *export.Archive) error) cli.ActionFunc {
	return func(c *cli.Context) error {
		if err := needArgs(c, least, most); err != nil {
			return err
		}
		archive, err := export.Open(c.Args().First())
		if err != nil {
			return err
		}
		defer archive.Close()
		err = action(c, archive)
		if unknown, is := errors.AsType[*export.UnknownConversationError](err); is {
			hint, _ := export.Read(archive, func(v *export.View) (string, error) { return v.Hint(unknown.ID), nil })
			return fmt.Errorf("%w: %s", err, hint)
		}
		return err
	}
}

func whereFlag() cli.Flag {
	return &cli.StringSliceFlag{Name: "where", Usage: "only pages whose attribute is as `FIELD=VALUE` says; may be repeated"}
}

// whereOf reads whereFlag.
func whereOf(c *cli.Context, archive *export.Archive) (search.Where, error) {
	options, err := archive.Options()
	if err != nil {
		return nil, err
	}
	where, err := search.ParseWhere(c.StringSlice("where"), options.Keep)
	if err != nil {
		return nil, usagef("--where: %w", err)
	}
	return where, nil
}

func waitFlag() cli.Flag {
	return &cli.DurationFlag{Name: "wait-lock", DefaultText: "fail at once", Usage: "wait up to `TIME`, such as 30s or 1h, for another writer to end"}
}

// accessOf reads waitFlag.
func accessOf(c *cli.Context) export.Access { return export.Access{Wait: c.Duration("wait-lock")} }
