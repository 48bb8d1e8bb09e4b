package commands

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"dogear/export"
)

func infoCommand() *cli.Command {
	return &cli.Command{
		Name:        "info",
		Usage:       "describe an archive, and say whether its last run finished",
		ArgsUsage:   "ARCHIVE",
		Description: "Example:\n   dogear info chats.dogear",
		Flags:       []cli.Flag{jsonFlag()},
		Action:      withArchive(1, 1, runInfo),
	}
}

const unfinishedState = "unfinished: the last run did not finish, or is still under way; the same command resumes it"

func runInfo(c *cli.Context, archive *export.Archive) error {
	info, err := archive.Info()
	if err != nil {
		return err
	}
	if c.Bool("json") {
		return printJSON(c.App.Writer, info)
	}
	var r report
	fmt.Fprintf(&r, "%s: %s\n", c.Args().First(), holdings(info.Counts))
	if !info.Finished {
		r.add("state", unfinishedState)
	}
	r.add("bookmarks", saving(info.Counts))
	r.add("options", info.Options.String())
	r.add("run", fmt.Sprint(info.Run))
	r.add("shard", info.Shard)
	r.add("files", fmt.Sprintf("%s bytes in %s, format %d", number(int(info.DiskBytes)), count(info.Parts, "part"), info.FormatVersion))
	if info.FallbackPages > 0 {
		r.add("fallback", count(info.FallbackPages, "page"))
	}
	if info.Forgotten > 0 {
		r.add("forgotten", count(info.Forgotten, "id"))
	}
	r.add("rejects in", info.RejectsFile)
	return r.print(c.App.Writer)
}
