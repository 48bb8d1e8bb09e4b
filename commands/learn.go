package commands

import (
	"fmt"
	"io"
	"slices"

	"github.com/urfave/cli/v2"

	"dogear/bookmarkgen"
	"dogear/bookmarkgen/learn"
	"dogear/export"
)

func learnCommand() *cli.Command {
	return &cli.Command{
		Name:      "learn",
		Usage:     "learn offline keyword weights from bookmarks that a model wrote",
		ArgsUsage: "INPUT... -o FILE",
		Description: `An INPUT is an archive that an LLM strategy labelled, or a file of lines as export prints them.

Example:
   dogear index tickets/ -o sample.dogear --sample 1000 --strategy llm-batch --model gpt-4o-mini
   dogear learn sample.dogear -o desk.weights
   dogear index tickets/ -o all.dogear --weights desk.weights`,
		Flags:  []cli.Flag{&cli.StringFlag{Name: "output", Aliases: []string{"o"}, Usage: "the `FILE` of weights to write"}, jsonFlag()},
		Action: runLearn,
	}
}

func runLearn(c *cli.Context) error {
	if err := needArgs(c, 1, unlimited); err != nil {
		return err
	}
	path := c.String("output")
	if path == "" {
		return usagef("name the file to write with -o")
	}
	if err := checkOutputs(c.Args().Slice(), path); err != nil {
		return err
	}
	corpora := make([]learn.Corpus, c.NArg())
	for i, input := range c.Args().Slice() {
		var err error
		if corpora[i], err = readCorpus(input, c.App.Reader); err != nil {
			return err
		}
	}
	weights, learned, err := learn.Weights(corpora...)
	if err != nil {
		return err
	}
	if err := writeOutput(path, func(w io.Writer) error { return printJSON(w, weights) }); err != nil {
		return err
	}
	if c.Bool("json") {
		return printJSON(c.App.Writer, learned)
	}
	return printLearned(c.App.Writer, path, learned)
}

func printLearned(w io.Writer, path string, learned learn.Report) error {
	var r report
	fmt.Fprintf(&r, "%s: %s, from %s of %s\n", path, count(learned.Words, "word"), count(learned.Pages, "page"), count(learned.Conversations, "conversation"))
	r.add("held out", count(learned.HeldOutPages, "page"))
	r.add("agreement", fmt.Sprintf("%.1f%% of the model's words with these weights, %.1f%% with the built-in ones", 100*learned.LearnedAgreement, 100*learned.BuiltInAgreement))
	if learned.LearnedAgreement <= learned.BuiltInAgreement {
		r.add("advice", "keep the built-in weights, or label more pages")
	}
	return r.print(w)
}

func readCorpus(input string, stdin io.Reader) (learn.Corpus, error) {
	switch {
	case input == "-":
		return learn.ReadLines(stdin, "standard input")
	case isFolder(input):
		return corpusOfArchive(input)
	}
	return learn.ReadFile(input)
}

// corpusOfArchive takes only the bookmarks that a model wrote whole. Offline ones would teach nothing new.
func corpusOfArchive(dir string) (corpus learn.Corpus, err error) {
	archive, err := export.Open(dir)
	if err != nil {
		return nil, err
	}
	defer archive.Close()
	labelled := 0
	for line, err := range archive.Lines("") {
		if err != nil || labelled >= learn.MostPages {
			return corpus, err
		}
		if !slices.ContainsFunc(line.Pages, isByModel) {
			continue
		}
		history, err := archive.History(line.ConversationID)
		if err != nil {
			return nil, err
		}
		job := bookmarkgen.Job{ID: line.ConversationID, Kept: make([]bookmarkgen.Bookmark, len(history.Pages))}
		for i, page := range history.Pages {
			if job.Pages = append(job.Pages, page.Page); i < len(line.Pages) && isByModel(line.Pages[i]) {
				job.Kept[i].Keywords = page.Keywords
				labelled++
			}
		}
		corpus = append(corpus, learn.Labelled{Job: job})
	}
	if labelled == 0 {
		return nil, fmt.Errorf("%s has no bookmark that a model wrote; index it with --strategy llm-batch", dir)
	}
	return corpus, nil
}

func isByModel(entry export.Entry) bool {
	return !entry.Fallback && (entry.Strategy == "llm-batch" || entry.Strategy == "llm-contextual")
}
