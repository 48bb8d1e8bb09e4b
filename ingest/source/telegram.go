package source

import (
	"cmp"

	"dogear/ingest/internal/content"
)

// telegram reads the chats of Telegram Desktop's result.json. An export may cover any range of dates.
// https://core.telegram.org/import-export
var telegram = source{"telegram", []form{{
	marks: "type=personal_chat|bot_chat|saved_messages|private_*|public_*|replies|verification_codes and messages.0.date and messages.0.type=message|service",
	kind:  Row, id: "id", title: "name", messages: "messages",
	layout: layout{id: "id", time: "date_unixtime|date", speaker: "from|from_id", text: "text", event: "type=service", finish: finishTelegram},
}}}

// finishTelegram joins a text that is given as runs of one style each, and names the media.
func finishTelegram(_ *collector, v *Value, m *Message) {
	var runs []string
	for run := range v.Get("text").Children() {
		if runs = append(runs, cmp.Or(run.Get("text"), run).Text); run.Get("href") != nil {
			runs = append(runs, " ("+run.Get("href").Text+")")
		}
	}
	switch m.Text += lines("", runs...); {
	case v.Get("sticker_emoji") != nil:
		m.Text = lines("\n", m.Text, v.Get("sticker_emoji").Text)
	case v.Get("photo") != nil:
		m.Text = lines("\n", m.Text, "[image]")
	case v.Get("file") != nil:
		m.Text = lines("\n", m.Text, content.Placeholder("file", v))
	}
	m.Text = lines("\n", m.Text, v.Get("poll.question").Str(), v.Get("location_information|contact_information").JSON())
}
