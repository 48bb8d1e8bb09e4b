package commands_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/sashabaranov/go-openai"

	"dogear/internal/llm/llmtest"
	"dogear/internal/text"
)

func TestPassingFaultsCostOneMoreCall(t *testing.T) {
	now := http.Header{"Retry-After": {"0"}}
	for name, fault := range map[string]llmtest.Response{
		"rate limit":       llmtest.Error(429, "rate_limit_exceeded", "Slow down."),
		"server error":     llmtest.Error(503, "", "Overloaded."),
		"error with 200":   llmtest.Error(200, "", "Upstream failed."),
		"half a body":      {Body: `{"choices": [{"mess`, Header: now},
		"lost connection":  {Drop: true},
		"timeout":          {Delay: time.Minute},
		"prose, no answer": llmtest.Text("Here are some thoughts on the chat."),
		"other pages":      llmtest.Keywords("p8", "p9"),
		"wrong types":      llmtest.Text(`{"p1": {"a": 1}, "p2": [null]}`),
	} {
		t.Run(name, func(t *testing.T) {
			l := newLabelling(t, when(firstCall, fault), chatOf("c1", 2))
			timeout := time.Minute
			if fault.Delay > 0 {
				timeout = time.Second
			}
			l.index(0, "--llm-timeout", timeout.String())
			l.wantAll(1, 2)
			l.wantCalls(2)
		})
	}
}

func TestWrappedAnswersAreRead(t *testing.T) {
	for _, wrapping := range []string{
		"```json\n%s\n```",
		"Sure {of course}! Here: %s Anything else?",
		`<think>Say {"p1": ["draft"], "p2": ["draft"], "p3": ["draft"]}?</think>%s`,
		`{"bookmarks": %s}`,
	} {
		l := newLabelling(t, func(call llmtest.Call) llmtest.Response {
			return llmtest.Text(fmt.Sprintf(wrapping, llmtest.Label(call).Content))
		}, chatOf("c1", 2))
		l.index(0)
		l.wantAll(1, 2)
		l.wantCalls(1)
	}
}

func TestOnlyMissingPagesAreAskedForAgain(t *testing.T) {
	l := newLabelling(t, when(firstCall, llmtest.Keywords("p1", "p3", "p5")), chatOf("c1", 5))
	l.index(0)
	l.wantAll(1, 5)
	l.wantAsked("p1-p5 p2-p4")
	if prompt := l.Calls()[1].Prompt(); strings.Contains(prompt, "c1x3") || !strings.Contains(prompt, "model p3") {
		t.Errorf("prompt:\n%s", prompt)
	}
}

func TestRefusedOptionsAreLearntOnce(t *testing.T) {
	l := newLabelling(t, func(call llmtest.Call) llmtest.Response {
		switch {
		case call.ResponseFormat != nil:
			return llmtest.Error(400, "", fmt.Sprintf("'response_format' of type '%s' is not supported", call.ResponseFormat.Type))
		case call.Limit() > 0:
			return llmtest.Error(400, "unsupported_parameter", "'max_tokens' is not supported. Use 'max_completion_tokens' instead.")
		case call.MaxCompletionTokens > 0:
			return llmtest.Error(422, "", "Extra inputs are not permitted: max_completion_tokens")
		case call.Temperature != 0:
			return llmtest.Error(400, "unsupported_value", "'temperature' does not support this value.")
		}
		return llmtest.Label(call)
	}, chatsOf(10, 2)...)
	l.index(0, "--llm-concurrency", "1")
	l.wantAll(10, 2)
	l.wantCalls(10 + 5)
}

func TestSchemaOutlivesARefusalOfItsBounds(t *testing.T) {
	l := newLabelling(t, when(firstCall, llmtest.Error(400, "", "Invalid schema for response_format: 'maxLength' is not permitted.")), chatOf("c1", 2))
	l.index(0, "--model", "gpt-5-mini")
	l.wantAll(1, 2)
	l.wantCalls(2)
	call := l.Calls()[1]
	if schema, _ := call.ResponseFormat.JSONSchema.Schema.MarshalJSON(); strings.Contains(string(schema), "max") || call.MaxCompletionTokens == 0 {
		t.Errorf("sent %s and %d", schema, call.MaxCompletionTokens)
	}
}

// smallServer has a context of 2048 tokens, and meets a longer prompt as told.
func smallServer(tooLong func(call llmtest.Call, tokens int) llmtest.Response) func(llmtest.Call) llmtest.Response {
	return func(call llmtest.Call) llmtest.Response {
		tokens := text.CountTokens(call.Prompt())
		if tokens > 2048 {
			return tooLong(call, tokens)
		}
		response := llmtest.Label(call)
		response.Usage.PromptTokens = tokens
		return response
	}
}

func namedOverflow(_ llmtest.Call, tokens int) llmtest.Response {
	return llmtest.Error(400, "context_length_exceeded", fmt.Sprintf("The maximum context length is 2048 tokens. However, you requested %d tokens.", tokens))
}

