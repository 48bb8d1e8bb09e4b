package llm

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/sashabaranov/go-openai"
)

// Providers attach their own members to a message that calls tools, such as Gemini's thought_signature
// and OpenRouter's reasoning_details, and refuse the next request without them. go-openai's types have
// no room for unknown members, so the transport puts them back into the request that go-openai made.

// wholeMessage is the message at a position of a request, as the server wrote it.
type wholeMessage struct {
	position int
	written  jsontext.Value
}

// AddReply appends a reply that calls tools to the messages, and returns its calls. The caller
// then appends a result for each.
func (r *Request) AddReply(reply Reply) []openai.ToolCall {
	message, position := reply.Message, len(r.Messages)
	// Text is what the cache keeps, so the next request has the same id after a cached reply as after a live one.
	message.Role, message.Content, message.ToolCalls = openai.ChatMessageRoleAssistant, reply.Text(), slices.Clone(message.ToolCalls)
	for i := range message.ToolCalls {
		// Some local servers leave these out of a reply, yet want them in a request.
		call := &message.ToolCalls[i]
		call.ID, call.Type = cmp.Or(call.ID, fmt.Sprint("call_", position+i)), openai.ToolTypeFunction
	}
	r.Messages = append(r.Messages, message)
	if len(reply.whole) > 0 {
		r.whole = append(r.whole, wholeMessage{position, reply.whole})
	}
	return message.ToolCalls
}

// toolMessage names the members that AddReply fills in, and carries all others as they are.
type toolMessage struct {
	Role  string `json:"role"`
	Calls []struct {
		ID     string         `json:"id"`
		Type   string         `json:"type"`
		Others jsontext.Value `json:",embed"`
	} `json:"tool_calls"`
	Others jsontext.Value `json:",embed"`
}

// withWholeMessages rewrites the body of a chat request.
func withWholeMessages(body []byte, messages []wholeMessage) ([]byte, error) {
	var request struct {
		Messages []jsontext.Value `json:"messages"`
		Others   jsontext.Value   `json:",embed"`
	}
	err := json.Unmarshal(body, &request)
	for _, m := range messages {
		if err == nil {
			request.Messages[m.position], err = m.restore(request.Messages[m.position])
		}
	}
	if err != nil {
		return nil, fmt.Errorf("sending the model's message back: %w", err)
	}
	return json.Marshal(request, lenient())
}

func (m wholeMessage) restore(encoded jsontext.Value) (jsontext.Value, error) {
	var ours, theirs toolMessage
	if err := cmp.Or(json.Unmarshal(encoded, &ours), json.Unmarshal(m.written, &theirs, lenient())); err != nil {
		return nil, err
	}
	ours.Others = theirs.Others
	for i := range min(len(ours.Calls), len(theirs.Calls)) {
		ours.Calls[i].Others = theirs.Calls[i].Others
	}
	return json.Marshal(ours, lenient())
}
