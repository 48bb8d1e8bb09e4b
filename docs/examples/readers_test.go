//go:build integration

package examples_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func writeFile(t *testing.T, path, content string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

// TestOtherReadersSeeEachPageOnce reads an archive that has been made, grown and forgotten from.
func TestOtherReadersSeeEachPageOnce(t *testing.T) {
	archive := sampleArchive(t)
	check := func(pages string) {
		t.Helper()
		readers := exec.Command("python3", "testdata/check_readers.py", archive)
		readers.Stdin = strings.NewReader(dogear(t, "export", archive))
		wantAll(t, output(t, readers), "pyarrow: "+pages, "DuckDB: "+pages, "DuckDB on bookmarks: "+pages)
	}
	check("29 pages")

	const opening = `{"id": "untimed", "messages": [{"role": "user", "content": "Do you sell snowshoes?"}`
	input := filepath.Join(t.TempDir(), "more.jsonl")
	dogear(t, "index", writeFile(t, input, opening+"]}\n"), "-o", archive)
	dogear(t, "index", writeFile(t, input, opening+`, {"role": "assistant", "content": "From November ❄️"}]}`+"\n"), "-o", archive)
	check("30 pages")

	dogear(t, "forget", archive, "maya")
	check("24 pages")
}

// shop indexes tickets first to end-1, of one page each, with titles and attributes.
func shop(t *testing.T, archive string, first, end int, subject string) {
	t.Helper()
	var lines strings.Builder
	for n := first; n < end; n++ {
		fmt.Fprintf(&lines, `{"id":"t%d","customer":"c%d","brand":"b%d","subject":"%s %d","messages":[{"role":%q,"content":"My kettles came in box%d. %s"}]}`+"\n",
			n, n/2, n%3, subject, n%50, []string{"user", "assistant"}[n%2], n, strings.Repeat("It is as it is. ", 60))
	}
	dogear(t, "index", writeFile(t, filepath.Join(t.TempDir(), "in.jsonl"), lines.String()), "-o", archive, "--group-by", "customer", "--keep", "brand")
}

func TestFourReadersCountAlikeUnderFilters(t *testing.T) {
	dir := t.TempDir()
	fresh, updated, migrated := filepath.Join(dir, "fresh"), filepath.Join(dir, "updated"), filepath.Join(dir, "migrated")
	shop(t, fresh, 0, 3000, "Order")
	output(t, exec.Command("cp", "-r", fresh, updated))
	shop(t, updated, 2999, 3002, "Refund") // one row group changes, and the part's others are copied
	output(t, exec.Command("cp", "-r", "../../testdata/frozen/1-histories", migrated))
	dogear(t, "index", "-o", migrated)
	t.Setenv("SPARK_LOCAL_IP", "127.0.0.1")
	got := output(t, exec.Command("python3", "testdata/check_filters.py", fresh, updated, migrated))
	wantAll(t, got, "fresh: 3000 pages", "updated: 3002 pages", "migrated: ")
}

func TestSQLSearchesTheWordsFiles(t *testing.T) {
	archive := filepath.Join(t.TempDir(), "archive")
	shop(t, archive, 0, 12, "Order")
	shop(t, archive, 11, 14, "Refund")
	dogear(t, "forget", archive, "c0")
	const run = `import duckdb, os, sys
sql = open("search_words.sql").read()
os.chdir(sys.argv[1])
print(*sorted(row[:3] for row in duckdb.execute(f"SET VARIABLE words = {sys.argv[2:]}; {sql}").fetchall()))`
	for words, want := range map[string]string{
		"box7":            "('c3', 2, 'Order 7')",
		"box1":            "",
		"kettl #brand=b1": "('c2', 1, 'Order 4') ('c3', 2, 'Order 7') ('c5', 1, 'Order 10') ('c6', 2, 'Refund 13')",
	} {
		if got := output(t, exec.Command("python3", append([]string{"-c", run, archive}, strings.Fields(words)...)...)); got != want+"\n" {
			t.Errorf("%s finds %s, want %s", words, got, want)
		}
	}
}