func TestSmallContextShrinksTheWindow(t *testing.T) {
	for name, tooLong := range map[string]func(llmtest.Call, int) llmtest.Response{
		"overflow with figures": namedOverflow,
		"bare overflow": func(llmtest.Call, int) llmtest.Response {
			return llmtest.Error(400, "context_length_exceeded", "Too long.")
		},
		"silent cut": func(call llmtest.Call, _ int) llmtest.Response {
			return llmtest.Response{Content: strings.ReplaceAll(llmtest.Label(call).Content, "model", "blindly"), Usage: openai.Usage{PromptTokens: 2048}}
		},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLabelling(t, smallServer(tooLong), chatOf("c1", 24))
			l.index(0)
			l.wantAll(1, 24)
			if calls := len(l.Calls()); calls < 3 || calls > 6 || l.archiveHolds("blindly") {
				t.Errorf("asked for %s", l.asked())
			}
		})
	}
}

func TestCutOffAnswerKeepsItsWholePages(t *testing.T) {
	l := newLabelling(t, when(firstCall, llmtest.Response{Content: `{"p1": ["model p1"], "p2": ["model p2"], "p3": ["mod`, Finish: "length"}), chatOf("c1", 8))
	l.index(0)
	l.wantAll(1, 8)
	l.wantAsked("p1-p8 p3-p6 p7-p8")
}

func TestThinkingModelGetsRoom(t *testing.T) {
	short := func(call llmtest.Call) bool { return call.Limit() < 3000 }
	l := newLabelling(t, when(short, llmtest.Response{Content: "<think>Let me see", Finish: "length"}), chatOf("c1", 2))
	l.index(0)
	l.wantAll(1, 2)
	l.wantAsked("p1-p2 p1 p2")
}

func TestRunStopsEarlyAndKeepsWhatIsDone(t *testing.T) {
	for message, fault := range map[string]llmtest.Response{
		"OPENAI_API_KEY": llmtest.Error(401, "invalid_api_key", "Incorrect API key provided: "+llmKey),
		"check --model":  llmtest.Error(404, "model_not_found", "No such thing."),
		"quota is used":  llmtest.Error(429, "insufficient_quota", "Pay up."),
	} {
		l := newLabelling(t, when(callsAfter(10), fault), chatsOf(50, 2)...)
		l.index(1, "--llm-concurrency", "1")
		l.wantSaid(message)
		l.wantCalls(11)
		l.Reset(llmtest.Label)
		l.index(0)
		l.wantAll(50, 2)
		l.wantCalls(40)
	}
}

func TestDeadServerStopsTheRun(t *testing.T) {
	l := newLabelling(t, when(callsAfter(10), llmtest.Error(502, "", "Bad gateway.")), chatsOf(200, 1)...)
	l.index(1, "--llm-concurrency", "1", "--llm-retries", "1")
	l.wantSaid("is not answering")
	if calls := len(l.Calls()); calls > 20 {
		t.Errorf("%d calls", calls)
	}

	closed := httptest.NewServer(nil)
	closed.Close()
	l.index(1, "--base-url", closed.URL, "--llm-retries", "0")
	l.wantSaid("is not answering")

	l.Reset(llmtest.Label)
	l.index(0)
	l.wantAll(200, 1)
	l.wantCalls(190)
}

func TestModelThatNeverAnswersStopsTheRun(t *testing.T) {
	l := newLabelling(t, when(callsAfter(0), llmtest.Text("No.")), chatsOf(200, 1)...)
	l.index(1, "--llm-concurrency", "1")
	l.wantSaid("labelled none")
	if calls := len(l.Calls()); calls > 60 {
		t.Errorf("%d calls", calls)
	}
}

func TestConversationThatFailsAloneFallsBack(t *testing.T) {
	for name, test := range map[string]struct {
		fault llmtest.Response
		calls int
	}{
		"content filter":  {llmtest.Error(400, "content_filter", "Filtered."), 1},
		"withheld answer": {llmtest.Response{Finish: "content_filter"}, 1},
		"bad request":     {llmtest.Error(400, "", "Cannot encode this."), 1},
		"no JSON":         {llmtest.Text("I would rather not."), 2},
		"server error":    {llmtest.Error(500, "", "Crashed."), 3},
		"never fits":      {llmtest.Error(400, "context_length_exceeded", "Too long."), 2},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLabelling(t, when(callsWith("c9x1"), test.fault), chatsOf(9, 2)...)
			l.index(3, "--llm-concurrency", "1", "--llm-retries", "2")
			l.wantSaid(`conversation "c9"`)
			l.wantPages("c8", "mm")
			l.wantPages("c9", "ff")
			l.wantCalls(8 + test.calls)
			l.Reset(llmtest.Label)
			l.index(0)
			l.wantAll(9, 2)
			l.wantCalls(1)
		})
	}
}

func TestStoppedRunIsNotPaidForAgainInOtherWindows(t *testing.T) {
	small := smallServer(namedOverflow)
	l := newLabelling(t, func(call llmtest.Call) llmtest.Response {
		if call.Number > 2 {
			return llmtest.Error(429, "insufficient_quota", "Pay up.")
		}
		return small(call)
	}, chatOf("c1", 24))
	l.index(1)
	paid := len(l.Calls()[1].Pages())
	l.Reset(llmtest.Label)
	l.write(chatOf("c1", 26))
	l.index(0)
	l.wantAll(1, 26)
	l.wantAsked(fmt.Sprintf("p%d-p26", paid+1))
}
