package commands

import (
	"cmp"
	"fmt"
	"io"

	"github.com/urfave/cli/v2"

	"dogear/internal/compare"
	"dogear/internal/compare/render"
	"dogear/internal/pipeline"
)

func compareCommand() *cli.Command {
	return &cli.Command{
		Name:      "compare",
		Usage:     "measure strategies, page boundaries and eviction policies side by side",
		ArgsUsage: "INPUT...",
		Description: `Puts the same questions to every combination of the lists, and says how often the right page is found.
Without --probes it asks for tickets by their titles, which it hides from the strategies. If too few
have one, it plants facts in copies of your conversations; those cannot rank strategies.

Examples:
   dogear compare tickets.jsonl --group-by requester_id --html report.html
   dogear compare chats.jsonl --probes probes.jsonl --pages fixed:10,fixed:20 --eviction lru,adaptive
   dogear compare locomo10.json --preset bookmarks --model gpt-4o-mini --sample 200`,
		Flags:  compareFlags(),
		Action: runCompare,
	}
}

func runCompare(c *cli.Context) error {
	if err := needArgs(c, 1, unlimited); err != nil {
		return err
	}
	if c.Bool("json") && c.Bool("csv") {
		return usagef("--json and --csv both go to stdout; give one of the two")
	}
	options, err := compareOptions(c)
	if err != nil {
		return err
	}
	sources := append(append([]string{options.Probes}, c.Args().Slice()...), options.Bookmarks...)
	if err := checkOutputs(sources, c.String("html"), c.String("results")); err != nil {
		return err
	}
	loaded, err := loadConversations(c)
	if err != nil {
		return err
	}
	result, err := compare.Run(c.Context, loaded.Conversations, loaded.Common, options)
	if err != nil {
		return err
	}
	if err = writeComparison(c, result); err == nil && (result.Partial() || len(loaded.Rejects) > 0) {
		return errPartial
	}
	return err
}

// writeComparison tries every output, so that one that fails does not cost the others.
func writeComparison(c *cli.Context, result *compare.Report) error {
	for _, line := range render.Problems(result.Probes.Problems) {
		fmt.Fprintln(c.App.ErrWriter, oneLine(line))
	}
	return cmp.Or(
		writeOutput(c.String("html"), func(w io.Writer) error { return render.HTML(w, result) }),
		writeOutput(c.String("results"), func(w io.Writer) error { return render.Trials(w, result) }),
		printComparison(c, result),
	)
}

func printComparison(c *cli.Context, result *compare.Report) error {
	switch {
	case c.Bool("json"):
		return printJSON(c.App.Writer, result)
	case c.Bool("csv"):
		return render.CSV(c.App.Writer, result, printable)
	}
	_, err := io.WriteString(c.App.Writer, render.Text(result, printable))
	return err
}

// loadConversations reads the command's arguments into memory, and reports what was rejected.
func loadConversations(c *cli.Context) (pipeline.Loaded, error) {
	options, err := inputOptions(c)
	if err != nil {
		return pipeline.Loaded{}, err
	}
	loaded, err := pipeline.Load(c.Context, c.Args().Slice(), options)
	const named = 10
	nameRejects(c.App.ErrWriter, loaded.Rejects[:min(len(loaded.Rejects), named)], len(loaded.Rejects))
	return loaded, err
}
