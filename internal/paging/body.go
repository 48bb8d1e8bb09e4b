package paging

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"dogear/internal/paging/prompt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Format is the shape of one provider's request body.
type Format string

// The formats of a window.
const (
	OpenAI    Format = "openai"
	Responses Format = "responses"
	Anthropic Format = "anthropic"
	Gemini    Format = "gemini"
	PlainText Format = "text"
)

var bodies = map[Format]func(w Window, model string) string{
	OpenAI:    openAIBody,
	Responses: responsesBody,
	Anthropic: anthropicBody,
	Gemini:    geminiBody,
	PlainText: func(w Window, _ string) string { return w.Text() },
}

// Formats lists the names that ParseFormat takes.
func Formats() []string {
	var names []string
	for _, format := range slices.Sorted(maps.Keys(bodies)) {
		names = append(names, string(format))
	}
	return names
}

// ParseFormat checks the name of a format.
func ParseFormat(name string) (Format, error) {
	if bodies[Format(name)] == nil {
		return "", fmt.Errorf("there is no format %q; choose from %s", name, strings.Join(Formats(), ", "))
	}
	return Format(name), nil
}

// Body renders the window and the recall tool as a request to which the caller appends its live
// messages. An empty model is left out, and Gemini takes the model in its URL.
func (w Window) Body(format Format, model string) string { return bodies[format](w, model) }

func openAIBody(w Window, model string) string {
	type message struct {
		Role    string `json:"role"`
		Content string `json:"content"`
	}
	type tool struct {
		Type     string      `json:"type"`
		Function prompt.Tool `json:"function"`
	}
	return jsonLine(struct {
		Model    string    `json:"model,omitempty"`
		Tools    []tool    `json:"tools"`
		Messages []message `json:"messages"`
	}{model, []tool{{"function", prompt.RecallTool()}}, []message{{"system", w.Text()}}})
}

func responsesBody(w Window, model string) string {
	type tool struct {
		Type string `json:"type"`
		prompt.Tool
		// Strict is true if left out, and would then make both of recall's arguments required.
		Strict bool `json:"strict"`
	}
	return jsonLine(struct {
		Model        string     `json:"model,omitempty"`
		Tools        []tool     `json:"tools"`
		Instructions string     `json:"instructions"`
		Input        []struct{} `json:"input"`
	}{model, []tool{{Type: "function", Tool: prompt.RecallTool()}}, w.Text(), nil})
}

// anthropicReplyTokens fills max_tokens, which Anthropic requires.
const anthropicReplyTokens = 4096

func anthropicBody(w Window, model string) string {
	type cacheControl struct {
		Type string `json:"type"`
	}
	type block struct {
		Type         string       `json:"type"`
		Text         string       `json:"text"`
		CacheControl cacheControl `json:"cache_control"`
	}
	type tool struct {
		Name        string        `json:"name"`
		Description string        `json:"description"`
		InputSchema prompt.Schema `json:"input_schema"`
	}
	system := []block{{"text", w.Head, cacheControl{"ephemeral"}}}
	if w.Recent != "" {
		system = append(system, block{"text", w.Recent, cacheControl{"ephemeral"}})
	}
	recall := prompt.RecallTool()
	return jsonLine(struct {
		Model     string     `json:"model,omitempty"`
		MaxTokens int        `json:"max_tokens"`
		Tools     []tool     `json:"tools"`
		System    []block    `json:"system"`
		Messages  []struct{} `json:"messages"`
	}{model, anthropicReplyTokens, []tool{{recall.Name, recall.Description, recall.Parameters}}, system, nil})
}

func geminiBody(w Window, _ string) string {
	type part struct {
		Text string `json:"text"`
	}
	type content struct {
		Parts []part `json:"parts"`
	}
	type function struct {
		Name        string `json:"name"`
		Description string `json:"description"`
		// Gemini's older field, parameters, wants one type for page_ids' items.
		Parameters prompt.Schema `json:"parametersJsonSchema"`
	}
	type tool struct {
		FunctionDeclarations []function `json:"functionDeclarations"`
	}
	return jsonLine(struct {
		Tools             []tool    `json:"tools"`
		SystemInstruction content   `json:"systemInstruction"`
		Contents          []content `json:"contents"`
	}{[]tool{{[]function{function(prompt.RecallTool())}}}, content{[]part{{w.Text()}}}, nil})
}

func jsonLine[T any](body T) string {
	line, err := json.Marshal(body, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		panic(err) // Bodies hold only strings, numbers, and lists and structs of those.
	}
	return string(line) + "\n"
}
