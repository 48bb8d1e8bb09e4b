package commands_test

import (
	"path/filepath"
	"strings"
	"testing"

	"dogear/internal/llm/llmtest"
)

func TestAnEmptyOrMisnumberedAnswerIsAFailureAndIsNotKept(t *testing.T) {
	for name, bad := range map[string]llmtest.Response{
		"no keyword":   llmtest.Text(`{"p1": [], "p2": [""], "p3": ["[email]"]}`),
		"from p0":      llmtest.Keywords("p0", "p1", "p2"),
		"one too late": llmtest.Keywords("p2", "p3", "p4"),
	} {
		t.Run(name, func(t *testing.T) {
			l := newLabelling(t, func(call llmtest.Call) llmtest.Response {
				if call.Number > 2 {
					return llmtest.Label(call)
				}
				return bad
			}, chatOf("c1", 3))
			l.index(3)
			l.wantPages("c1", "fff")
			l.index(0)
			l.wantPages("c1", "mmm")
			l.wantCalls(3)
		})
	}
}

func TestAMisnumberedAnswerFromABatchIsAskedForAgain(t *testing.T) {
	l := newLabelling(t, when(firstCall, llmtest.Keywords("p0", "p1", "p2")), chatOf("c1", 3))
	dir := t.TempDir()
	l.index(3, "--llm-requests", dir)
	l.index(3, "--llm-requests", dir, "--llm-results", l.answerFiles(dir))
	l.wantPages("c1", "fff")
	if l.archiveHolds(`\"p0\"`) {
		t.Error("the answer is cached")
	}
	l.index(0, "--llm-requests", dir, "--llm-results", l.answerFiles(dir))
	l.wantPages("c1", "mmm")
}

func TestNoKeywordIsAnAnswerForAPageWithNothingOnIt(t *testing.T) {
	l := newLabelling(t, func(llmtest.Call) llmtest.Response { return llmtest.Text(`{"p1": []}`) }, madeChat{"c1", []madeMessage{{"user", "ok, thanks!"}}})
	l.index(0)
	l.wantCalls(1)
}

func TestLearnTakesAModelsBookmarksFromAnArchive(t *testing.T) {
	l := newLabelling(t, func(llmtest.Call) llmtest.Response { return llmtest.Text(`{"p1": ["morning"]}`) }, chatsOf(20, 1)...)
	weights := filepath.Join(t.TempDir(), "weights")
	l.index(0, "--strategy", "distinct")
	if code, _, stderr := runDogear("learn", l.archive, "-o", weights); code != 1 || !strings.Contains(stderr, "no bookmark that a model wrote") {
		t.Errorf("exit code %d: %s", code, stderr)
	}
	l.index(0)
	if code, stdout, stderr := runDogear("learn", l.archive, "-o", weights); code != 0 || !strings.Contains(string(stdout), "from 20 pages") {
		t.Errorf("exit code %d: %s%s", code, stdout, stderr)
	}
}
