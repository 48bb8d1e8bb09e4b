package commands

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"dogear/bookmarkgen"
	"dogear/internal/compare"
	"dogear/internal/compare/evict"
	"dogear/internal/compare/probe"
	"dogear/internal/llm"
)

func compareFlags() []cli.Flag {
	const grid, probes, reading, answers, output = "Grid (comma-separated lists):", "Probes:", "Reading:", "Answers:", "Output:"
	d := compare.Defaults()
	from := func(names []string) string { return strings.Join(names, ", ") }
	list := func(category, name, usage string, defaults ...string) cli.Flag {
		return &cli.StringSliceFlag{Name: name, Category: category, Usage: usage, DefaultText: strings.Join(defaults, ",")}
	}
	return slices.Concat([]cli.Flag{
		&cli.StringFlag{Name: "preset", Usage: "set up the paper's experiment `NAME`: " + from(compare.Presets()) + "; other flags override it"},
		list(grid, "strategy", "`NAMES` from "+from(bookmarkgen.Strategies()), d.Strategies...),
		list(grid, "pages", "`BOUNDARIES`, as for index", d.Pages...),
		list(grid, "eviction", "simulate these `POLICIES`: "+from(evict.Policies()), d.Evictions...),
		list(grid, "format", "bookmark `FORMATS`: "+from(compare.Formats()), d.Formats...),
		list(grid, "bookmark-tokens", "`BUDGETS` for one bookmark", strconv.Itoa(d.Tokens[0])),
		&cli.StringSliceFlag{Name: "bookmarks", Usage: "also score the bookmarks in this `FILE` or archive; may be repeated"},

		&cli.StringFlag{Name: "probes", Category: probes, Usage: "read questions from `FILE`: JSON lines, or LoCoMo's own"},
		&cli.StringFlag{Name: "questions", Category: probes, Usage: "make questions of this `KIND`: " + from(compare.QuestionKinds()), DefaultText: "titles if enough tickets have them, else planted"},
		&cli.IntFlag{Name: "sample", Category: probes, Usage: "use at most `N` probes", DefaultText: "all of a file, 1000 titles or planted facts, 100 by the LLM"},
		&cli.Int64Flag{Name: "seed", Category: probes, Usage: "`N` for every random choice"},

		&cli.StringFlag{Name: "reader", Category: reading, Usage: "`NAME` of who picks pages: " + from(compare.Readers()), DefaultText: d.Reader},
		&cli.IntFlag{Name: "active", Category: reading, Value: d.Active, Usage: "`N` pages stay in the simulated context"},
		&cli.StringFlag{Name: "recalled", Category: reading, Value: "keep", Usage: "`RULE` for a recalled page: keep, or drop after its probe"},
		&cli.BoolFlag{Name: "in-order", Category: reading, DisableDefaultText: true, Usage: "show the LLM reader true page numbers, not shuffled ones"},
		&cli.BoolFlag{Name: "raw", Category: reading, DisableDefaultText: true, Usage: "do not mask secrets in what a model reads"},

		&cli.BoolFlag{Name: "answers", Category: answers, DisableDefaultText: true, Usage: "also have the model answer each probe, and judge the answers"},
		list(answers, "methods", "`WAYS` to answer", d.Methods...),
		list(answers, "judge", "`MODELS` that score the answers", "--model"),
		&cli.IntFlag{Name: "full-turns", Category: answers, Usage: "the full context holds the last `N` turns", DefaultText: "all that fit --llm-context"},

		&cli.StringFlag{Name: "llm-cache", Category: llmCategory, Usage: "keep replies in `DIR`, or none", DefaultText: "dogear/compare in the user's cache folder"},
		&cli.BoolFlag{Name: "json", Category: output, DisableDefaultText: true, Usage: "print JSON"},
		&cli.BoolFlag{Name: "csv", Category: output, DisableDefaultText: true, Usage: "print CSV"},
		&cli.StringFlag{Name: "html", Category: output, Usage: "also write a report with charts to `FILE`"},
		&cli.StringFlag{Name: "results", Category: output, Usage: "also write every probe's result to `FILE` as JSON lines"},
	}, inputFlags(), llmFlags(), labellingFlags())
}

