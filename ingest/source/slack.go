package source

import (
	"cmp"
	"iter"
	"path"
	"regexp"
	"strings"
)

// slack reads messages. An export has a folder for each channel, a file for each day, and the names in users.json.
// https://slack.com/help/articles/220556107 and https://docs.slack.dev/reference/events/message
var slack = source{"slack", []form{{
	marks: "ts=1* and type=message and user or ts=1* and type=message and subtype or ts=1* and type=message and bot_id",
	kind:  Row, id: "channel.id|channel_id|channel",
	layout: layout{id: "ts", time: "ts", speaker: "user_profile.real_name", text: "text|comment.comment", files: "files", finish: finishSlack,
		event: "subtype=channel_*|group_*|pinned_item|unpinned_item|bot_add|bot_remove|bot_enable|bot_disable|reminder_add|" +
			"tombstone|message_changed|message_deleted|message_replied|huddle_thread|ekm_access_denied|joiner_notification*|tabbed_canvas_updated",
		assistant: "subtype=bot_message or bot_id=B*"},
}}}

var (
	slackDay  = regexp.MustCompile(`([^/.][^/]*)/\d{4}-\d\d-\d\d\.json$`)
	slackLink = regexp.MustCompile(`<[^<>]+>`)
	// slackEscapes are the only three that Slack writes.
	slackEscapes = strings.NewReplacer("&amp;", "&", "&lt;", "<", "&gt;", ">")
)

func slackNames(users iter.Seq[*Value]) map[string]string {
	names := map[string]string{}
	for user := range users {
		if id := user.Get("id"); id != nil {
			names[id.Text] = user.Get("profile.real_name|real_name|name").Str()
		}
	}
	return names
}

func finishSlack(c *collector, v *Value, m *Message) {
	name := c.file.Name()
	if day := slackDay.FindStringSubmatch(name[max(0, strings.LastIndex(path.Dir(name), "/")):]); day != nil && c.Kind == Row {
		c.ID = cmp.Or(c.ID, day[1])
	}
	users := c.file.Index("../users.json", slackNames)
	m.Speaker = cmp.Or(m.Speaker, users[v.Get("user").Use().Str()], v.Get("username|bot_profile.name|user|bot_id").Str())
	// An app may say all that it says in attachments or blocks. Beside a text they are previews and copies.
	if m.Text == "" {
		for _, list := range []string{"attachments", "blocks"} {
			for piece := range v.Get(list).Use().Children() {
				m.Text = lines("\n", m.Text, piece.Get("pretext").Str(), piece.Get("title").Str(), piece.Get("text.text|text|fallback").Str())
			}
		}
	}
	m.Text = slackEscapes.Replace(slackLink.ReplaceAllStringFunc(m.Text, func(link string) string {
		switch target, label, _ := strings.Cut(link[1:len(link)-1], "|"); {
		case strings.HasPrefix(target, "@"), strings.HasPrefix(target, "!"):
			return "@" + strings.TrimPrefix(cmp.Or(users[target[1:]], label, target[1:]), "@")
		case strings.HasPrefix(target, "#"):
			return "#" + cmp.Or(label, target[1:])
		case label == "" || strings.HasSuffix(target, label):
			return cmp.Or(label, target)
		default:
			return label + " (" + target + ")"
		}
	}))
}
