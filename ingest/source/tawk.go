package source

// tawk reads chat transcripts. A sender's t is v for the visitor, a for an agent and s for the system.
// https://developer.tawk.to/webhooks/
var tawk = source{"tawk", []form{{
	marks: "visitor and messages.0.sender.t=v|a|s", kind: Whole, id: "id", messages: "messages",
	layout: layout{time: "time", speaker: "sender.n", text: "msg", files: "attchs", user: "sender.t=v", others: Assistant},
}}}
