package paging

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/sashabaranov/go-openai"

	"dogear/internal/llm"
	"dogear/internal/paging/prompt"
	"dogear/internal/text"
)

// DefaultRounds is enough to open a range twice, recall a page and follow it to a later one.
const DefaultRounds = 5

// Tool is a function that a model may call, with the code that answers it.
type Tool struct {
	prompt.Tool
	Answer func(arguments []byte) Reply
}

// Tool is the recall tool over this memory.
func (m *Memory) Tool() Tool { return Tool{prompt.RecallTool(), m.Answer} }

// Question is one question to a model.
type Question struct {
	// Conversation scopes the client's cache, and Model overrides the client's model.
	Conversation, Model string
	System, Text        string
	Tools               []Tool
	// Rounds is how often the model may call tools before it must answer.
	Rounds int
}

// Answer is a model's answer and what it took.
type Answer struct {
	Text  string     `json:"answer"`
	Calls []ToolCall `json:"calls"`
	// Requests counts the requests sent. The tokens are their sums, as the server reported
	// them, or counted here if it did not.
	Requests         int `json:"requests"`
	PromptTokens     int `json:"prompt_tokens"`
	CompletionTokens int `json:"completion_tokens"`
}

// ToolCall is one call by the model, and the pages that it got.
type ToolCall struct {
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
	Reply     Reply  `json:"reply"`
}

// Pages lists, once each and in order, the pages that the model asked for and those that were suggested besides.
func (a Answer) Pages() (recalled, suggested []int) {
	for _, call := range a.Calls {
		recalled = appendNew(recalled, call.Reply.Pages, nil)
	}
	for _, call := range a.Calls {
		suggested = appendNew(suggested, call.Reply.Suggested, recalled)
	}
	return recalled, suggested
}

func appendNew(dst, pages, except []int) []int {
	for _, page := range pages {
		if !slices.Contains(dst, page) && !slices.Contains(except, page) {
			dst = append(dst, page)
		}
	}
	return dst
}

// ErrNoAnswer is the error of a model that goes on calling tools after its last round.
var ErrNoAnswer = errors.New("the model called tools instead of answering")

// Ask puts a question to a model and answers its tool calls, several at a time if it makes them
// so. After the last round it forbids them. With an error, the Answer holds what happened so far.
func Ask(ctx context.Context, client *llm.Client, q Question) (Answer, error) {
	var answer Answer
	request := q.Request()
	for round := 0; round <= q.Rounds; round++ {
		if round == q.Rounds && len(q.Tools) > 0 {
			request.ToolChoice = "none"
		}
		reply, err := client.Chat(ctx, request)
		if err != nil {
			return answer, err
		}
		answer.Requests++
		answer.PromptTokens += cmp.Or(reply.PromptTokens, request.PromptTokens())
		answer.CompletionTokens += cmp.Or(reply.CompletionTokens, text.CountTokens(reply.Message.Content))
		if len(reply.Message.ToolCalls) == 0 {
			answer.Text = reply.Text()
			return answer, nil
		}
		if round < q.Rounds {
			for _, call := range request.AddReply(reply) {
				request.Messages = append(request.Messages, answer.respond(q.Tools, call))
			}
		}
	}
	return answer, fmt.Errorf("%w (rounds allowed: %d)", ErrNoAnswer, q.Rounds)
}

// Request is the first request that Ask sends.
func (q Question) Request() llm.Request {
	request := llm.Request{Conversation: q.Conversation, Model: q.Model, Messages: []openai.ChatCompletionMessage{
		{Role: openai.ChatMessageRoleSystem, Content: q.System},
		{Role: openai.ChatMessageRoleUser, Content: q.Text},
	}}
	for _, tool := range q.Tools {
		request.Tools = append(request.Tools, openai.Tool{
			Type:     openai.ToolTypeFunction,
			Function: &openai.FunctionDefinition{Name: tool.Name, Description: tool.Description, Parameters: tool.Parameters},
		})
	}
	return request
}

// respond runs a call, and returns its result as a message.
func (a *Answer) respond(tools []Tool, call openai.ToolCall) openai.ChatCompletionMessage {
	reply := run(tools, call.Function)
	a.Calls = append(a.Calls, ToolCall{call.Function.Name, call.Function.Arguments, reply})
	return openai.ChatCompletionMessage{Role: openai.ChatMessageRoleTool, ToolCallID: call.ID, Content: reply.Text}
}

func run(tools []Tool, call openai.FunctionCall) Reply {
	var names []string
	for _, tool := range tools {
		if tool.Name == call.Name {
			return tool.Answer([]byte(call.Arguments))
		}
		names = append(names, tool.Name)
	}
	return refusal("There is no tool %.40q. The tools are %q.", call.Name, names)
}
