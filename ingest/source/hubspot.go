package source

// hubSpot reads the messages of threads. Their channelId is the kind of channel, and a comment is internal.
// https://developers.hubspot.com/docs/api-reference/legacy/conversations/guide
var hubSpot = source{"hubspot", []form{{
	marks: "conversationsThreadId", kind: Row, id: "conversationsThreadId", title: "subject",
	layout: layout{id: "id", time: "createdAt", speaker: "senders.0.name|senders.0.actorId|createdBy",
		text: "text", html: "richText", files: "attachments",
		event: "type!=MESSAGE|WELCOME_MESSAGE|COMMENT", note: "type=COMMENT", user: "direction=INCOMING", others: Assistant},
}}}
