package main

import (
	"context"
	"fmt"
	"os"
	"strings"
)

// helpdesk times a support team's nights, on the corpus written as Zendesk tickets of many customers.
func (b *bench) helpdesk(ctx context.Context) error {
	if err := b.makeInputs(ctx, "helpdesk"); err != nil {
		return err
	}
	facts, err := os.ReadFile(b.path("facts.txt"))
	if err != nil {
		return err
	}
	oldest, queries, _ := strings.Cut(string(facts), "\n")
	first, night, out := b.path("first"), b.path("night"), b.path("out")
	change := func(name, output string, args ...string) job {
		return job{name: name, from: first, output: output, command: b.dogear(args...)}
	}
	jobs := []job{
		{name: "first run", output: first, command: b.dogear("index", b.path("tickets.jsonl"), "-o", first, "--group-by", "requester_id", "--keep", "brand_id,status")},
		change("the same export again", out, "index", b.path("tickets.jsonl"), "-o", out),
		change("a night: 1% of the tickets are new or grown", night, "index", b.path("night.jsonl"), "-o", night),
		{name: "the feed of that night", command: b.dogear("export", night, "--changes-since", "1")},
		change("retention of the oldest 0.3%", out, "forget", out, "--before", oldest),
		change("forget 200 customers", out, "forget", out, "--only", "conversations", "--ids-from", b.path("many.ids")),
	}
	for i, query := range strings.Split(queries, "\n") {
		jobs = append(jobs,
			job{name: fmt.Sprint("search, query ", i+1), command: b.dogear("search", first, "--", query)},
			job{name: "the same with --where", command: b.dogear("search", first, "--where", "brand_id=2", "--where", "status=open", "--", query)})
	}
	results, err := b.measure(ctx, jobs...)
	if err == nil {
		b.printChanges(results)
	}
	return err
}
