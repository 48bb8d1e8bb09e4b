//go:build integration

package examples_test

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestSparkGivesTheArchiveOfOneRun(t *testing.T) {
	const sample = "../../testdata/support.jsonl"
	rows := t.TempDir()
	output(t, exec.Command("python3", "testdata/write_rows.py", sample, rows))
	t.Setenv("SPARK_LOCAL_IP", "127.0.0.1")

	for name, args := range map[string][]string{
		"conversations": {sample, "--shards", "3"},
		"JSONL rows":    {filepath.Join(rows, "jsonl"), "--shards", "3", "--rows-by", "conversation_id"},
		// More shards than conversations, so some tasks get nothing.
		"Parquet rows": {filepath.Join(rows, "parquet"), "--shards", "16", "--rows-by", "conversation_id", "--format", "parquet"},
	} {
		t.Run(name, func(t *testing.T) {
			alone, merged := filepath.Join(t.TempDir(), "alone"), filepath.Join(t.TempDir(), "merged")
			dogear(t, "index", args[0], "-o", alone, "--pages", "fixed:8")
			output(t, exec.Command("spark-submit", slices.Concat([]string{
				"--master", "local[2]", "--conf", "spark.driver.host=127.0.0.1", "--conf", "spark.ui.enabled=false",
				"--conf", "spark.sql.files.maxPartitionBytes=8k", // several splits a file, as with large files
				"spark_index.py", "-o", merged,
			}, args, []string{"--", "--pages", "fixed:8"})...))

			dogear(t, "verify", merged)
			got, want := strings.Split(dogear(t, "export", merged), "\n"), strings.Split(dogear(t, "export", alone), "\n")
			if len(got) != len(want) || len(want) < 60 {
				t.Fatalf("Spark gave %d lines and one run %d", len(got), len(want))
			}
			for i := range want {
				if got[i] != want[i] {
					t.Fatalf("Spark gave\n%s\nand one run\n%s", got[i], want[i])
				}
			}
		})
	}
}
