package source

// freshdesk reads tickets with their conversations, the conversations alone, and the account export,
// where replies too are called notes.
// https://developers.freshdesk.com/api/#conversations
var freshdesk = source{"freshdesk", []form{
	{marks: "description_text and requester_id or description_text and conversations or conversations.0.incoming and conversations.0.private and requester_id",
		kind: Whole, id: "id", title: "subject", owner: "requester_id", messages: "conversations", layout: freshdeskReply("body_text", "body"),
		opening: layout{time: "created_at", speaker: "requester_id", text: "description_text", html: "description", others: User}},
	{marks: "helpdesk_ticket.id", kind: Whole, id: "helpdesk_ticket.id", title: "helpdesk_ticket.subject", owner: "helpdesk_ticket.requester_id",
		messages: "helpdesk_ticket.notes", layout: freshdeskReply("body", "body_html"),
		opening: layout{time: "helpdesk_ticket.created_at", speaker: "helpdesk_ticket.requester_id", text: "helpdesk_ticket.description", others: User}},
	{marks: "incoming and private and user_id and body and ticket_id", kind: Row, id: "ticket_id", layout: freshdeskReply("body_text", "body")},
}}

func freshdeskReply(text, html string) layout {
	return layout{id: "id", time: "created_at", speaker: "user_id", text: text, html: html, files: "attachments",
		deleted: "deleted=true", note: "private!=false", user: "incoming=true", assistant: "incoming=false"}
}
