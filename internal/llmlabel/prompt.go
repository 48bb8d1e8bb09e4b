package llmlabel

import (
	"embed"
	"fmt"
	"strings"
	"text/template"

	"github.com/sashabaranov/go-openai"

	"dogear/internal/llm"
)

//go:embed prompts/*.txt
var prompts embed.FS

// promptFields are what a prompt's template may use.
type promptFields struct {
	// Keywords is how many to give a page. Words and Characters are about what its bookmark holds.
	Keywords, Words, Characters int
	Instructions                string
}

func renderPrompt(name string, fields promptFields) (string, error) {
	parsed, err := template.ParseFS(prompts, "prompts/"+name+".txt", "prompts/shared.txt")
	if err != nil {
		return "", err
	}
	var prompt strings.Builder
	err = parsed.Execute(&prompt, fields)
	return strings.TrimSpace(prompt.String()), err
}

// The headings of a request's user message.
const (
	takenHeading  = "Keywords that other pages have taken, and that you must not give:\n"
	othersHeading = "The other pages:\n"
	askHeading    = "Give keywords for: "
)

// window is the pages of one request.
type window struct {
	// pages are positions in the job, in order, keys their ids, and sheets what is shown of each.
	pages  []int
	keys   []string
	sheets []string
	// context tells of the other pages.
	context string
}

func pageKey(number int) string { return fmt.Sprintf("p%d", number) }

// messages puts the ask last, where a model that has read a long chat still heeds it.
func (w window) messages(system string) []openai.ChatCompletionMessage {
	var user strings.Builder
	if w.context != "" {
		user.WriteString(w.context + "\n")
	}
	for i, key := range w.keys {
		user.WriteString("## " + key + "\n" + w.sheets[i] + "\n")
	}
	user.WriteString(askHeading + strings.Join(w.keys, " "))
	return []openai.ChatCompletionMessage{
		{Role: openai.ChatMessageRoleSystem, Content: system},
		{Role: openai.ChatMessageRoleUser, Content: user.String()},
	}
}

// schema has a property for each page, in page order, which is the order that a model then writes in.
// Its bounds stop a small model that would repeat itself up to the token limit.
func (w window) schema(mostKeywords int) *llm.Schema {
	object := func(list string) []byte {
		keys := w.keys
		return fmt.Appendf(nil, `{"type":"object","properties":{"%s":%s},"required":["%s"],"additionalProperties":false}`,
			strings.Join(keys, `":`+list+`,"`), list, strings.Join(keys, `","`))
	}
	return &llm.Schema{
		Name:    "bookmarks",
		Bounded: object(fmt.Sprintf(`{"type":"array","items":{"type":"string","maxLength":48},"maxItems":%d}`, mostKeywords)),
		Plain:   object(`{"type":"array","items":{"type":"string"}}`),
	}
}
