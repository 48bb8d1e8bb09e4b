package source

import "dogear/ingest/internal/content"

// intercom reads conversations and tickets, whose first message stands outside the list of parts.
// A listing has only that message.
// https://github.com/intercom/Intercom-OpenAPI
var intercom = source{"intercom", []form{
	{marks: "conversation_message.body and id", kind: Whole, id: "id", title: "conversation_message.subject", owner: intercomOwner,
		opening: intercomOpening("conversation_message"), messages: intercomParts, layout: intercomPart},
	{marks: "conversation_parts.conversation_parts or source.body and type=conversation", kind: Whole, id: "id",
		title: "title|source.subject", owner: intercomOwner, opening: intercomOpening("source"), messages: intercomParts, layout: intercomPart},
	{marks: "conversation_parts.0.part_type", kind: Whole, id: "id|conversation_id", title: "title|source.subject", owner: intercomOwner,
		opening: intercomOpening("source"), messages: "conversation_parts", layout: intercomPart},
	// Only staff see a back-office or tracker ticket's description.
	{marks: "ticket_parts.ticket_parts or ticket_attributes and type=ticket", kind: Whole, id: "id",
		title: "ticket_attributes._default_title_", owner: intercomOwner, messages: "ticket_parts.ticket_parts", layout: intercomPart,
		opening: layout{time: "created_at", text: "ticket_attributes._default_description_", note: "category!=Customer", others: User}},
}}

const intercomOwner, intercomParts = "contacts.contacts.0.id|user.id", "conversation_parts.conversation_parts|conversation_parts.data"

var intercomPart = layout{id: "id", time: "created_at", speaker: "author.name|author.type", html: "body", files: "attachments",
	note: "part_type=note*|conversation_summary", user: "author.type=user|lead|contact", assistant: "author.type=admin|bot|team"}

func intercomOpening(at string) layout {
	return layout{id: at + ".id", time: "created_at", speaker: at + ".author.name|" + at + ".author.type", html: at + ".body",
		files: at + ".attachments", user: at + "." + intercomPart.user, assistant: at + "." + intercomPart.assistant,
		finish: func(c *collector, _ *Value, _ *Message) { c.Title = content.FromHTML(c.Title) }}
}
