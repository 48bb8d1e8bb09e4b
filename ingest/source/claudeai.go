package source

import (
	"dogear/ingest/internal/content"
	"dogear/ingest/internal/fields"
)

// claudeAI reads the conversations.json of a data export. Anthropic publishes no schema for it.
var claudeAI = source{"claude", []form{{
	marks: "chat_messages.0.sender=human|assistant and uuid", kind: Whole, id: "uuid", title: "name", owner: "account.uuid",
	messages: "chat_messages", read: readClaudeAI,
}}}

// readClaudeAI reads the current branch, where messages name their parents. Without a named leaf it is the last message's.
func readClaudeAI(c *collector, v *Value) {
	var messages []*Value
	tree, leaf, linked := map[string]*Value{}, "", true
	c.each(v.Get("chat_messages"), func(m *Value) {
		leaf, messages = m.Get("uuid").Str(), append(messages, m)
		linked = linked && tree[leaf] == nil && (len(tree) == 0 || m.Get("parent_message_uuid") != nil)
		tree[leaf] = m
	})
	if current := v.Get("current_leaf_message_uuid").Use().Str(); tree[current] != nil {
		leaf = current
	}
	if linked {
		messages = currentBranch(tree, leaf, "parent_message_uuid")
		c.Count(branch, len(tree))
	}
	for _, m := range messages {
		sender, text := c.take(fields.Speaker, m.Get("sender")).Str(), c.newText()
		if text.AddParts(c.take(fields.Text, m.Get("content"))); text.String() == "" && text.Reasoning == 0 {
			text.Add(m.Get("text").Use().Str())
		}
		// Long text that the user pasted is kept as an attachment.
		for attachment := range m.Get("attachments").Use().Children() {
			text.Add(content.Placeholder("file", attachment))
			text.Add(attachment.Get("extracted_content").Str())
		}
		text.AddFiles(m.Get("files"))
		c.Texts = append(c.Texts, m)
		c.addText(Message{Speaker: sender, Role: roleOf(fields.SenseOf(sender)), ID: c.messageID(m.Get("uuid")), Time: c.timeIn(m.Get("created_at"), nil)}, &text)
	}
}
