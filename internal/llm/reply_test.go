package llm

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/sashabaranov/go-openai"

	"dogear/internal/llm/llmtest"
)

func TestReplyText(t *testing.T) {
	for content, want := range map[string]string{
		"<think>maybe {\"p1\": []}</think>\n answer": "answer",
		"opened by the template</think>answer":       "answer",
		"<think>never closed":                        "",
		"I <think> so":                               "I <think> so",
	} {
		if got := (Reply{Message: openai.ChatCompletionMessage{Content: content}}).Text(); got != want {
			t.Errorf("%q gives %q", content, got)
		}
	}
}

func TestJSONThatEndsTheReasoningIsAnAnswer(t *testing.T) {
	const answer = `{"p1": ["kayak"]}`
	for _, test := range []struct {
		member, reasoning, content string
		prose                      bool
		want                       string
	}{
		{member: "reasoning_content", reasoning: answer, want: answer},
		{member: "reasoning", reasoning: "Not {\"p1\": []} but:\n```json\n" + answer + "\n```\n", want: answer},
		{member: "reasoning_content", reasoning: answer + " would be wrong."},
		{member: "reasoning_content", reasoning: answer, content: "{}", want: "{}"},
		{member: "reasoning_content", reasoning: answer, prose: true},
	} {
		server := llmtest.New(t, func(llmtest.Call) llmtest.Response {
			return llmtest.Message(fmt.Sprintf(`{"content":%q,%q:%q}`, test.content, test.member, test.reasoning))
		})
		request := question("c", "hello")
		if !test.prose {
			request.Schema = &Schema{Name: "s", Bounded: []byte(`{}`), Plain: []byte(`{}`)}
		}
		if got := mustChat(t, newClient(t, Config{BaseURL: server.URL}), request).Text(); got != test.want {
			t.Errorf("%+v gives %q", test, got)
		}
	}
}

func TestToolCallGoesBackWholeAlsoFromTheCache(t *testing.T) {
	const (
		signature = `"extra_content":{"google":{"thought_signature":"c2ln"}}`
		details   = `"reasoning_details":[{"type":"reasoning.encrypted","data":"b3Bh","index":0}]`
		function  = `"function":{"name":"recall","arguments":"{}"}`
	)
	echoed := `"reasoning_content":"` + strings.ReplaceAll(testKey, "-", `\u002d`) + `"`
	server := llmtest.New(t, func(llmtest.Call) llmtest.Response {
		return llmtest.Message(`{"content":null,` + details + `,` + echoed + `,"tool_calls":[{` + function + `,` + signature + `}]}`)
	})
	config := Config{BaseURL: server.URL, CacheDir: t.TempDir()}
	for _, result := range []string{"after a live reply", "after a cached one", "after a live reply"} {
		client, request := newClient(t, config), question("c", "hello")
		calls := request.AddReply(mustChat(t, client, request))
		request.Messages = append(request.Messages, openai.ChatCompletionMessage{Role: "tool", ToolCallID: calls[0].ID, Content: result})
		mustChat(t, client, request)
	}
	wantCalls(t, server, 3)
	want := `{"role":"assistant","tool_calls":[{"id":"call_1","type":"function",` + function + `,` + signature + `}],"content":null,` + details + `,"reasoning_content":"[key]"}`
	for _, call := range server.Calls()[1:] {
		if !strings.Contains(call.Body, want) || call.Model != "m" || call.Header.Get("Authorization") != "Bearer "+testKey {
			t.Errorf("sent %s\nwant %s", call.Body, want)
		}
	}
	for _, path := range filesUnder(t, config.CacheDir) {
		if content, _ := os.ReadFile(path); strings.Contains(string(content), "0123456789abcdef") {
			t.Errorf("the key is in %s", content)
		}
	}
}

func TestReplyAtAnotherEffortIsNotReused(t *testing.T) {
	server, dir := llmtest.New(t, echo), t.TempDir()
	for _, effort := range []string{"", "low", "low"} {
		mustChat(t, newClient(t, Config{BaseURL: server.URL, CacheDir: dir, ReasoningEffort: effort}), question("c", "hello"))
	}
	if calls := server.Calls(); len(calls) != 2 || strings.Contains(calls[0].Body, "reasoning_effort") || calls[1].ReasoningEffort != "low" {
		t.Errorf("the calls are %+v", calls)
	}
}
