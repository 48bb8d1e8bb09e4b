//go:build integration

package render_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"dogear/commands"
	"dogear/internal/llm/llmtest"
)

// scriptedModel labels, recalls some page for any question, answers, and judges.
func scriptedModel(call llmtest.Call) llmtest.Response {
	pick := func(options ...string) string { return options[len(call.Prompt())%len(options)] }
	switch {
	case strings.Contains(call.Prompt(), "You grade"):
		return llmtest.Text(pick("2", "3", "5"))
	case len(call.Tools) > 0 && len(call.Messages) == 2:
		return llmtest.ToolCall("recall", pick(`{"page_ids": [1]}`, `{"page_ids": [2, 3]}`))
	case strings.Contains(call.Prompt(), "Answer in a sentence"):
		return llmtest.Text("It was the tent.")
	}
	return llmtest.Label(call)
}

// TestReportInChromium runs testdata/report.mjs on some reports. It saves screenshots in the folder
// that DOGEAR_SCREENSHOTS names, if it is set.
func TestReportInChromium(t *testing.T) {
	const sample, probes = "../../../testdata/support.jsonl", " --probes ../../../testdata/support.probes.jsonl"
	dir, server := t.TempDir(), llmtest.New(t, scriptedModel)
	for name, flags := range map[string]string{
		"planted": "",
		"offline": probes + " --eviction lru,fifo --pages fixed:10,fixed:20",
		"llm": probes + " --strategy distinct,llm-batch --eviction lru --active 2 --reader llm --answers --methods bm25,guided --judge first,second" +
			" --model m --llm-price 1,2 --llm-cache none --base-url " + server.URL,
	} {
		var out bytes.Buffer
		args := append([]string{"dogear", "compare", sample, "--html", filepath.Join(dir, name+".html")}, strings.Fields(flags)...)
		if code := commands.Run(args, nil, &out, &out); code != 0 {
			t.Fatalf("%s ended with %d:\n%s", name, code, &out)
		}
	}
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		t.Fatal(err)
	}
	// The browsing page's test pins the version of Playwright.
	for _, scripts := range []string{"../../serve/testdata/browser", "testdata"} {
		if err := os.CopyFS(dir, os.DirFS(scripts)); err != nil {
			t.Fatal(err)
		}
	}
	mustRun(t, exec.Command("npm", "ci", "--no-audit", "--prefix", dir))
	mustRun(t, exec.Command("node", filepath.Join(dir, "report.mjs"), chromium))
}

func mustRun(t *testing.T, command *exec.Cmd) {
	t.Helper()
	if out, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", command, err, out)
	}
}
