package source

import (
	"regexp"
	"strings"
	"time"

	"dogear/ingest/internal/content"
	"dogear/ingest/internal/fields"
)

// salesforce reads chat transcripts, messaging entries, and a case's comments and e-mails.
// https://developer.salesforce.com/docs/atlas.en-us.object_reference.meta/object_reference/sforce_api_objects_livechattranscript.htm
var salesforce = source{"salesforce", []form{
	{marks: `SupervisorTranscriptBody and Body or LiveChatVisitorId and Body or ChatKey and Body or StartTime and Body=<p align="center">* or CaseId and Body=<p align="center">*`,
		kind: Whole, id: "Id", owner: "ContactId", layout: layout{html: "Body"}, read: readChatTranscript},
	{marks: "EntryType and ActorType and ConversationId", kind: Row, id: "ConversationId",
		layout: layout{id: "Id", time: "EntryTime", speaker: "ActorName|ActorType", text: "Message",
			deleted: "IsDeleted=true", event: "EntryType!=Text", note: "ActorType=Supervisor", user: "ActorType=EndUser", others: Assistant}},
	{marks: "CommentBody and ParentId", kind: Row, id: "ParentId",
		layout: layout{id: "Id", time: "CreatedDate", speaker: "CreatedBy.Name|CreatorName|CreatedById", text: "CommentBody",
			deleted: "IsDeleted=true", note: "IsPublished!=true"}},
	{marks: "TextBody and ParentId and Incoming", kind: Row, id: "ParentId", title: "Subject",
		layout: layout{id: "Id", time: "MessageDate|CreatedDate", speaker: "FromName|FromAddress", text: "TextBody", html: "HtmlBody",
			draft: "Status=5|Draft", deleted: "IsDeleted=true", user: "Incoming=true", others: Assistant}},
}}

var (
	// chatPiece finds a notice, or the start of a message, such as "( 1m 5s ) ".
	chatPiece = regexp.MustCompile(`(?s)<p align="center">(.*?)</p>|(?:^|<br ?/?>)?\s*\( ((?:\d+[hms] )+)\) `)
	chatAgent = regexp.MustCompile(`^(?:Agent |Chat Transferred From .* To )(.+)`)
)

// readChatTranscript cuts the HTML of a whole chat. The notices name its agents.
func readChatTranscript(c *collector, v *Value) {
	body, start, agents := c.take(fields.Text, v.Get("Body")).Str(), c.timeIn(v.Get("StartTime"), nil), map[string]bool{}
	c.Texts = append(c.Texts, v)
	pieces := chatPiece.FindAllStringSubmatchIndex(body, -1)
	var m Message
	from := 0
	for _, at := range append(pieces, []int{len(body), len(body), -1, -1, -1, -1}) {
		if m.Text = content.FromHTML(body[from:at[0]]); m.Text != "" {
			if speaker, text, ok := strings.Cut(m.Text, ": "); ok && len(speaker) <= 80 && !strings.Contains(speaker, "\n") {
				m.Speaker, m.Text = speaker, text
			}
			if m.Role = Unknown; agents[m.Speaker] {
				m.Role = Assistant
			} else if len(agents) > 0 {
				m.Role = User
			}
			c.add(m)
		}
		if from = at[1]; at[2] >= 0 {
			c.Count(event, 1)
			if agent := chatAgent.FindStringSubmatch(content.FromHTML(body[at[2]:at[3]])); agent != nil {
				agents[agent[1]] = true
			}
		} else if at[4] >= 0 && start != 0 {
			elapsed, _ := time.ParseDuration(strings.ReplaceAll(body[at[4]:at[5]], " ", "")) // One that overflows counts as none.
			m.Time = start + elapsed.Microseconds()
		}
	}
	if whispers := v.Get("SupervisorTranscriptBody").Use(); whispers != nil {
		c.asNote(true, func() { c.add(Message{Speaker: "supervisor", Text: content.FromHTML(whispers.Text)}) })
	}
}
