package main

import (
	"context"
	"fmt"
)

// update times changes to an archive of the corpus, each from the state that the first run left.
func (b *bench) update(ctx context.Context) error {
	if err := b.makeInputs(ctx, "update"); err != nil {
		return err
	}
	corpus, first, out := b.inputs[0], b.path("first"), b.path("out")
	change := func(name string, args ...string) job {
		return job{name: name, from: first, output: out, command: b.dogear(args...)}
	}
	results, err := b.measure(ctx,
		job{name: "first run", output: first, command: b.dogear("index", corpus, "-o", first)},
		change("the same input again", "index", corpus, "-o", out),
		change("1% new conversations, in a new file", "index", b.path("new.jsonl"), "-o", out),
		change("the same, given with the old file", "index", corpus, b.path("new.jsonl"), "-o", out),
		change("a random 1% grown, in a new file", "index", b.path("grown.jsonl"), "-o", out),
		job{name: "the feed of that", command: b.dogear("export", out, "--changes-since", "1")},
		change("the same, in a whole new export", "index", b.path("export.jsonl"), "-o", out),
		change("forget one", "forget", out, "--ids-from", b.path("one.ids")),
		change("forget 200 scattered", "forget", out, "--ids-from", b.path("many.ids")))
	if err != nil {
		return err
	}
	b.printChanges(results)
	return nil
}

// printChanges compares each result with the first.
func (b *bench) printChanges(results []result) {
	b.printSetting()
	b.printTable("Change", results, "Of the first run", func(r result) string { return fmt.Sprintf("%.1f%%", percent(r.wall, results[0].wall)) })
}
