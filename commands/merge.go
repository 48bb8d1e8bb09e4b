package commands

import (
	"fmt"
	"runtime"

	"github.com/urfave/cli/v2"

	"dogear/export/merge"
)

func mergeCommand() *cli.Command {
	return &cli.Command{
		Name:      "merge",
		Usage:     "join the archives that index --shard wrote, without labelling again",
		ArgsUsage: "SHARD... -o ARCHIVE",
		Description: `Example:
   dogear index logs/ --shard 0/2 -o shard-0
   dogear index logs/ --shard 1/2 -o shard-1
   dogear merge shard-0 shard-1 -o chats.dogear`,
		Flags:  []cli.Flag{outputFlag(), waitFlag(), jsonFlag()},
		Action: runMerge,
	}
}

func runMerge(c *cli.Context) error {
	if err := needArgs(c, 1, unlimited); err != nil {
		return err
	}
	dir := c.String("output")
	if dir == "" {
		return usagef("name the archive to write with -o")
	}
	defer budgetMemory(runtime.GOMAXPROCS(0))()
	merged, err := merge.Run(c.Context, c.Args().Slice(), dir, accessOf(c))
	switch {
	case err != nil:
		return err
	case c.Bool("json"):
		return printJSON(c.App.Writer, merged)
	}
	var r report
	fmt.Fprintf(&r, "%s: %s\n", dir, holdings(merged.Counts))
	r.add("merged", count(merged.Shards, "shard"))
	r.add("left out", byReason(map[string]int{"repeated": merged.Repeated, "forgotten": merged.Forgotten}))
	return r.print(c.App.Writer)
}
