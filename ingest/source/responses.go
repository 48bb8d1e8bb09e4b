package source

import (
	"slices"

	"dogear/ingest/internal/fields"
)

// responses reads a list of items, and a response, of OpenAI's Responses and Conversations APIs.
// https://github.com/openai/openai-python/tree/main/src/openai/types/responses
var responses = source{"openai-responses", []form{
	{marks: "first_id and object=list and data.0.type", kind: Whole, id: "conversation_id", messages: "data", read: readItems},
	{marks: "object=response and output", kind: Row, id: "conversation.id|id", messages: "output",
		read: func(c *collector, v *Value) {
			c.addPrompt(v.Get("instructions"))
			c.readHalf(Message{ID: v.Get("id").Str(), Time: c.timeIn(v.Get("created_at"), nil)}, User, v.Get("input"))
			c.each(v.Get("output"), func(item *Value) { c.readStamped(item, item.Get("id"), v.Get("created_at")) })
		}},
}}

// readItems reads items, which have no times and are listed newest first unless the request said otherwise.
// A call stands before its output, and a conversation starts with the user.
func readItems(c *collector, v *Value) {
	items := slices.Collect(v.Get("data").Children())
	if len(items) == 0 {
		return
	}
	asks := func(item *Value) bool { return holds(item, "role=user|system|developer") }
	ascending, calls := asks(items[0]) && !asks(items[len(items)-1]), map[string]bool{}
	for _, item := range items {
		if call := item.Get("call_id").Str(); calls[call] {
			ascending = fields.SenseOf(item.Get("type").Str()) == fields.IsResult
		} else if call != "" {
			calls[call] = true
		}
	}
	if !ascending {
		slices.Reverse(items)
	}
	for _, item := range items {
		c.readMessage(item)
	}
}
