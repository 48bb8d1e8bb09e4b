package main

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
)

// wide times every offline feature on the corpus. Rows that index compare with the first of their table.
func (b *bench) wide(ctx context.Context) error {
	only, err := regexp.Compile(b.only)
	if err != nil {
		return fmt.Errorf("-only: %w", err)
	}
	if err := b.makeInputs(ctx, "wide"); err != nil {
		return err
	}
	commands, err := b.commandJobs(ctx)
	if err != nil {
		return err
	}
	b.printSetting()
	for _, t := range []struct {
		title string
		jobs  []job
	}{{"Container", b.inputJobs("containers")}, {"Text, in JSONL of the same size", b.inputJobs("texts")}, {"Option", b.optionJobs()}, {"Command", commands}} {
		chosen := slices.DeleteFunc(slices.Clone(t.jobs), func(j job) bool { return !only.MatchString(j.name) })
		if len(chosen) == 0 {
			continue
		}
		if t.title != "Command" {
			chosen = append([]job{b.index("the corpus, by default", b.inputs[0])}, chosen...)
		}
		results, err := b.measure(ctx, chosen...)
		if err != nil {
			return err
		}
		ratio := func(r result) string { return fmt.Sprintf("%.2f", r.wall/results[0].wall) }
		if t.title == "Command" {
			ratio = nil
		}
		b.printTable(t.title, results, "Time / first row", ratio)
	}
	return nil
}

// inputJobs indexes each file that inputs.py put into a folder, under the file's name.
func (b *bench) inputJobs(folder string) (jobs []job) {
	entries, _ := os.ReadDir(b.path(folder))
	for _, entry := range entries {
		jobs = append(jobs, b.index(entry.Name(), b.path(folder+"/"+entry.Name())))
	}
	return jobs
}

func (b *bench) optionJobs() (jobs []job) {
	for _, flags := range []string{
		"--pages fixed:5", "--pages exchange:5", "--pages topic-shift:0.15", "--pages tokens:800",
		"--strategy random", "--strategy heuristic", "--strategy tfidf",
		"--search bookmarks", "--search none", "--redact", "--dry-run", "--sample 1000",
	} {
		jobs = append(jobs, b.index(flags, b.inputs[0], strings.Fields(flags)...))
	}
	return append(jobs,
		b.index("--pages gap:30m, with times added", b.path("containers/timed.jsonl"), "--pages", "gap:30m"),
		b.index("--group-by, five tickets a customer", b.path("containers/timed.jsonl"), "--group-by", "customer"))
}

// commandJobs makes an archive and two shards, and gives the commands that read them.
func (b *bench) commandJobs(ctx context.Context) ([]job, error) {
	corpus, archive, out := b.inputs[0], b.path("archive"), b.path("out")
	shards := []string{b.path("shard0"), b.path("shard1")}
	for _, args := range [][]string{{"-o", archive}, {"-o", shards[0], "--shard", "0/2"}, {"-o", shards[1], "--shard", "1/2"}} {
		if _, err := execute(ctx, nil, b.dogear(append([]string{"index", corpus}, args...)...)...); err != nil {
			return nil, err
		}
	}
	subject, err := os.ReadFile(b.path("subject.txt"))
	if err != nil {
		return nil, err
	}
	id, query, _ := strings.Cut(string(subject), "\n")
	read := func(name string, args ...string) job { return job{name: name, command: b.dogear(args...)} }
	return []job{
		b.index("index, from an archive", archive),
		b.index("index --shard 0/2", corpus, "--shard", "0/2"),
		{name: "merge two shards", output: out, command: b.dogear("merge", shards[0], shards[1], "-o", out)},
		read("verify", "verify", archive),
		read("export", "export", archive),
		read("export --changes-since 0", "export", archive, "--changes-since", "0"),
		read("info", "info", archive),
		read("bookmarks, all", "bookmarks", archive),
		read("bookmarks, one conversation", "bookmarks", archive, "--", id),
		read("recall", "recall", archive, "--", id, "1"),
		read("recall --query", "recall", archive, "--query", query, "--", id),
		read("search", "search", archive, "--", query),
		read("search --conversation", "search", archive, "--conversation", id, "--", query),
		read("context", "context", archive, "--", id),
		read("compare", "compare", corpus),
	}, nil
}
