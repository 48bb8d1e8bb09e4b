package source

import (
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// messenger reads the message_N.json of Facebook's and Instagram's exports. Meta publishes no schema for them.
var messenger = source{"messenger", []form{{
	marks: "thread_path and messages and participants", kind: Row, id: "thread_path", title: "title", messages: "messages",
	layout: layout{time: "timestamp_ms", speaker: "sender_name", text: "content|share.link", files: "photos|videos|audio_files|files",
		deleted: "is_unsent=true", event: "call_duration",
		finish: func(c *collector, _ *Value, m *Message) {
			m.Speaker, m.Text, c.Title = fromBytes(m.Speaker), fromBytes(m.Text), fromBytes(c.Value.Get("title").Str())
		}},
}}}

// fromBytes undoes the export's writing each byte of UTF-8 as a character of its own.
func fromBytes(text string) string {
	if bytes, err := charmap.ISO8859_1.NewEncoder().String(text); err == nil && utf8.ValidString(bytes) {
		return bytes
	}
	return text
}
