package llm

import (
	"encoding/json"
	"fmt"

	"github.com/sashabaranov/go-openai"

	"dogear/internal/llm/replies"
	"dogear/internal/text"
)

// Request is one call to a model.
type Request struct {
	// Conversation is the id under which the reply is cached, and forgotten.
	Conversation string `json:"-"`
	// Model, if set, replaces the client's.
	Model    string
	Messages []openai.ChatCompletionMessage
	Tools    []openai.Tool
	// ToolChoice is "none", "required" or empty.
	ToolChoice string
	// Schema, if set, asks for JSON, in the strictest way that the server takes.
	Schema *Schema
	// Effort is the reasoning effort. The client sets it.
	Effort string `json:",omitempty"`
	// MaxTokens bounds the reply. Zero leaves that to the server.
	MaxTokens int `json:"-"`
	// ExpectedTokens is the likely size of the reply, for estimates.
	ExpectedTokens int `json:"-"`

	// Tag, of letters, digits and underscores, says what the request is about. The caller finds
	// earlier replies by their tags, through Stored, so a tagged request is always sent.
	Tag string `json:"-"`
	// Useful, if set, keeps a live reply out of the cache by returning false. A batch's reply
	// is cached before its caller sees it, and Discard takes it out again.
	Useful func(Reply) bool `json:"-"`

	whole []wholeMessage
}

// Schema is the shape of a JSON reply.
type Schema struct {
	Name string
	// Bounded limits the lengths of lists and strings. Plain is for servers that refuse such limits.
	Bounded, Plain json.RawMessage
}

// PromptTokens counts the prompt in o200k_base, with a few tokens a message for its frame.
func (r Request) PromptTokens() int {
	const frame = 4
	tokens := frame
	for _, message := range r.Messages {
		tokens += frame + text.CountTokens(message.Content)
	}
	return tokens
}

// structureTokens estimates what servers may bill beside the messages' text: the schema, the tools and calls of them.
func (r Request) structureTokens() (tokens int) {
	if r.Schema != nil {
		tokens += text.CountTokens(string(r.Schema.Bounded))
	}
	for _, tool := range r.Tools {
		// newCall has refused a request that cannot be encoded.
		definition, _ := json.Marshal(tool)
		tokens += text.CountTokens(string(definition))
	}
	for _, message := range r.Messages {
		for _, call := range message.ToolCalls {
			tokens += text.CountTokens(call.Function.Arguments)
		}
		tokens += text.CountTokens(message.ReasoningContent)
	}
	return tokens
}

// call is a request on its way.
type call struct {
	Request
	// id names the request in a batch and its reply in the cache. It is the same in every dialect.
	id           string
	promptTokens int
}

func newCall(r Request) (call, error) {
	content, err := json.Marshal(r)
	if err != nil {
		return call{}, fmt.Errorf("encoding a request: %w", err)
	}
	return call{Request: r, id: replies.ID(r.Conversation, r.Tag, content)}, nil
}
