package llm

import (
	"errors"
	"math"
	"net/http"
	"strings"
	"testing"
	"time"

	"dogear/internal/llm/llmtest"
)

func TestFaultsAreToldApart(t *testing.T) {
	const stops = Reason("")
	for name, test := range map[string]struct {
		status int
		body   string
		reason Reason
		says   string
		calls  int
	}{
		"key echoed":         {401, `{"error":{"message":"Incorrect API key provided: ` + testKey + `"}}`, stops, "provided: [key]", 1},
		"key at the clip":    {401, strings.Repeat("x", 280) + testKey, stops, "OPENAI_API_KEY", 1},
		"quota":              {429, `{"error":{"code":"insufficient_quota","message":"No more."}}`, stops, "quota", 1},
		"LiteLLM budget":     {400, `{"error":{"type":"budget_exceeded","code":"400","message":"Current cost: 9.1, Max budget: 9"}}`, stops, "quota is used up", 1},
		"budget as a 401":    {401, `{"error":{"type":"auth_error","message":"ExceededBudget: Crossed spend within team"}}`, stops, "quota is used up", 1},
		"Anthropic limit":    {400, `{"error":{"type":"invalid_request_error","message":"You have reached your specified workspace API usage limits."}}`, stops, "quota is used up", 1},
		"OpenAI limit":       {429, `{"error":{"code":"project_spend_limit_exceeded","message":"No more."}}`, stops, "quota is used up", 1},
		"effort":             {400, `{"error":{"param":"reasoning_effort","message":"Unsupported value."}}`, stops, "--reasoning-effort", 1},
		"vLLM model":         {404, `{"object":"error","message":"The model m does not exist."}`, stops, "--model", 1},
		"Azure deployment":   {404, `{"error":{"code":"DeploymentNotFound","message":"None."}}`, stops, "--model", 1},
		"wrong path":         {404, `404 page not found`, stops, "--base-url", 1},
		"web page":           {200, `<!doctype html>`, stops, "--base-url", 1},
		"error with 200":     {200, `{"error":{"code":401,"message":"No auth."}}`, stops, "OPENAI_API_KEY", 1},
		"no choices":         {200, `{"choices":[]}`, stops, "not answering", 3},
		"always 500":         {500, `{"error":"boom"}`, stops, "boom", 3},
		"always 429":         {429, `{"error":{"message":"Slow down."}}`, stops, "--llm-rpm", 5},
		"Azure filter":       {400, `{"error":{"code":"content_filter","message":"Filtered."}}`, Filtered, "Filtered.", 1},
		"filtered answer":    {200, `{"choices":[{"finish_reason":"content_filter","message":{"content":null}}]}`, Filtered, "withheld", 1},
		"refusal":            {200, `{"choices":[{"message":{"refusal":"I cannot."}}]}`, Filtered, "I cannot.", 1},
		"proxy's size limit": {413, `<html>`, TooLong, "413", 1},
		"other 400":          {400, `{"error":{"message":"Odd: ` + testKey + `"}}`, Refused, "Odd: [key]", 1},
	} {
		t.Run(name, func(t *testing.T) {
			server := llmtest.New(t, func(llmtest.Call) llmtest.Response { return llmtest.Response{Status: test.status, Body: test.body} })
			_, err := newClient(t, Config{BaseURL: server.URL, Retries: 2}).Chat(t.Context(), question("c", "hello"))
			reason := stops
			if failure, ok := errors.AsType[*Failure](err); ok {
				reason = failure.Reason
			}
			if err == nil || reason != test.reason || !strings.Contains(err.Error(), test.says) || strings.Contains(err.Error(), testKey[:8]) {
				t.Errorf("reason %q: %v", reason, err)
			}
			wantCalls(t, server, test.calls)
		})
	}
}

func TestOverflowNamesTheShareThatFits(t *testing.T) {
	for message, want := range map[string]float64{
		"This model's maximum context length is 8192 tokens. However, you requested 16384 tokens (16000 in the messages, 384 in the completion).": 0.5,
		"request (40960 tokens) exceeds the available context size (4096 tokens), try increasing it":                                              0.1,
		"Request too large for gpt-4o-2024-08-06 on tokens per min (TPM): Limit 30000, Requested 40000.":                                          0.75,
		"prompt is too long: 250000 tokens > 200000 maximum":                                                                                      0.8,
		"the request exceeds the available context size":                                                                                          0,
	} {
		refusal := newServerError(http.StatusBadRequest, nil, []byte(message))
		if got := refusal.share(); !refusal.overflow() || math.Abs(got-want) > 1e-9 {
			t.Errorf("%s: overflow %v, share %v", message, refusal.overflow(), got)
		}
	}
}

func TestRetryAfterForms(t *testing.T) {
	for _, header := range []http.Header{
		{"Retry-After": {"90"}},
		{"Retry-After": {"1"}, "Retry-After-Ms": {"90000"}},
		{"Retry-After": {time.Now().Add(90 * time.Second).UTC().Format(http.TimeFormat)}},
	} {
		if wait, ok := newServerError(429, header, nil).retryAfter(); !ok || wait < time.Minute || wait > 90*time.Second {
			t.Errorf("%v: %v, %v", header, wait, ok)
		}
	}
	if wait, ok := newServerError(429, nil, nil).retryAfter(); ok {
		t.Errorf("no header: %v", wait)
	}
}

func TestRetryAfterIsObeyed(t *testing.T) {
	server := llmtest.New(t, func(call llmtest.Call) llmtest.Response {
		if call.Number > 1 {
			return echo(call)
		}
		return llmtest.Response{Status: 429, Body: "{}", Header: http.Header{"Retry-After-Ms": {"60"}}}
	})
	start := time.Now()
	mustChat(t, newClient(t, Config{BaseURL: server.URL, Retries: 1}), question("c", "hello"))
	if waited := time.Since(start); waited < 60*time.Millisecond {
		t.Errorf("tried again after %v", waited)
	}
}

func TestServerErrorsAreTheRequestsOwnUntilTheyAreEveryones(t *testing.T) {
	server := llmtest.New(t, func(call llmtest.Call) llmtest.Response {
		if call.Number == 1 {
			return echo(call)
		}
		return llmtest.Error(500, "", "boom")
	})
	client := newClient(t, Config{BaseURL: server.URL})
	mustChat(t, client, question("c", "hello"))
	for i, own := range []bool{true, true, false, false} {
		if _, err := client.Chat(t.Context(), question("c", "again")); err == nil || errors.As(err, new(*Failure)) != own {
			t.Errorf("failure %d: %v", i+1, err)
		}
	}
	wantCalls(t, server, 4)
}

func TestKeyIsHidden(t *testing.T) {
	short := &Client{config: Config{Key: "key"}}
	if got, want := short.scrub("monkey sent: key."), "monkey sent: [key]."; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	server := llmtest.New(t, func(call llmtest.Call) llmtest.Response { return llmtest.Text(call.Header.Get("Authorization")) })
	if reply := mustChat(t, newClient(t, Config{BaseURL: server.URL}), question("c", "hello")); reply.Text() != "Bearer [key]" {
		t.Errorf("the reply is %q", reply.Text())
	}
}
