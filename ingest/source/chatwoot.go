package source

// chatwoot reads messages, whose type is a number in the API and a word in webhooks: incoming,
// outgoing, activity or template. A sender of the type "user" is an agent.
// https://github.com/chatwoot/chatwoot/blob/develop/app/models/message.rb
var chatwoot = source{"chatwoot", []form{{
	marks: "content_attributes and message_type and private or inbox_id and message_type and private or " +
		"message_type=0|1|2|3 and private and conversation_id and content and sender_type", kind: Row,
	id: "conversation_id|conversation.id", owner: "conversation.meta.sender.id|conversation.contact_inbox.contact_id",
	layout: layout{id: "id", time: "created_at", speaker: "sender.name", text: "content", files: "attachments",
		event: "message_type=2|activity", deleted: "content_attributes.deleted=true", note: "private!=false",
		user: "message_type=0|incoming", others: Assistant},
}}}
