package source

import (
	"cmp"

	"dogear/ingest/internal/content"
)

// zendesk reads tickets with their comments, a list of comments, and audits.
// https://developer.zendesk.com/api-reference/ticketing/tickets/ticket_comments/
// https://developer.zendesk.com/api-reference/ticketing/tickets/ticket_audits/
var zendesk = source{"zendesk", []form{
	{marks: "comments.0.author_id and comments.0.public and requester_id or comments.0.author_id and comments.0.public and requester.id or " +
		"comments.0.audit_id or comments.0.plain_body and comments.0.type=Comment|VoiceComment", kind: Whole,
		id: "id|ticket_id|ticket.id", title: "subject|ticket.subject", owner: "requester_id|requester.id|ticket.requester_id",
		messages: "comments", layout: zendeskComment},
	{marks: "events.0.type and ticket_id and author_id or child_events and ticket_id", kind: Row, id: "ticket_id",
		messages: "events|child_events", read: readZendeskAudit},
	{marks: "audit_id and author_id and public and type=Comment|VoiceComment", kind: Row, id: "ticket_id", layout: zendeskComment},
}}

var zendeskComment = layout{id: "id", time: "created_at", speaker: "author.name|author_name", text: "body|plain_body", html: "html_body",
	files: "attachments", note: "public!=true", finish: finishZendeskComment}

func finishZendeskComment(c *collector, comment *Value, m *Message) {
	id := comment.Get("author_id").Use().Label()
	author, known := c.authors[id]
	if !known {
		author = zendeskAuthor(c.Value, comment)
		if c.Kind == Whole && id != "" {
			c.authors[id] = author
		}
	}
	if m.Speaker, m.Role = cmp.Or(m.Speaker, author.Speaker), author.Role; m.Time == 0 && c.Kind == Row {
		m.Time = c.timeIn(c.Value.Get("ticket.created_at|created_at|timestamp"), nil)
	}
}

// zendeskAuthor finds a comment's author among the people that the ticket or audit names.
// Whoever is neither the requester nor on copy is an agent.
func zendeskAuthor(record, comment *Value) (author Message) {
	ticket := cmp.Or(record.Get("ticket"), record)
	id := cmp.Or(comment.Get("author_id"), ticket.Get("author_id|updater_id")).Label()
	person, copied := comment.Get("author"), false
	for _, list := range []*Value{ticket, record.Get("users"), ticket.Get("collaborator"), ticket.Get("collaborator_ids"), ticket.Get("email_cc_ids")} {
		for other := range list.Children() {
			if copied = copied || list != ticket && other.Label() == id; other.Get("id").Label() == id && other.Get("role") != nil {
				person = other
			}
		}
	}
	switch requester := ticket.Get("requester_id|requester.id").Label(); {
	case holds(person, "role=agent|admin"):
		author.Role = Assistant
	case person.Get("role") != nil || copied || id != "" && id == requester:
		author.Role = User
	case requester != "":
		author.Role = Assistant
	}
	author.Speaker = cmp.Or(person.Get("name").Str(), id)
	return author
}

// readZendeskAudit reads comments and chats. The other events, such as notifications, have bodies too.
func readZendeskAudit(c *collector, audit *Value) {
	chat := layout{id: "message_id", time: "timestamp", speaker: "actor_name|actor_id", text: "message",
		event: "type!=ChatMessage|ChatFileAttachment", user: "actor_type=end-user", others: Assistant,
		finish: func(_ *collector, line *Value, m *Message) {
			if line.Get("filename") != nil {
				m.Text = content.Placeholder("file", line)
			}
		}}
	c.each(audit.Get("events|child_events"), func(e *Value) {
		switch history := e.Get("value.history|history"); {
		case holds(e, "event_type|type=Comment|VoiceComment|FacebookComment"):
			c.readBy(&zendeskComment, e)
		case history != nil && holds(e, "event_type|type=ChatStartedEvent"):
			c.each(history, func(line *Value) { c.readBy(&chat, line) })
		case holds(e, "event_type|type=CommentPrivacyChange and public=false") && !c.options.Private && e.Get("comment_id") != nil:
			c.Notes = append(c.Notes, Message{ID: e.Get("comment_id").Label()})
			fallthrough
		default:
			c.skip(event, e)
		}
	})
}
