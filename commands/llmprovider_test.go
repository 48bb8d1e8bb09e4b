package commands_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/sashabaranov/go-openai"

	"dogear/commands"
	"dogear/internal/llm/llmtest"
)

func TestBatchOverTheQueueLimitIsSplit(t *testing.T) {
	for _, atCreation := range []bool{false, true} {
		l := newLabelling(t, llmtest.Label, chatsOf(20, 2)...)
		l.LimitQueue(llmtest.Queue{Room: 6, AtCreation: atCreation})
		l.index(0, "--llm-batch-api")
		l.wantSaid("going on with smaller batches")
		l.wantAll(20, 2)
		l.wantCalls(20)
		if created, files := l.Batches(); created > 10 || files != 0 || l.usage.Pending != 0 {
			t.Errorf("%d batches, %d files left, usage %v", created, files, l.usage)
		}
	}
}

func TestDryRunShowsTheBatchPrice(t *testing.T) {
	l := newLabelling(t, llmtest.Label, chatsOf(3, 2)...)
	l.index(0, "--dry-run", "--llm-price", "2,8")
	live := l.usage
	l.index(0, "--dry-run", "--llm-price", "2,8", "--llm-batch-api")
	if live.Cost == 0 || l.usage.Cost != live.Cost/2 || !strings.Contains(l.usage.String(), "at the batch price") {
		t.Errorf("live: %v; in a batch: %v", live, l.usage)
	}
	l.wantCalls(0)
}

func TestKeywordsThatComeAsReasoningAreUsed(t *testing.T) {
	for _, flags := range [][]string{nil, {"--llm-batch-api"}} {
		l := newLabelling(t, func(call llmtest.Call) llmtest.Response {
			return llmtest.Message(fmt.Sprintf(`{"content":"","reasoning_content":%q}`, llmtest.Label(call).Content))
		}, chatOf("c1", 2))
		l.index(0, append(flags, "--reasoning-effort", "low")...)
		l.wantAll(1, 2)
		if calls := l.Calls(); len(calls) != 1 || calls[0].ReasoningEffort != "low" {
			t.Errorf("the calls are %+v", calls)
		}
	}
}

func TestAskSendsTheEffortAndTheSignature(t *testing.T) {
	const signature = `"extra_content":{"google":{"thought_signature":"c2ln"}}`
	l := newLabelling(t, llmtest.Label, chatOf("c1", 2))
	l.index(0)
	l.Reset(func(call llmtest.Call) llmtest.Response {
		switch {
		case len(call.Messages) == 2:
			return llmtest.Message(`{"tool_calls":[{"id":"a","function":{"name":"recall","arguments":"{\"page_ids\":[1]}"},` + signature + `}]}`)
		case !strings.Contains(call.Body, signature):
			return llmtest.Error(400, "", "Function call is missing a thought_signature.")
		}
		return llmtest.Text("Answered at effort " + call.ReasoningEffort)
	})
	for _, test := range [][3]string{
		{openai.GPT6Sol, "none", "Answered at effort none"},
		{openai.GPT6Sol, "", "give --reasoning-effort none"},
		{openai.GPT6Sol, "minimal", "does not take --reasoning-effort minimal"},
		{openai.GPT6Astra, "low", "only in the Responses API"},
	} {
		var out bytes.Buffer
		commands.Run([]string{"dogear", "ask", l.archive, "c1", "Where?", "--base-url", l.url, "--model", test[0], "--reasoning-effort", test[1]}, nil, &out, &out)
		if !strings.Contains(out.String(), test[2]) {
			t.Errorf("%q: got %s", test, &out)
		}
	}
	l.wantCalls(2)
}
