package source

// requestTracker reads transactions, from either API or from the database. A comment is for staff only.
// https://docs.bestpractical.com/rt/latest/RT/REST2.html
var requestTracker = source{"request-tracker", []form{{
	marks: "Creator._url and Type and Content or ObjectType=RT::Ticket and Type and Content or TimeTaken and Creator and Type and Content",
	kind:  Row, id: "Ticket|ObjectId|Object.id",
	layout: layout{id: "id", time: "Created", speaker: "Creator.Name|Creator.id|Creator", text: "Content",
		event: "Type!=Create|Correspond|Comment", note: "Type=Comment"},
}}}
