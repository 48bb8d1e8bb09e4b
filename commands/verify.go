package commands

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/urfave/cli/v2"

	"dogear/export"
	"dogear/export/verify"
)

func verifyCommand() *cli.Command {
	return &cli.Command{
		Name:        "verify",
		Usage:       "check every file, page and bookmark of an archive",
		ArgsUsage:   "ARCHIVE",
		Description: "Examples:\n   dogear verify chats.dogear\n   dogear verify chats.dogear --repair",
		Flags:       []cli.Flag{switchFlag("repair", "rebuild the damaged files that can be derived from the pages"), jsonFlag()},
		Action:      runVerify,
	}
}

func runVerify(c *cli.Context) (err error) {
	if err := needArgs(c, 1, 1); err != nil {
		return err
	}
	dir := c.Args().First()
	var found verify.Report
	if c.Bool("repair") {
		found, err = verify.Repair(c.Context, dir, export.Access{})
	} else {
		found, err = verify.Run(c.Context, dir)
	}
	if err != nil {
		return err
	}
	if c.Bool("json") {
		err = printJSON(c.App.Writer, found)
	} else {
		err = printVerified(c.App.Writer, dir, found)
	}
	if err != nil || found.OK {
		return err
	}
	remedy := "dogear verify --repair rebuilds the rest from the pages"
	if slices.ContainsFunc(found.Problems, func(p verify.Problem) bool { return !p.Derived }) {
		remedy = "not all can be rebuilt: restore from a backup, or index the input into a new archive"
	}
	return fmt.Errorf("%s is damaged (%s in all); %s", filepath.Join(dir, found.Problems[0].File), count(len(found.Problems), "problem"), remedy)
}

func printVerified(w io.Writer, dir string, found verify.Report) error {
	var r report
	if found.OK {
		fmt.Fprintf(&r, "%s is sound: %s, %s\n", dir, count(found.Files, "file"), holdings(found.Counts))
	} else {
		fmt.Fprintf(&r, "%s is damaged\n", dir)
	}
	for _, problem := range found.Repaired {
		r.add("repaired", problem.File+": "+problem.Cause)
	}
	for _, problem := range found.Problems {
		r.add("damaged", problem.File+": "+problem.Cause)
	}
	if found.OK && !found.Finished {
		r.add("state", unfinishedState)
	}
	for _, file := range found.Leftovers {
		r.add("left over", file+", which the next run or --repair deletes")
	}
	return r.print(w)
}
