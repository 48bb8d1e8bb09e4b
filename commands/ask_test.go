package commands

import (
	"bytes"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"dogear/internal/llm/llmtest"
)

func TestAskShowsItsPagesAndTokens(t *testing.T) {
	archive := filepath.Join(t.TempDir(), "a")
	if code := Run([]string{"dogear", "index", "../testdata/support.jsonl", "-o", archive}, nil, io.Discard, io.Discard); code != exitDone {
		t.Fatalf("index ended with %d", code)
	}
	model := llmtest.New(t, func(call llmtest.Call) llmtest.Response {
		if strings.Contains(call.Prompt(), "Juniper is a border collie") {
			return llmtest.Text("A border collie.\x1b[2J")
		}
		return llmtest.ToolCall("recall", `{"page_ids": [1]}`)
	})
	var stdout, stderr bytes.Buffer
	code := Run([]string{"dogear", "ask", archive, "maya", "What breed is my dog?", "--active", "0", "--model", "m", "--base-url", model.URL}, nil, &stdout, &stderr)
	if code != exitDone || stdout.String() != `A border collie.\u001b[2J`+"\n" {
		t.Fatalf("got exit code %d, %q and %q", code, &stdout, &stderr)
	}
	for _, want := range []string{"Recalled: p1.", "(requests: 2); the full history is "} {
		if !strings.Contains(stderr.String(), want) {
			t.Errorf("%q is missing from %q", want, &stderr)
		}
	}
}
