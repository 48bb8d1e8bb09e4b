// Bench times the dogear binary as a user runs it, on any corpus, and prints Markdown tables.
// Run it from the root of the checkout. It needs python3 with orjson and pyarrow.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
)

const usage = `usage: go run ./internal/bench MODE [FLAG...] INPUT...

  corpus INPUT...   write anything that dogear reads to stdout as a CORPUS, -copies times over
  peer CORPUS       dogear beside a Python peer, with and without search, and 1 worker beside 2
  update CORPUS     updates and deletions, as shares of the first run's time
  helpdesk CORPUS   the same for customers' tickets, with the feed, retention and search
  wide CORPUS       each container, shape, boundary, strategy and command

A CORPUS has one line a conversation: {"id": ..., "messages": [{"role": ..., "content": ...}]}.

`

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1) //nolint:forbidigo // this is a main
	}
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) error {
	b := &bench{stdout: stdout, stderr: stderr}
	flags := b.flags()
	modes := map[string]func(context.Context) error{"corpus": b.corpus, "peer": b.peer, "update": b.update, "helpdesk": b.helpdesk, "wide": b.wide}
	if len(args) == 0 || modes[args[0]] == nil {
		flags.Usage()
		return errors.New("name a mode")
	}
	if err := flags.Parse(args[1:]); err != nil {
		return err
	}
	if b.inputs = flags.Args(); len(b.inputs) == 0 || len(b.inputs) > 1 && args[0] != "corpus" || b.runs < 1 {
		flags.Usage()
		return errors.New("give the flags, then the input")
	}
	cleanUp, err := b.setUp(ctx)
	defer cleanUp()
	if err != nil {
		return err
	}
	return modes[args[0]](ctx)
}

func (b *bench) flags() *flag.FlagSet {
	flags := flag.NewFlagSet("bench", flag.ContinueOnError)
	flags.SetOutput(b.stderr)
	flags.StringVar(&b.binary, "dogear", "", "time this `binary` instead of building the checkout")
	flags.StringVar(&b.python, "python", "python3", "the `interpreter` for the peer and for making inputs")
	flags.StringVar(&b.dir, "dir", os.TempDir(), "work under this `folder`, whose disk is part of what is timed")
	flags.IntVar(&b.runs, "runs", 3, "report the median of `N` runs")
	flags.IntVar(&b.copies, "copies", 1, "corpus: write `N` copies")
	flags.StringVar(&b.only, "only", "", "wide: time only the rows whose name matches this `regexp`, and the first of their table")
	flags.Usage = func() {
		fmt.Fprint(b.stderr, usage)
		flags.PrintDefaults()
	}
	return flags
}
