package source

// drift reads messages. "user" is its word for staff.
// https://devdocs.drift.com/docs/message-model
var drift = source{"drift", []form{{
	marks: "conversationId and author.type=contact|user and author.id and createdAt and type=chat|private_note|private_prompt|suggestion|edit", kind: Row, id: "conversationId",
	layout: layout{id: "id", time: "createdAt", speaker: "author.id", html: "body", files: "attachments",
		event: "type=edit", note: "type!=chat", user: "author.type=contact", others: Assistant},
}}}
