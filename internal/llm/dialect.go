package llm

import (
	"errors"
	"fmt"
	"net/http"
	"sync"

	"github.com/sashabaranov/go-openai"
)

// temperature is as near to greedy as go-openai can ask: it drops a zero from the request.
const temperature = 0.1

// reasoningTokens is added to max_completion_tokens. The models that insist on that field
// count their hidden reasoning against it.
const reasoningTokens = 8192

// format is a way to ask for JSON, strictest first.
type format uint8

const (
	boundedSchema format = iota
	plainSchema
	jsonObject
	noFormat
)

// limitField is a way to bound a reply. max_tokens comes first because servers that dislike
// it say so, while Ollama ignores max_completion_tokens in silence.
type limitField uint8

const (
	maxTokens limitField = iota
	maxCompletionTokens
	noLimit
)

// dialect is the options that a server takes for one model. The zero value tries them all.
type dialect struct {
	format        format
	limit         limitField
	noTemperature bool
}

// body is r as this dialect puts it.
func (d dialect) body(r Request) openai.ChatCompletionRequest {
	body := openai.ChatCompletionRequest{Model: r.Model, Messages: r.Messages, Tools: r.Tools, ReasoningEffort: r.Effort, ResponseFormat: d.responseFormat(r.Schema)}
	if r.ToolChoice != "" {
		body.ToolChoice = r.ToolChoice
	}
	if !d.noTemperature {
		body.Temperature = temperature
	}
	if d.limit == maxTokens {
		body.MaxTokens = r.MaxTokens //nolint:staticcheck // deprecated by OpenAI, but the only limit that Ollama heeds
	} else if d.limit == maxCompletionTokens && r.MaxTokens > 0 {
		body.MaxCompletionTokens = r.MaxTokens + reasoningTokens
	}
	return body
}

func (d dialect) responseFormat(schema *Schema) *openai.ChatCompletionResponseFormat {
	if schema == nil || d.format == noFormat {
		return nil
	}
	if d.format == jsonObject {
		return &openai.ChatCompletionResponseFormat{Type: openai.ChatCompletionResponseFormatTypeJSONObject}
	}
	shape := schema.Bounded
	if d.format == plainSchema {
		shape = schema.Plain
	}
	return &openai.ChatCompletionResponseFormat{
		Type:       openai.ChatCompletionResponseFormatTypeJSONSchema,
		JSONSchema: &openai.ChatCompletionResponseFormatJSONSchema{Name: schema.Name, Schema: shape, Strict: true},
	}
}

// without gives the dialect less the option that a refusal names, or the same one if it names none.
func (d dialect) without(refusal *serverError) dialect {
	if refusal.status == http.StatusTooManyRequests {
		return d
	}
	switch {
	case d.format == boundedSchema && refusal.mentions("maxitems", "minitems", "maxlength"):
		d.format = plainSchema
	case d.format < noFormat && refusal.mentions("response_format", "response format", "json_schema", "json_object", "json mode", "structured output", "grammar"):
		d.format = max(d.format+1, jsonObject)
	case d.limit == maxTokens && refusal.mentions("max_tokens"), d.limit == maxCompletionTokens && refusal.mentions("max_completion_tokens"):
		d.limit++
	case refusal.mentions("temperature"):
		d.noTemperature = true
	}
	return d
}

// dialects remembers, for one run, what the server has refused for each model.
type dialects struct {
	mu      sync.Mutex
	byModel map[string]dialect
}

func (s *dialects) of(model string) dialect {
	s.mu.Lock()
	defer s.mu.Unlock()
	if d, ok := s.byModel[model]; ok {
		return d
	}
	return knownByName(model)
}

// learn takes in the refusal of a request sent in the dialect used, and reports whether the
// request would now be put differently.
func (s *dialects) learn(r Request, used dialect, refusal *serverError) bool {
	next := used.without(refusal)
	if next == used || next.format != used.format && r.Schema == nil {
		return false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.byModel == nil {
		s.byModel = map[string]dialect{}
	}
	known := s.byModel[r.Model]
	s.byModel[r.Model] = dialect{max(known.format, next.format), max(known.limit, next.limit), known.noTemperature || next.noTemperature}
	return true
}

// knownByName starts the reasoning models that go-openai knows in the dialect that it demands for them.
func knownByName(model string) dialect {
	err := openai.NewReasoningValidator().Validate(dialect{}.body(Request{Model: model, MaxTokens: 1}))
	if errors.Is(err, openai.ErrReasoningModelMaxTokensDeprecated) {
		return dialect{limit: maxCompletionTokens, noTemperature: true}
	}
	return dialect{}
}

// checkEffort refuses what go-openai knows that a model would, before it is sent or written to a batch.
func checkEffort(r Request) error {
	switch err := openai.NewReasoningValidator().Validate(knownByName(r.Model).body(r)); {
	case errors.Is(err, openai.ErrReasoningEffortUnsupported):
		return fmt.Errorf("%s does not take --reasoning-effort %s; give another, such as low", r.Model, r.Effort)
	case errors.Is(err, openai.ErrReasoningToolsRequireResponses):
		if r.Effort = openai.ReasoningEffortNone; checkEffort(r) == nil {
			return fmt.Errorf("%s calls tools in the chat API only without reasoning; give --reasoning-effort none", r.Model)
		}
		return fmt.Errorf("%s calls tools only in the Responses API; choose another --model, or send the body of dogear context --for responses yourself", r.Model)
	}
	return nil
}

// namesOption reports whether a refusal is about an option that some dialect leaves out.
func (e *serverError) namesOption() bool {
	start := dialect{}
	return start.without(e) != start || e.mentions("max_completion_tokens")
}

// learnFromBatch takes in a refusal without knowing how its request was put, which an earlier run
// may have done. It moves only past what the refusal names, however often it is told.
func (s *dialects) learnFromBatch(model string, refusal *serverError) {
	used := knownByName(model)
	if refusal.mentions("json_object") && !refusal.mentions("json_schema") {
		used.format = jsonObject
	}
	if refusal.mentions("max_completion_tokens") && !refusal.mentions("max_tokens") {
		used.limit = maxCompletionTokens
	}
	s.learn(Request{Model: model, Schema: &Schema{}}, used, refusal)
}
