package commands

import (
	"fmt"
	"os"

	"github.com/urfave/cli/v2"

	"dogear/internal/llm"
	"dogear/internal/llmlabel"
)

const (
	llmCategory   = "LLM (the key comes from OPENAI_API_KEY)"
	batchCategory = "LLM batches"
)

// llmFlags are for any command that talks to a model.
func llmFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "model", Category: llmCategory, Usage: "the model's `NAME`, or Azure's deployment"},
		&cli.StringFlag{Name: "base-url", Category: llmCategory, EnvVars: []string{"OPENAI_BASE_URL"}, Usage: "`URL` of an OpenAI-compatible server; OpenAI's own if only the key is set"},
		&cli.StringFlag{Name: "reasoning-effort", Category: llmCategory, DefaultText: "the model's own", Usage: "how much a reasoning model thinks: a `LEVEL` such as none, low, medium or high"},
		&cli.IntFlag{Name: "llm-concurrency", Category: llmCategory, Value: llm.DefaultConcurrency, Usage: "at most `N` calls in flight"},
		&cli.DurationFlag{Name: "llm-timeout", Category: llmCategory, Value: llm.DefaultTimeout, Usage: "longest `TIME` for one try of a call"},
		&cli.IntFlag{Name: "llm-retries", Category: llmCategory, Value: llm.DefaultRetries, Usage: "repeat a call `N` times after a passing fault"},
		&cli.IntFlag{Name: "llm-rpm", Category: llmCategory, DefaultText: "no limit", Usage: "at most `N` requests a minute"},
		&cli.IntFlag{Name: "llm-tpm", Category: llmCategory, DefaultText: "no limit", Usage: "at most `N` tokens a minute"},
		&cli.IntFlag{Name: "max-llm-tokens", Category: llmCategory, DefaultText: "no limit", Usage: "stop before this run uses more than `N` tokens"},
		&cli.StringFlag{Name: "llm-price", Category: llmCategory, Usage: "report the cost at `IN,OUT` for a million prompt and completion tokens in live calls"},
	}
}

// labellingFlags are for commands that have a model write bookmarks.
func labellingFlags() []cli.Flag {
	return []cli.Flag{
		&cli.IntFlag{Name: "llm-context", Category: llmCategory, Value: llmlabel.DefaultContext, Usage: "at most `N` tokens in a request and its answer"},
		&cli.StringFlag{Name: "instructions", Category: llmCategory, Usage: "`TEXT` to add to the labelling prompt, such as a product's vocabulary"},
	}
}

// batchFlags are for index, whose archive keeps the results.
func batchFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "llm-requests", Category: batchCategory, Usage: "write the pending requests to `DIR` as OpenAI Batch files, and send nothing"},
		&cli.StringSliceFlag{Name: "llm-results", Category: batchCategory, Usage: "take replies from the Batch result file or folder at `PATH`, and send nothing"},
		&cli.BoolFlag{Name: "llm-batch-api", Category: batchCategory, DisableDefaultText: true, Usage: "send the requests through the server's Batch API and wait"},
	}
}

// llmConfig reads llmFlags, and batchFlags where the command has them.
func llmConfig(c *cli.Context) (llm.Config, error) {
	config := llm.Config{
		BaseURL:           c.String("base-url"),
		Model:             c.String("model"),
		Key:               os.Getenv("OPENAI_API_KEY"),
		ReasoningEffort:   c.String("reasoning-effort"),
		Concurrency:       c.Int("llm-concurrency"),
		Timeout:           c.Duration("llm-timeout"),
		Retries:           c.Int("llm-retries"),
		RequestsPerMinute: c.Int("llm-rpm"),
		TokensPerMinute:   c.Int("llm-tpm"),
		MaxTokens:         c.Int("max-llm-tokens"),
		RequestsDir:       c.String("llm-requests"),
		Results:           c.StringSlice("llm-results"),
		BatchAPI:          c.Bool("llm-batch-api"),
		Notify:            func(message string) { fmt.Fprintln(c.App.ErrWriter, printable(message)) },
	}
	// A zero would read as "no limit" further on, which is the opposite of what it says.
	for _, name := range []string{"llm-concurrency", "llm-rpm", "llm-tpm", "max-llm-tokens", "llm-context"} {
		if c.IsSet(name) && c.Int(name) < 1 {
			return config, usagef("--%s must be at least 1", name)
		}
	}
	if c.IsSet("llm-price") {
		var err error
		if config.Price, err = llm.ParsePrice(c.String("llm-price")); err != nil {
			return config, usagef("--llm-price: %v", err)
		}
	}
	return config, nil
}

// labellingOptions reads labellingFlags. The caller adds the client.
func labellingOptions(c *cli.Context) llmlabel.Options {
	return llmlabel.Options{Context: c.Int("llm-context"), Instructions: c.String("instructions")}
}