// compareOptions starts from the defaults or a preset, and lays the flags that were given over them.
func compareOptions(c *cli.Context) (o compare.Options, err error) {
	if o = compare.Defaults(); c.IsSet("preset") {
		if o, err = compare.Preset(c.String("preset"), c.IsSet("model")); err != nil {
			return o, usageError{err}
		}
	}
	readCompareValues(c, &o)
	if err := readCompareLists(c, &o); err != nil {
		return o, err
	}
	switch rule := c.String("recalled"); {
	case rule != "keep" && rule != "drop":
		return o, usagef("--recalled is keep or drop, not %q", rule)
	case c.IsSet("sample") && c.Int("sample") < 1:
		return o, usagef("--sample must be at least 1")
	case !o.Answers && (c.IsSet("judge") || c.IsSet("methods") || c.IsSet("full-turns")):
		return o, usagef("--judge, --methods and --full-turns need --answers")
	}
	if err := o.Validate(); err != nil {
		return o, usageError{err}
	}
	if o.NeedsModel() {
		err = connectCompare(c, &o)
	}
	return o, err
}

func readCompareValues(c *cli.Context, o *compare.Options) {
	o.Probes, o.Questions, o.Bookmarks = c.String("probes"), c.String("questions"), c.StringSlice("bookmarks")
	if o.Probes == "" && o.Questions == "" && c.NArg() == 1 && probe.IsLoCoMo(c.Args().First()) {
		o.Probes = c.Args().First()
	}
	o.Sample, o.Seed = cmp.Or(c.Int("sample"), o.Sample), c.Int64("seed")
	o.Reader, o.InOrder, o.Raw = cmp.Or(c.String("reader"), o.Reader), c.Bool("in-order"), c.Bool("raw")
	o.Active, o.Keep = c.Int("active"), c.String("recalled") == "keep"
	o.Answers = o.Answers || c.Bool("answers")
	if c.IsSet("full-turns") {
		o.FullTurns = c.Int("full-turns")
	}
}

func readCompareLists(c *cli.Context, o *compare.Options) error {
	var budgets []string
	for name, list := range map[string]*[]string{
		"strategy": &o.Strategies, "pages": &o.Pages, "eviction": &o.Evictions, "format": &o.Formats,
		"bookmark-tokens": &budgets, "methods": &o.Methods, "judge": &o.Judges,
	} {
		if !c.IsSet(name) {
			continue
		}
		if *list = commaList(c.StringSlice(name)); len(*list) == 0 {
			return usagef("--%s needs at least one value", name)
		}
	}
	if budgets != nil {
		o.Tokens = nil
	}
	for _, budget := range budgets {
		tokens, err := strconv.Atoi(budget)
		if err != nil {
			return usagef("--bookmark-tokens takes whole numbers, such as 12,24; %q is none", budget)
		}
		o.Tokens = append(o.Tokens, tokens)
	}
	return nil
}

// commaList gives the items of comma-separated values, once each.
func commaList(values []string) (items []string) {
	for item := range strings.SplitSeq(strings.Join(values, ","), ",") {
		if item = strings.TrimSpace(item); item != "" && !slices.Contains(items, item) {
			items = append(items, item)
		}
	}
	return items
}

func connectCompare(c *cli.Context, o *compare.Options) error {
	config, err := llmConfig(c)
	if err != nil {
		return err
	}
	config.CacheDir = replyCache(c.String("llm-cache"))
	o.LLM, o.Progress = labellingOptions(c), config.Notify
	if o.LLM.Client, err = llm.New(config); err != nil {
		return usageError{err}
	}
	if !c.IsSet("llm-cache") && config.CacheDir != "" {
		config.Notify("replies are kept in " + config.CacheDir + "; --llm-cache changes that")
	}
	return nil
}

// replyCache gives the folder for replies, or nothing for none.
func replyCache(chosen string) string {
	if chosen == "none" {
		return ""
	}
	if home, err := os.UserCacheDir(); chosen == "" && err == nil {
		return filepath.Join(home, "dogear", "compare")
	}
	return chosen
}
