package source

// amazonConnect reads chat transcripts, and those that Contact Lens makes of calls. Lex bots speak as SYSTEM.
// https://docs.aws.amazon.com/connect-participant/latest/APIReference/API_Item.html
var amazonConnect = source{"amazon-connect", []form{{
	marks: "Transcript.0.ParticipantRole and Transcript.0.AbsoluteTime or InitialContactId and Transcript or CustomerMetadata.ContactId and Transcript",
	kind:  Whole, id: "ContactId|CustomerMetadata.ContactId|InitialContactId", messages: "Transcript",
	layout: layout{id: "Id", time: "AbsoluteTime", speaker: "DisplayName|ParticipantRole|ParticipantId", text: "Content", files: "Attachments",
		event: "Type!=MESSAGE|ATTACHMENT", user: "ParticipantRole|ParticipantId=CUSTOMER", others: Assistant},
}}}
