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
}

// Stored lists the cached replies to a conversation's tagged requests.
func (c *Client) Stored(conversation string) ([]Stored, error) {
	tagged, err := c.cache.List(conversation)
	stored := make([]Stored, len(tagged))
	for i, t := range tagged {
		stored[i] = Stored{t.Tag, restored(t.Reply)}
	}
	return stored, err
}

// kept is the reply as the cache holds it, without the model's reasoning.
func (r Reply) kept() replies.Reply {
	calls, _ := json.Marshal(r.Message.ToolCalls)
	return replies.Reply{Content: r.Text(), ToolCalls: calls, CutOff: r.CutOff, PromptTokens: r.PromptTokens, CompletionTokens: r.CompletionTokens}
}

func restored(kept replies.Reply) Reply {
	message := openai.ChatCompletionMessage{Role: openai.ChatMessageRoleAssistant, Content: kept.Content}
	// The checksum vouches for the calls, and most replies have none.
	_ = json.Unmarshal(kept.ToolCalls, &message.ToolCalls)
	return Reply{message, kept.CutOff, kept.PromptTokens, kept.CompletionTokens}
}
