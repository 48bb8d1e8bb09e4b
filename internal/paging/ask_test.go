package paging

import (
	"errors"
	"strings"
	"testing"

	"github.com/sashabaranov/go-openai"

	"dogear/internal/llm"
	"dogear/internal/llm/llmtest"
)

func askShop(t *testing.T, model func(llmtest.Call) llmtest.Response) (Answer, []llmtest.Call, error) {
	t.Helper()
	server := llmtest.New(t, model)
	client, err := llm.New(llm.Config{BaseURL: server.URL, Model: "m"})
	if err != nil {
		t.Fatal(err)
	}
	answer, err := Ask(t.Context(), client, Question{System: "system", Text: "Where is my order?", Tools: []Tool{shop().Tool()}, Rounds: 2})
	return answer, server.Calls(), err
}

func TestAskAnswersParallelCallsInOrder(t *testing.T) {
	answer, calls, err := askShop(t, func(call llmtest.Call) llmtest.Response {
		usage := openai.Usage{PromptTokens: 100, CompletionTokens: 7}
		if call.Number > 1 {
			return llmtest.Response{Content: "Refunded.", Usage: usage}
		}
		return llmtest.Response{Usage: usage, ToolCalls: []openai.ToolCall{
			{ID: "a", Function: openai.FunctionCall{Name: "recall", Arguments: `{"page_ids": [4, 1]}`}},
			{ID: "b", Function: openai.FunctionCall{Name: "recall", Arguments: `{"query": "peanut 4417"}`}},
			{Function: openai.FunctionCall{Name: "shell", Arguments: `{}`}},
		}}
	})
	if err != nil || answer.Text != "Refunded." || answer.PromptTokens != 200 || answer.CompletionTokens != 14 {
		t.Fatalf("got %+v, %v", answer, err)
	}
	recalled, suggested := answer.Pages()
	wantPages(t, "recalled", recalled, 4, 1)
	wantPages(t, "suggested", suggested, 2)
	sent, results := calls[1].Messages[2].ToolCalls, calls[1].Messages[3:]
	for i, want := range []string{"4417 was refunded", "peanut allergy", `no tool "shell"`} {
		if results[i].ToolCallID == "" || results[i].ToolCallID != sent[i].ID || !strings.Contains(results[i].Content, want) {
			t.Errorf("result %d is %+v, want %q for the call %q", i, results[i], want, sent[i].ID)
		}
	}
}

func TestAskEndsAfterItsRounds(t *testing.T) {
	_, calls, err := askShop(t, func(llmtest.Call) llmtest.Response { return llmtest.ToolCall("recall", `{"page_ids": [1]}`) })
	if !errors.Is(err, ErrNoAnswer) || len(calls) != 3 {
		t.Fatalf("got %v after %d requests, want ErrNoAnswer after 3", err, len(calls))
	}
	if calls[1].ToolChoice != nil || calls[2].ToolChoice != "none" {
		t.Errorf("only the last request should forbid tools: %v, %v", calls[1].ToolChoice, calls[2].ToolChoice)
	}
}
