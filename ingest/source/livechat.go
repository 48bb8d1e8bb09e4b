package source

import (
	"cmp"

	"dogear/ingest/internal/content"
)

// liveChat reads chats with one thread, as an archive lists them, or with several. An event names only its author's id.
// https://platform.text.com/docs/messaging/agent-chat-api/data-structures
var liveChat = source{"livechat", []form{
	{marks: "thread.events and users.0.type", kind: Row, id: "id", messages: "thread.events", layout: liveChatEvent},
	{marks: "threads.0.events and users.0.type", kind: Row, id: "id", messages: "threads",
		read: func(c *collector, chat *Value) {
			for thread := range chat.Get("threads").Children() {
				c.each(thread.Get("events"), func(e *Value) { c.readBy(&liveChatEvent, e) })
			}
		}},
}}

var liveChatEvent = layout{id: "id", time: "created_at", text: "text", event: "type!=message|file|rich_message", note: "visibility!=all or recipients=agents",
	finish: finishLiveChat}

func finishLiveChat(c *collector, v *Value, m *Message) {
	m.Speaker, m.Role = v.Get("author_id").Use().Str(), Assistant
	for user := range c.Value.Get("users").Children() {
		if user.Get("id").Str() == v.Get("author_id").Str() {
			if m.Speaker = cmp.Or(user.Get("name").Str(), m.Speaker); holds(user, "type=customer") {
				m.Role = User
			}
		}
	}
	if holds(v, "type=file") {
		m.Text = content.Placeholder("file", v)
	}
	for card := range v.Get("elements").Use().Children() {
		m.Text = lines("\n", m.Text, card.Get("title").Str(), card.Get("subtitle").Str())
	}
}
