package compare

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/sashabaranov/go-openai"

	"dogear/export"
	"dogear/internal/llm"
	"dogear/internal/paging"
	"dogear/internal/paging/prompt"
)

// readWithModel shows a model the context and the recall tool, and takes the pages that its first
// reply asks for.
func (s *comparison) readWithModel(ctx context.Context, v view) (choice, error) {
	numbers := s.numbering(v.pagedConversation)
	asked := paging.Question{
		Conversation: v.ID, System: withoutQuery(v.window(numbers)), Text: v.asked,
		Tools: []paging.Tool{{Tool: pageIDsTool()}},
	}
	reply, err := s.LLM.Client.Chat(ctx, asked.Request())
	if err != nil {
		return choice{failed: true}, s.tolerate(err)
	}
	var r choice
	for _, call := range reply.Message.ToolCalls {
		if call.Function.Name == pageIDsTool().Name {
			r.triggered = true
			r.recalled = v.appendPages(r.recalled, call, numbers)
		}
	}
	hit := func(picks int) float64 {
		return oneIf(slices.ContainsFunc(r.recalled[:min(picks, len(r.recalled))], func(page int) bool { return slices.Contains(v.evidence, page) }))
	}
	r.hit1, r.hit3, r.correct = hit(1), hit(3), hit(len(r.recalled))
	return r, nil
}

// tolerate lets the run go on after a failure that concerns one request, and keeps the first to report.
func (s *comparison) tolerate(err error) error {
	if failure, ok := errors.AsType[*llm.Failure](err); ok {
		s.firstFailure.CompareAndSwap(nil, failure)
		return nil
	}
	return err
}

// numbering gives the number under which a model sees each page. Shuffled numbers keep it from
// using what it remembers of a public benchmark, or a liking for the first and last lines.
func (s *comparison) numbering(b *pagedConversation) []int {
	numbers := s.random("pages of " + b.ID).Perm(len(b.pages))
	if s.InOrder {
		slices.Sort(numbers)
	}
	for i := range numbers {
		numbers[i]++
	}
	return numbers
}

func (v view) window(numbers []int) paging.Window {
	var lines strings.Builder
	for _, page := range slices.SortedFunc(slices.Values(v.evicted), func(a, b int) int { return cmp.Compare(numbers[a-1], numbers[b-1]) }) {
		lines.WriteString(v.marks[page-1].line(numbers[page-1]) + "\n")
	}
	var active []export.Page
	seen := v.seen(v.now)
	for _, page := range v.active {
		seen[page-1].Number = numbers[page-1]
		active = append(active, seen[page-1])
	}
	return paging.Compose(lines.String(), active)
}

// appendPages adds the evicted pages that a call names. A range is no pick: it would give bookmarks.
func (v view) appendPages(pages []int, call openai.ToolCall, numbers []int) []int {
	parsed, _ := paging.ParseCall([]byte(call.Function.Arguments))
	for _, written := range parsed.PageIDs {
		id, err := paging.ParsePageID(written)
		page := 1 + slices.Index(numbers, id.First)
		if err == nil && id.Last == 0 && slices.Contains(v.evicted, page) && !slices.Contains(pages, page) {
			pages = append(pages, page)
		}
	}
	return pages
}

// pageIDsTool is the paper's tool. With a query, search would find what the bookmarks had not.
func pageIDsTool() prompt.Tool {
	tool := prompt.RecallTool()
	tool.Parameters.Properties = map[string]prompt.Schema{
		"page_ids": {Type: "array", Description: "Page numbers, the likeliest first, such as [3, 5].", Items: &prompt.Schema{Type: "integer"}},
	}
	tool.Parameters.Required = []string{"page_ids"}
	return tool
}

// withoutQuery gives a window's text for use with pageIDsTool.
func withoutQuery(w paging.Window) string {
	return strings.Replace(w.Text(), " and the question as query", "", 1)
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}
