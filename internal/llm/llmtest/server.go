// Package llmtest is an OpenAI-compatible server on the loopback interface, for tests.
package llmtest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/sashabaranov/go-openai"
)

// Call is a chat request that the server got, directly or in a batch.
type Call struct {
	openai.ChatCompletionRequest
	// Number counts the server's calls from 1.
	Number int
	// Target is the path and query. It and Header are empty in a batch.
	Target string
	Header http.Header
	// Body is the request as it came, and is empty in a batch.
	Body string
}

// Prompt joins the text of all messages.
func (c Call) Prompt() string {
	var prompt strings.Builder
	for _, message := range c.Messages {
		prompt.WriteString(message.Content + "\n")
	}
	return prompt.String()
}

// Limit is the request's max_tokens.
func (c Call) Limit() int { return c.MaxTokens } //nolint:staticcheck // deprecated, yet sent

// Pages lists the page keys, such as "p3", that a labelling request asks for.
func (c Call) Pages() []string {
	last := c.Messages[len(c.Messages)-1].Content
	return regexp.MustCompile(`p\d+`).FindAllString(last[strings.LastIndex(last, "\n")+1:], -1)
}

// Response is what the server does with a call. Its zero value is an empty reply.
type Response struct {
	Content   string
	ToolCalls []openai.ToolCall
	// Finish is "stop" unless set.
	Finish openai.FinishReason
	// Usage is left for the client to count unless set.
	Usage openai.Usage

	// Body, if set, is sent as it is, with Status.
	Status int
	Body   string
	Header http.Header

	Delay time.Duration
	// Drop closes the connection with no answer.
	Drop bool
}

// Text is a reply in words.
func Text(content string) Response { return Response{Content: content} }

// ToolCall is a reply that calls one tool.
func ToolCall(name, arguments string) Response {
	call := openai.ToolCall{ID: "call_1", Type: openai.ToolTypeFunction, Function: openai.FunctionCall{Name: name, Arguments: arguments}}
	return Response{ToolCalls: []openai.ToolCall{call}, Finish: openai.FinishReasonToolCalls}
}

// Message is a reply whose message is this JSON.
func Message(message string) Response {
	return Response{Body: `{"choices":[{"finish_reason":"stop","message":` + message + `}]}`}
}

// Error is an error in OpenAI's shape. It lets the client try again at once.
func Error(status int, code, message string) Response {
	body := marshal(map[string]map[string]string{"error": {"code": code, "message": message}})
	return Response{Status: status, Body: string(body), Header: http.Header{"Retry-After": {"0"}}}
}

// Label answers a labelling request with the keyword "model pN" for each page.
func Label(call Call) Response { return Keywords(call.Pages()...) }

// Keywords is the answer that Label gives for these pages.
func Keywords(pages ...string) Response {
	entries := make([]string, len(pages))
	for i, page := range pages {
		entries[i] = fmt.Sprintf(`%q: ["model %s"]`, page, page)
	}
	return Text("{" + strings.Join(entries, ", ") + "}")
}

func (r Response) body() []byte {
	if r.Body != "" {
		return []byte(r.Body)
	}
	message := openai.ChatCompletionMessage{Role: openai.ChatMessageRoleAssistant, Content: r.Content, ToolCalls: r.ToolCalls}
	choice := openai.ChatCompletionChoice{Message: message, FinishReason: cmp.Or(r.Finish, openai.FinishReasonStop)}
	return marshal(openai.ChatCompletionResponse{Object: "chat.completion", Choices: []openai.ChatCompletionChoice{choice}, Usage: r.Usage})
}

func marshal[T any](value T) []byte {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return data
}

// Server answers chat requests, and has the Files and Batch APIs.
type Server struct {
	// URL is the base URL to give a client.
	URL string

	mu     sync.Mutex
	answer func(Call) Response
	calls  []Call
	files  map[string][]byte
	// made counts the files, deleted ones too.
	made    int
	queue   Queue
	batches []*openai.Batch
	onBatch func(BatchEvent) bool
}

// New starts a server that lasts as long as the test. answer may be called concurrently.
func New(t testing.TB, answer func(Call) Response) *Server {
	s := &Server{answer: answer, files: map[string][]byte{}}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/chat/completions", s.chat)
	mux.HandleFunc("POST /openai/deployments/{name}/chat/completions", s.chat)
	s.routeBatches(mux)
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	s.URL = server.URL + "/v1"
	return s
}

// Calls lists the calls so far, in order of arrival.
func (s *Server) Calls() []Call {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.calls)
}

// Reset forgets the calls so far, and answers later ones with answer.
func (s *Server) Reset(answer func(Call) Response) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.answer, s.calls = answer, nil
}

func (s *Server) respond(call Call) Response {
	s.mu.Lock()
	call.Number = len(s.calls) + 1
	s.calls = append(s.calls, call)
	answer := s.answer
	s.mu.Unlock()
	return answer(call)
}

func (s *Server) chat(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	call := Call{Target: r.URL.RequestURI(), Header: r.Header, Body: string(body)}
	if err := json.Unmarshal(body, &call.ChatCompletionRequest); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	response := s.respond(call)
	select {
	case <-time.After(response.Delay):
	case <-r.Context().Done():
	}
	if response.Drop {
		panic(http.ErrAbortHandler)
	}
	maps.Copy(w.Header(), response.Header)
	w.WriteHeader(cmp.Or(response.Status, http.StatusOK))
	_, _ = w.Write(response.body())
}
