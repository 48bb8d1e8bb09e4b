//go:build integration

package main

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// TestEveryModeRuns keeps the benchmark's commands in step with dogear's. It judges no timing.
func TestEveryModeRuns(t *testing.T) {
	var scaled bytes.Buffer
	if err := run(t.Context(), []string{"corpus", "-copies", "3", "../../testdata/support.parquet"}, &scaled, io.Discard); err != nil {
		t.Fatal(err)
	}
	if got := bytes.Count(scaled.Bytes(), []byte("\n")); got != 3*13 {
		t.Fatalf("%d conversations in three copies of 13", got)
	}
	corpus := filepath.Join(t.TempDir(), "corpus.jsonl")
	if err := os.WriteFile(corpus, scaled.Bytes(), 0o644); err != nil {
		t.Fatal(err)
	}
	for mode, rows := range map[string][]string{
		"peer":     {"| peer with search |", "- Two workers: "},
		"update":   {"| first run |", "100.0% |", "| forget one |"},
		"helpdesk": {"| the feed of that night |", "| retention of the oldest 0.3% |", "| the same with --where |"},
		"wide":     {"| rows-shuffled.jsonl |", "| chinese-only.jsonl |", "| --redact |", "| compare |"},
	} {
		var tables strings.Builder
		if err := run(t.Context(), []string{mode, "-runs", "1", corpus}, &tables, io.Discard); err != nil {
			t.Errorf("%s: %v", mode, err)
			continue
		}
		for _, row := range rows {
			if !strings.Contains(tables.String(), row) {
				t.Errorf("%s lacks %q:\n%s", mode, row, &tables)
			}
		}
	}
}
