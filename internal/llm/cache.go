package llm

import (
	"encoding/json"

	"github.com/sashabaranov/go-openai"

	"dogear/internal/llm/replies"
)

// Stored is a cached reply with the tag of its request.
type Stored struct {
	Tag string
	Reply
	name string
}

// Stored lists the cached replies to a conversation's tagged requests.
func (c *Client) Stored(conversation string) ([]Stored, error) {
	tagged, err := c.cache.List(conversation)
	stored := make([]Stored, len(tagged))
	for i, t := range tagged {
		stored[i] = Stored{t.Tag, restored(t.Reply), t.Name}
	}
	return stored, err
}

// Discard takes a reply that is of no use out of the cache, so that no later run finds it.
func (c *Client) Discard(s Stored) error { return c.cache.Remove(s.name) }

// kept is the reply as the cache holds it. The model's reasoning is left out, unless it came with tool calls.
func (r Reply) kept() replies.Reply {
	return replies.Reply{Content: r.Text(), Message: r.whole, CutOff: r.CutOff, PromptTokens: r.PromptTokens, CompletionTokens: r.CompletionTokens}
}

func restored(kept replies.Reply) Reply {
	var message openai.ChatCompletionMessage
	// The checksum vouches for both, and most replies have neither.
	_ = json.Unmarshal(kept.ToolCalls, &message.ToolCalls)
	_ = json.Unmarshal(kept.Message, &message)
	message.Role, message.Content, message.MultiContent = openai.ChatMessageRoleAssistant, kept.Content, nil
	return Reply{message, kept.CutOff, kept.PromptTokens, kept.CompletionTokens, kept.Message}
}
