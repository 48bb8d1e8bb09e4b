package llm

import (
	"cmp"
	"errors"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/sashabaranov/go-openai"
)

// Reply is a model's answer.
type Reply struct {
	Message openai.ChatCompletionMessage
	// CutOff means that the answer ran into the token limit.
	CutOff bool
	// PromptTokens and CompletionTokens are as the server counted them, or zero.
	PromptTokens, CompletionTokens int

	// whole is a message that calls tools, as the server wrote it.
	whole jsontext.Value
}

// Text is the answer without the reasoning that some models put before it in think tags.
func (r Reply) Text() string {
	answer := r.Message.Content
	for _, tag := range []string{"think>", "thinking>", "reasoning>"} {
		// The opening tag may have been part of the chat template.
		if _, after, closed := strings.Cut(answer, "</"+tag); closed {
			answer = after
		} else if strings.HasPrefix(strings.TrimSpace(answer), "<"+tag) {
			return ""
		}
	}
	return strings.TrimSpace(answer)
}

// replyOf reads a response with at least one choice, and the body that it was decoded from.
// The token counts are set even with an error.
func (c *Client) replyOf(response openai.ChatCompletionResponse, body []byte, wantsJSON bool) (Reply, error) {
	choice := response.Choices[0]
	whole, _ := firstMessage(body)
	reply := Reply{
		Message:          choice.Message,
		CutOff:           choice.FinishReason == openai.FinishReasonLength,
		PromptTokens:     response.Usage.PromptTokens,
		CompletionTokens: response.Usage.CompletionTokens,
	}
	for _, part := range choice.Message.MultiContent {
		reply.Message.Content += part.Text
	}
	reply.Message.MultiContent = nil
	switch {
	case len(reply.Message.ToolCalls) > 0:
		reply.whole = whole
	case wantsJSON && !reply.CutOff && strings.TrimSpace(reply.Message.Content) == "":
		reply.Message.Content = closingObject(reasoningOf(whole))
	}
	c.scrubReply(&reply)
	if choice.FinishReason == openai.FinishReasonContentFilter || choice.Message.Refusal != "" {
		return reply, &Failure{Reason: Filtered, Detail: c.describe(errors.New(cmp.Or(choice.Message.Refusal, "the answer was withheld")))}
	}
	return reply, nil
}

// firstMessage finds the message in the body of a chat completion, and reports whether the body is one.
func firstMessage(body []byte) (jsontext.Value, bool) {
	var completion struct {
		Choices []struct {
			Message jsontext.Value `json:"message"`
		} `json:"choices"`
	}
	if json.Unmarshal(body, &completion, lenient()) != nil || len(completion.Choices) == 0 {
		return nil, false
	}
	return completion.Choices[0].Message, true
}

// reasoningOf reads a message's reasoning, which LM Studio and llama.cpp name otherwise than vLLM and Ollama.
func reasoningOf(message jsontext.Value) string {
	var names struct {
		Content   string `json:"reasoning_content"`
		Reasoning string `json:"reasoning"`
	}
	// Reasoning that is no string holds no answer.
	_ = json.Unmarshal(message, &names, lenient())
	return cmp.Or(names.Content, names.Reasoning)
}

// closingObject gives the JSON object that reasoning ends with, fenced or not. Under a schema, some
// servers file the whole answer as reasoning. An object that the model reasons on from is a draft.
func closingObject(reasoning string) string {
	ending := []byte(strings.TrimRight(reasoning, "` \t\r\n"))
	for i, b := range ending {
		if b == '{' && jsontext.Value(ending[i:]).IsValid(lenient()) {
			return string(ending[i:])
		}
	}
	return ""
}

// scrubReply leaves a reply alone under a short key. That is a local server's placeholder,
// such as "ollama", and may well be a word of the chat.
func (c *Client) scrubReply(r *Reply) {
	const shortestSecret = 12
	if len(c.config.Key) < shortestSecret {
		return
	}
	m := &r.Message
	m.Content, m.ReasoningContent = c.scrub(m.Content), c.scrub(m.ReasoningContent)
	for i := range m.ToolCalls {
		m.ToolCalls[i].Function.Arguments = c.scrub(m.ToolCalls[i].Function.Arguments)
	}
	// Formatting undoes needless escapes, behind which the key could hide.
	if r.whole.Format(lenient()) == nil {
		r.whole = jsontext.Value(c.scrub(string(r.whole)))
	}
}
