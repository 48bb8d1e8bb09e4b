package source

import (
	"strings"

	"dogear/ingest/internal/value"
)

// helpScout reads conversations with their threads, and a page of one conversation's threads.
// "user" is its word for staff. A hidden thread has been taken out of what the customer sees.
// https://developer.helpscout.com/mailbox-api/endpoints/conversations/threads/list/
var helpScout = source{"helpscout", []form{
	{marks: "_embedded.threads.0.createdBy or threads.0.createdBy.type or mailboxId and preview and number", kind: Row, id: "id",
		title: "subject", owner: "primaryCustomer.id|customer.id", messages: "_embedded.threads|threads", read: readHelpScout},
	{marks: "createdBy.type=user|customer and source.via and state and body", kind: Row, id: "conversationId", layout: helpScoutThread},
}}

var helpScoutThread = layout{id: "id", time: "createdAt", speaker: "createdBy.first+createdBy.last|createdBy.firstName+createdBy.lastName|createdBy.email",
	html: "body", files: "_embedded.attachments|attachments", draft: "state=draft|review|underreview", event: "type=lineitem",
	note: "type=note|forwardparent or state=hidden", user: "createdBy.type=customer", others: Assistant}

func readHelpScout(c *collector, v *Value) {
	if _, link, ok := strings.Cut(v.Get("_links.self.href").Str(), "/conversations/"); ok && c.ID == "" {
		c.ID, _, _ = strings.Cut(link, "/")
	} else {
		c.Kind = Whole
	}
	threads := v.Get("_embedded.threads|threads")
	if !threads.Unpack().IsContainer() && v.Get("preview") != nil {
		c.fail(value.Problemf("no text", "this Help Scout conversation has only a preview; fetch it with embed=threads"))
	}
	c.each(threads, func(t *Value) { c.readBy(&helpScoutThread, t) })
}
