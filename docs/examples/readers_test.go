//go:build integration

package examples_test

import (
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
