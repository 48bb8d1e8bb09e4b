package commands_test

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"dogear/commands"
)

// TestReadme runs each command of the README's console blocks, and compares what it prints.
func TestReadme(t *testing.T) {
	readme, err := os.ReadFile("../README.md")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	if err := os.CopyFS(filepath.Join(dir, "testdata"), os.DirFS("../testdata")); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	ran := 0
	for _, block := range regexp.MustCompile("(?s)```console\n(.*?)```").FindAllStringSubmatch(string(readme), -1) {
		for _, example := range regexp.MustCompile(`(?m)^\$ `).Split(block[1], -1)[1:] {
			line, want, _ := strings.Cut(example, "\n")
			var out bytes.Buffer
			code := commands.Run(strings.Fields(strings.Replace(line, "go run .", "dogear", 1)), nil, &out, &out)
			// A line of three dots stands for any lines.
			pattern := strings.ReplaceAll(regexp.QuoteMeta(want), `\.\.\.`+"\n", `(?s:.*)`)
			if ran++; code != 0 || !regexp.MustCompile("^"+pattern+"$").Match(out.Bytes()) {
				t.Errorf("%s ended with %d and printed:\n%s", line, code, &out)
			}
		}
	}
	if ran < 4 {
		t.Errorf("found only %d commands", ran)
	}
}
