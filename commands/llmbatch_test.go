package commands_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"dogear/internal/llm/llmtest"
)

// answerFiles plays a batch runner: it answers the request file in dir, and gives a folder of results.
func (l *labelling) answerFiles(dir string) string {
	l.Helper()
	requests, err := os.ReadFile(filepath.Join(dir, "requests-0001.jsonl"))
	l.must(err)
	output, failures := l.Results(requests)
	results := l.TempDir()
	l.must(os.WriteFile(filepath.Join(results, "output.jsonl"), output, 0o666))
	l.must(os.WriteFile(filepath.Join(results, "errors.jsonl"), failures, 0o666))
	return results
}

func TestRequestFilesHoldWhatALiveRunSends(t *testing.T) {
	l := newLabelling(t, llmtest.Label, chatOf("c1", 3))
	dir := t.TempDir()
	l.index(3, "--llm-requests", dir)
	l.wantCalls(0)
	l.wantPages("c1", "fff")
	if l.usage.Pending != 1 {
		t.Errorf("usage %v", l.usage)
	}
	first, _ := os.ReadFile(filepath.Join(dir, "requests-0001.jsonl"))
	l.index(3, "--llm-requests", dir)
	if second, _ := os.ReadFile(filepath.Join(dir, "requests-0001.jsonl")); !bytes.Equal(first, second) {
		t.Errorf("a second run wrote\n%s\nafter\n%s", second, first)
	}
	l.answerFiles(dir)
	l.index(0)
	if calls := l.Calls(); len(calls) != 2 || calls[0].Prompt() != calls[1].Prompt() {
		t.Errorf("the file and the live call differ: %v", calls)
	}
}

func TestResultFilesFinishTheArchiveInRounds(t *testing.T) {
	l := newLabelling(t, llmtest.Label, chatOf("c1", 16), chatOf("c2", 2))
	dir := t.TempDir()
	flags := []string{"--llm-requests", dir, "--llm-context", "2400"}
	l.index(3, flags...)
	l.index(3, append(flags, "--llm-results", l.answerFiles(dir))...)
	l.wantPages("c1", "mmmmmmmmmmffffff")
	l.wantPages("c2", "mm")
	l.index(0, append(flags, "--llm-results", l.answerFiles(dir))...)
	l.wantPages("c1", strings.Repeat("m", 16))
	l.wantCalls(3)
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("stale requests are left: %v", left)
	}
}

func TestResultsCountAfterTheConversationHasGrown(t *testing.T) {
	chat := chatOf("c1", 5)
	l := newLabelling(t, llmtest.Label, madeChat{"c1", chat.Messages[:5]})
	dir := t.TempDir()
	l.index(3, "--llm-requests", dir)
	l.write(chat)
	l.index(3, "--llm-results", l.answerFiles(dir))
	l.wantPages("c1", "mmfff")
	l.index(0)
	l.wantAll(1, 5)
	l.wantAsked("p1-p3 p3-p5")
}

func TestBatchAPIHandlesErrorsAndExpiry(t *testing.T) {
	l := newLabelling(t, func(call llmtest.Call) llmtest.Response {
		switch {
		case callsWith("c1x1")(call):
			return llmtest.Error(400, "content_filter", "Filtered.")
		case callsWith("c2x1")(call) && call.Number <= 6:
			return llmtest.Expired()
		case callsWith("c3x1")(call):
			return llmtest.Keywords("p1")
		case callsWith("c4x1")(call) && call.Temperature != 0:
			return llmtest.Error(400, "unsupported_value", "No temperature.")
		case callsWith("c5x1")(call):
			return llmtest.Text("No JSON today.")
		}
		return llmtest.Label(call)
	}, chatsOf(6, 2)...)
	l.index(3, "--llm-batch-api")
	for i, want := range []string{"ff", "mm", "mm", "mm", "ff", "mm"} {
		l.wantPages(fmt.Sprintf("c%d", i+1), want)
	}
	l.wantCalls(6 + 4 + 1)
	if created, files := l.Batches(); created != 3 || files != 0 || l.usage.Pending != 0 {
		t.Errorf("%d batches, %d files left, usage %v", created, files, l.usage)
	}
	l.run("verify", l.archive)
}

func TestBatchAPIShrinksAWindow(t *testing.T) {
	l := newLabelling(t, smallServer(namedOverflow), chatOf("c1", 24))
	l.index(0, "--llm-batch-api")
	l.wantAll(1, 24)
	if calls := len(l.Calls()); calls < 3 || calls > 5 {
		t.Errorf("asked for %s", l.asked())
	}
}

func TestBatchAPIResumesWithoutSubmittingAgain(t *testing.T) {
	for _, loseCreation := range []bool{false, true} {
		l := newLabelling(t, llmtest.Label, chatsOf(5, 2)...)
		l.OnBatch(func(event llmtest.BatchEvent) bool { return event.Created && !loseCreation })
		l.index(1, "--llm-batch-api")
		l.OnBatch(nil)
		l.index(0, "--llm-batch-api")
		l.wantAll(5, 2)
		l.wantCalls(5)
		if created, _ := l.Batches(); created != 1 {
			t.Errorf("%d batches", created)
		}
	}
}

func TestBatchThatTheServerWillNotRunStopsTheRun(t *testing.T) {
	l := newLabelling(t, llmtest.Label, chatOf("c1", 2))
	l.OnBatch(func(event llmtest.BatchEvent) bool {
		event.Batch.Status, event.Batch.OutputFileID = "failed", nil
		return true
	})
	l.index(1, "--llm-batch-api")
	l.wantSaid("batch-1 failed")
	l.wantPages("c1", "ff")
	l.wantCalls(1)
}

func TestCeilingBoundsABatch(t *testing.T) {
	l := newLabelling(t, llmtest.Label, chatsOf(20, 2)...)
	l.index(1, "--llm-batch-api", "--max-llm-tokens", "5500")
	l.wantSaid("--max-llm-tokens")
	if calls := len(l.Calls()); calls < 8 || calls > 13 {
		t.Errorf("%d calls", calls)
	}
	l.index(0, "--llm-batch-api")
	l.wantAll(20, 2)
	l.wantCalls(20)
}
