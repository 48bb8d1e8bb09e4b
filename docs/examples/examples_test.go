//go:build integration

// These tests run the examples against the built binary, with the real client libraries.
package examples_test

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"dogear/internal/llm/llmtest"
)

func TestMain(m *testing.M) {
	bin, err := os.MkdirTemp("", "dogear-bin")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(bin)
	if out, err := exec.Command("go", "build", "-o", bin, "../..").CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v: %s", err, out))
	}
	os.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	m.Run()
}

func output(t *testing.T, command *exec.Cmd) string {
	t.Helper()
	var stderr bytes.Buffer
	command.Stderr = &stderr
	out, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", command, err, out, &stderr)
	}
	return string(out)
}

func dogear(t *testing.T, args ...string) string {
	t.Helper()
	return output(t, exec.Command("dogear", args...))
}

func sampleArchive(t *testing.T) string {
	t.Helper()
	archive := filepath.Join(t.TempDir(), "support.dogear")
	dogear(t, "index", "../../testdata/support.jsonl", "-o", archive)
	return archive
}

// serveSample runs dogear serve with a token, gives its URL, and requires a clean end.
func serveSample(t *testing.T) string {
	t.Helper()
	t.Setenv("DOGEAR_TOKEN", "example-token")
	server := exec.Command("dogear", "serve", sampleArchive(t), "--listen", "127.0.0.1:0")
	stderr, err := server.StderrPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = server.Process.Signal(os.Interrupt)
		if err := server.Wait(); err != nil {
			t.Errorf("dogear serve ended with %v", err)
		}
	})
	line, _ := bufio.NewReader(stderr).ReadString('\n')
	_, url, found := strings.Cut(strings.TrimSpace(line), " at ")
	if !found {
		t.Fatalf("dogear serve said %q", line)
	}
	return url
}

func wantAll(t *testing.T, got string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			t.Errorf("%q is missing from\n%s", want, got)
		}
	}
}

func mayaBookmarks(t *testing.T, archive string) string {
	t.Helper()
	lines := dogear(t, "bookmarks", archive, "maya")
	return lines[strings.Index(lines, "[p1: "):]
}

func TestPythonReadsTheArchiveAlone(t *testing.T) {
	archive := sampleArchive(t)
	got := output(t, exec.Command("python3", "read_archive.py", archive, "maya", "1"))
	wantAll(t, got, "call recall", mayaBookmarks(t, archive), "user: Juniper is a border collie")
}

func TestOpenAILoop(t *testing.T) {
	model := llmtest.New(t, func(call llmtest.Call) llmtest.Response {
		if last := call.Messages[len(call.Messages)-1]; last.ToolCallID == "call_1" {
			return llmtest.Text("I read: " + last.Content)
		}
		return llmtest.ToolCall(call.Tools[0].Function.Name, `{"page_ids": [1]}`)
	})
	t.Setenv("OPENAI_BASE_URL", model.URL)
	t.Setenv("OPENAI_API_KEY", "unused")
	url := serveSample(t)
	ask := func(id string) string {
		return output(t, exec.Command("python3", "openai_loop.py", url, id, "a-model", "What breed is my dog?"))
	}
	wantAll(t, ask("maya"), "I read: ", "Juniper is a border collie")
	wantAll(t, model.Calls()[0].Prompt(), "[p1: ", "What breed is my dog?")
	wantAll(t, ask("a new/customer"), "no earlier conversation")
}

func TestNodeClientOverStdioAndHTTP(t *testing.T) {
	dir, archive := t.TempDir(), sampleArchive(t)
	for _, name := range []string{"package.json", "package-lock.json", "mcp_client.mjs"} {
		output(t, exec.Command("cp", filepath.Join("node", name), dir))
	}
	output(t, exec.Command("npm", "ci", "--no-audit", "--prefix", dir))
	for _, source := range []string{archive, serveSample(t)} {
		got := output(t, exec.Command("node", filepath.Join(dir, "mcp_client.mjs"), source, "maya", "border collie"))
		wantAll(t, got, "Tools: bookmarks, recall\n", mayaBookmarks(t, archive), "Juniper is a border collie")
	}
}

func TestBodiesFitTheProvidersTypes(t *testing.T) {
	archive := sampleArchive(t)
	for _, provider := range []string{"openai", "responses", "anthropic", "gemini"} {
		check := func(body string) *exec.Cmd {
			command := exec.Command("python3", "testdata/check_bodies.py", provider)
			command.Stdin = strings.NewReader(body)
			return command
		}
		body := ""
		for _, id := range []string{"maya", "first-timer"} {
			body = dogear(t, "context", archive, id, "--missing-ok", "--for", provider, "--model", "a-model")
			output(t, check(body))
		}
		if check(strings.Replace(body, `"description"`, `"descriptor"`, 1)).Run() == nil {
			t.Errorf("the check for %s passes a misspelt key", provider)
		}
	}
}
