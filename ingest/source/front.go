package source

import (
	"cmp"
	"path"
)

// front reads messages, and comments, which only teammates see. Both name their conversation by a link.
// https://github.com/frontapp/front-api-specs
var front = source{"front", []form{
	{marks: "is_inbound and blurb or is_inbound and draft_mode or is_inbound and recipients and id=msg_*", kind: Row, id: frontLink, title: "subject",
		layout: layout{id: "id", time: "created_at", speaker: frontAuthor, text: "text", html: "body", files: "attachments",
			draft: "draft_mode!= or is_draft=true", user: "is_inbound=true", others: Assistant, finish: finishFront}},
	{marks: "posted_at and id=com_*", kind: Row, id: frontLink,
		layout: layout{id: "id", time: "posted_at", speaker: frontAuthor, text: "body", files: "attachments", note: "id", others: Assistant, finish: finishFront}},
}}

const frontLink, frontAuthor = "_links.related.conversation|conversation_id", "author.first_name+author.last_name|author.username"

// finishFront finds the sender of a message among its recipients.
func finishFront(c *collector, v *Value, m *Message) {
	if c.Kind == Row && c.ID != "" {
		c.ID = path.Base(c.ID)
	}
	for recipient := range v.Get("recipients").Children() {
		if holds(recipient, "role=from") {
			m.Speaker = cmp.Or(m.Speaker, recipient.Get("name|handle").Str())
		}
	}
}
