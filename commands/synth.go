package commands

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"dogear/internal/compare/synth"
)

func synthCommand() *cli.Command {
	return &cli.Command{
		Name:      "synth",
		Usage:     "write conversations with planted facts, and the probes that ask for them",
		ArgsUsage: "[INPUT...]",
		Description: `Without INPUT it makes up the conversations. With INPUT it plants facts in copies of those.

Examples:
   dogear synth -o forward.jsonl
   dogear compare forward.jsonl --probes forward.probes.jsonl --preset paging
   dogear synth chats.jsonl --buried -o planted.jsonl`,
		Flags: append([]cli.Flag{
			&cli.StringFlag{Name: "output", Aliases: []string{"o"}, Usage: "write the conversations to `FILE`", DefaultText: "stdout"},
			&cli.StringFlag{Name: "probes", Usage: "write the probes to `FILE`", DefaultText: "NAME.probes.jsonl beside -o NAME.jsonl"},
			&cli.IntFlag{Name: "conversations", Value: synth.DefaultConversations, Usage: "make up `N` conversations"},
			&cli.StringFlag{Name: "shape", Value: string(synth.Forward), Usage: "`KIND` of made-up conversation: forward or revisiting"},
			&cli.IntFlag{Name: "facts", Value: synth.DefaultFacts, Usage: "plant at most `N` facts in INPUT"},
			&cli.BoolFlag{Name: "buried", DisableDefaultText: true, Usage: "plant every fact in INPUT in lower case, in the middle of a page"},
			&cli.Int64Flag{Name: "seed", Usage: "`N` for every random choice"},
			jsonFlag(),
		}, inputFlags()...),
		Action: runSynth,
	}
}

// synthSummary says what was written where.
type synthSummary struct {
	Conversations int    `json:"conversations"`
	Probes        int    `json:"probes"`
	Output        string `json:"output"`
	ProbesFile    string `json:"probes_file"`
}

func runSynth(c *cli.Context) error {
	summary := synthSummary{Output: c.String("output"), ProbesFile: c.String("probes")}
	if summary.Output == "-" {
		summary.Output = ""
	}
	if summary.Output != "" && !isSpecial(summary.Output) {
		summary.ProbesFile = cmp.Or(summary.ProbesFile, strings.TrimSuffix(summary.Output, ".jsonl")+".probes.jsonl")
	}
	if err := cmp.Or(checkSynthFlags(c, summary), checkOutputs(c.Args().Slice(), summary.Output, summary.ProbesFile)); err != nil {
		return err
	}
	corpus, outcome := synthCorpus(c)
	if outcome != nil && !errors.Is(outcome, errPartial) {
		return outcome
	}
	summary.Conversations, summary.Probes = len(corpus.Conversations), len(corpus.Probes)
	return cmp.Or(writeSynth(c, corpus, summary), outcome)
}

func checkSynthFlags(c *cli.Context, summary synthSummary) error {
	switch shape := synth.Shape(c.String("shape")); {
	case shape != synth.Forward && shape != synth.Revisiting:
		return usagef("--shape is %s or %s, not %q", synth.Forward, synth.Revisiting, shape)
	case c.Int("conversations") < 1 || c.Int("conversations") > synth.MaxConversations:
		return usagef("--conversations must be from 1 to %d", synth.MaxConversations)
	case c.Int("facts") < 1:
		return usagef("--facts must be at least 1")
	case c.NArg() > 0 && (c.IsSet("shape") || c.IsSet("conversations")):
		return usagef("--shape and --conversations are for made-up conversations; with INPUT, give --facts")
	case c.NArg() == 0 && (c.IsSet("facts") || c.IsSet("buried")):
		return usagef("--facts and --buried need an INPUT to plant facts in")
	case c.Bool("json") && summary.Output == "":
		return usagef("--json prints a summary, so the conversations need -o FILE")
	}
	return nil
}

// synthCorpus gives errPartial beside a corpus whose input had rejects.
func synthCorpus(c *cli.Context) (synth.Corpus, error) {
	if c.NArg() == 0 {
		return synth.Generate(c.Int("conversations"), synth.Shape(c.String("shape")), c.Int64("seed")), nil
	}
	loaded, err := loadConversations(c)
	if err != nil {
		return synth.Corpus{}, err
	}
	corpus := synth.Plant(loaded.Conversations, synth.Planting{Facts: c.Int("facts"), Buried: c.Bool("buried"), Seed: c.Int64("seed")})
	switch {
	case len(corpus.Probes) == 0:
		return corpus, errors.New("the input has no user's turn to plant a fact in")
	case len(loaded.Rejects) > 0:
		return corpus, errPartial
	}
	return corpus, nil
}

func writeSynth(c *cli.Context, corpus synth.Corpus, summary synthSummary) error {
	if err := cmp.Or(writeOutput(summary.ProbesFile, corpus.WriteProbes), writeOutput(summary.Output, corpus.WriteConversations)); err != nil {
		return err
	}
	if summary.ProbesFile == "" {
		fmt.Fprintln(c.App.ErrWriter, "the probes were not written; give --probes FILE")
	}
	switch {
	case c.Bool("json"):
		return printJSON(c.App.Writer, summary)
	case summary.Output == "":
		return corpus.WriteConversations(c.App.Writer)
	case summary.ProbesFile == "":
		return nil
	}
	_, err := fmt.Fprintf(c.App.Writer, "conversations: %d in %s\nprobes: %d in %s\n",
		summary.Conversations, printable(summary.Output), summary.Probes, printable(summary.ProbesFile))
	return err
}
