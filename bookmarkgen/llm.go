package bookmarkgen

import "dogear/internal/llm"

// DefaultContext is the most tokens in one request and its answer, unless the user says otherwise.
const DefaultContext = 64_000

// LLMOptions are the options of the strategies that ask a model.
type LLMOptions struct {
	Client *llm.Client
	// Context is the most tokens in one request and its answer. Zero means DefaultContext.
	Context int
	// Instructions are the user's own, added to the prompt.
	Instructions string
}
