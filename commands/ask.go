package commands

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"dogear/internal/llm"
	"dogear/internal/paging"
	"dogear/internal/text"
)

func askCommand() *cli.Command {
	return &cli.Command{
		Name:      "ask",
		Usage:     "answer a question with an LLM that may call recall",
		ArgsUsage: "ARCHIVE ID QUESTION",
		Description: `The answer goes to stdout; the pages recalled and the tokens used go to stderr.

Example:
   dogear ask chats.dogear c7 "What is she allergic to?" --model MODEL`,
		Flags: slices.Concat(windowFlags(), llmFlags(), []cli.Flag{
			&cli.IntFlag{Name: "rounds", Value: paging.DefaultRounds, Usage: "let the model call recall in at most `N` rounds"},
			replyTokensFlag(),
			jsonFlag(),
		}),
		Action: withLibrary(3, runAsk),
	}
}

// askReport is what ask --json prints.
type askReport struct {
	paging.Answer
	Active    []int `json:"active"`
	Recalled  []int `json:"recalled"`
	Suggested []int `json:"suggested"`
	// HistoryTokens is what one request with every page in full would take.
	HistoryTokens int `json:"full_history_tokens"`
}

func runAsk(c *cli.Context, library *paging.Library) error {
	question := paging.Question{Conversation: c.Args().Get(1), Text: c.Args().Get(2), Rounds: c.Int("rounds")}
	if question.Rounds < 1 || strings.TrimSpace(question.Text) == "" {
		return usagef("ask needs a question, and --rounds of at least 1")
	}
	client, err := askClient(c)
	if err != nil {
		return err
	}
	memory, window, err := windowOf(c, library)
	if err != nil {
		return err
	}
	question.System, question.Tools = window.Text(), []paging.Tool{memory.Tool()}
	answer, err := paging.Ask(c.Context, client, question)
	if err != nil {
		return err
	}
	if answer.Text == "" {
		return errors.New("the model gave an empty answer; it may have run out of context, so try a smaller --budget")
	}
	report := askReport{Answer: answer, Active: window.Active, HistoryTokens: text.CountTokens(paging.Quote(memory.Pages()...))}
	report.Recalled, report.Suggested = answer.Pages()
	if c.IsSet("llm-price") {
		defer fmt.Fprintln(c.App.ErrWriter, client.Usage())
	}
	return printAnswer(c, report)
}

func askClient(c *cli.Context) (*llm.Client, error) {
	config, err := llmConfig(c)
	if err != nil {
		return nil, err
	}
	client, err := llm.New(config)
	if err != nil {
		return nil, usageError{err}
	}
	return client, nil
}

func printAnswer(c *cli.Context, r askReport) error {
	if c.Bool("json") {
		return printJSON(c.App.Writer, r)
	}
	if _, err := fmt.Fprintln(c.App.Writer, printable(r.Text)); err != nil {
		return err
	}
	fmt.Fprintf(c.App.ErrWriter, "\nRecalled: %s. Suggested by search: %s. Already in view: %s.\n",
		pageList(r.Recalled), pageList(r.Suggested), pageList(r.Active))
	fmt.Fprintf(c.App.ErrWriter, "Tokens: %d sent and %d received (requests: %d); the full history is %d.\n",
		r.PromptTokens, r.CompletionTokens, r.Requests, r.HistoryTokens)
	return nil
}

func pageList(pages []int) string {
	if len(pages) == 0 {
		return "none"
	}
	names := make([]string, len(pages))
	for i, page := range pages {
		names[i] = fmt.Sprint("p", page)
	}
	return strings.Join(names, ", ")
}
