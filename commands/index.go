package commands

import (
	"errors"
	"runtime"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"dogear/bookmarkgen"
	"dogear/export"
	"dogear/ingest"
	"dogear/internal/pipeline"
	"dogear/segment"
)

func indexCommand() *cli.Command {
	defaults := pipeline.Defaults()
	flags := []cli.Flag{
		outputFlag(),
		&cli.StringFlag{Name: "strategy", Value: defaults.Strategy, Usage: "how keywords are chosen, by `NAME`: " + strings.Join(bookmarkgen.Strategies(), ", ")},
		&cli.StringFlag{Name: "pages", Value: defaults.Pages, Usage: "the `BOUNDARY` of pages: " + strings.Join(segment.Examples(), ", ")},
		&cli.IntFlag{Name: "bookmark-tokens", Value: defaults.BookmarkTokens, Usage: "at most `N` o200k_base tokens in a rendered bookmark"},
		&cli.StringFlag{Name: "search", Value: defaults.Search, Usage: "`WHAT` the search index covers: full, bookmarks or none"},
		&cli.IntFlag{Name: "workers", Value: runtime.GOMAXPROCS(0), DefaultText: "all cores", Usage: "use `N` cores"},
		switchFlag("redact", "mask secrets and contact details in the stored pages too"),
		switchFlag("replace", "let a different conversation with the same id replace the stored one"),
		&cli.StringFlag{Name: "shard", Usage: "do share `I/N` of the input, with I from 0"},
		&cli.StringFlag{Name: "common-from", Usage: "take the corpus's common words from `ARCHIVE`"},
		switchFlag("common-only", "learn the corpus's common words for --common-from, and index nothing"),
		switchFlag("dry-run", "show what was detected, counts, some bookmarks and the LLM tokens needed; write and send nothing"),
		&cli.StringSliceFlag{Name: "keep", Category: "Input:", Usage: "keep these `FIELDS`, such as brand,status, as attributes of the pages"},
		&cli.StringFlag{Name: "weights", DefaultText: "built in", Usage: "choose keywords with the weights in `FILE`, which dogear learn wrote"},
		&cli.IntFlag{Name: "sample", DefaultText: "all", Usage: "index only about `N` pages, in whole conversations spread over the input"},
		waitFlag(),
		jsonFlag(),
	}
	return &cli.Command{
		Name:      "index",
		Usage:     "create or update an archive",
		ArgsUsage: "INPUT... -o ARCHIVE",
		Description: `An input is a file, a folder, a glob, another archive, or - for stdin.
An update appends, and uses the archive's options unless told otherwise.

Examples:
   dogear index chats.jsonl -o chats.dogear
   dogear index tickets.csv --dry-run
   dogear index exports/ -o customers.dogear --group-by customer_id --redact
   dogear index -o chats.dogear --strategy llm-batch --model gpt-4o-mini`,
		Flags:  slices.Concat(flags, inputFlags(), llmFlags(), labellingFlags(), batchFlags()),
		Action: runIndex,
	}
}

func runIndex(c *cli.Context) error {
	o, err := indexOptions(c)
	if err != nil {
		return err
	}
	bar := newProgress(c.App.ErrWriter)
	o.Progress, o.LLM.Notify = bar, bar.notify
	defer useCores(o.Workers)()
	defer budgetMemory(o.Workers)()

	summary, err := pipeline.Index(c.Context, o)
	bar.clear()
	printRejects(c.App.ErrWriter, summary)
	if usage, is := errors.AsType[pipeline.UsageError](err); is {
		return usageError{usage}
	} else if err != nil {
		return stopped(c, summary, err)
	}
	if c.Bool("json") {
		err = printJSON(c.App.Writer, summary)
	} else {
		err = printSummary(c.App.Writer, o.Archive, summary)
	}
	if err == nil && summary.Rejected+summary.FallbackPages > 0 {
		return errPartial
	}
	return err
}

func indexOptions(c *cli.Context) (o pipeline.Options, err error) {
	o = pipeline.Options{
		Inputs: c.Args().Slice(), Archive: c.String("output"), Stdin: c.App.Reader, Workers: c.Int("workers"),
		Replace: c.Bool("replace"), CommonFrom: c.String("common-from"), CommonOnly: c.Bool("common-only"),
		DryRun: c.Bool("dry-run"), Labelling: labellingOptions(c), Sample: c.Int("sample"), Access: accessOf(c),
	}
	if o.Archive == "" && !o.DryRun {
		return o, usagef("name the archive to write with -o, as in: dogear index chats.jsonl -o chats.dogear")
	}
	if o.Workers < 1 || o.Workers > maxWorkers {
		return o, usagef("--workers must be from 1 to %d", maxWorkers)
	}
	if c.IsSet("weights") {
		o.Weights = new(c.String("weights"))
	}
	if c.IsSet("shard") {
		if o.Shard, err = ingest.ParseShard(c.String("shard")); err != nil {
			return o, usageError{err}
		}
	}
	input, err := inputOptions(c)
	if err != nil {
		return o, err
	}
	o.Encoding, o.Choose = input.Encoding, func(options *export.Options) { choose(c, input, options) }
	o.LLM, err = llmConfig(c)
	return o, err
}

// choose sets the options whose flags were given.
func choose(c *cli.Context, input ingest.Options, o *export.Options) {
	for flag, option := range map[string]*string{
		"strategy": &o.Strategy, "pages": &o.Pages, "search": &o.Search, "model": &o.Model, "instructions": &o.Instructions,
		"group-by": &o.GroupBy, "time-format": &o.TimeFormat, "timezone": &o.Timezone, "source": &o.Source,
	} {
		if c.IsSet(flag) {
			*option = c.String(flag)
		}
	}
	if c.IsSet("bookmark-tokens") {
		o.BookmarkTokens = c.Int("bookmark-tokens")
	}
	if c.IsSet("redact") {
		o.Redact = c.Bool("redact")
	}
	if c.IsSet("include") {
		o.Private, o.System = input.Private, input.System
	}
	if c.IsSet("keep") {
		o.Keep = listed(c.StringSlice("keep"))
	}
	if c.IsSet("where") {
		o.Where = input.Where
	}
	if c.IsSet("field") {
		o.Fields = input.Fields
	}
}
