package source

import "dogear/ingest/internal/content"

// discord reads DiscordChatExporter's JSON, and the messages of Discord's API. An export may cover
// any range of dates, so it is a piece of its channel. The types from 1 to 18 are notices.
// https://github.com/Tyrrrz/DiscordChatExporter/blob/master/DiscordChatExporter.Core/Exporting/JsonMessageWriter.cs
var discord = source{"discord", []form{
	{marks: "guild.id and channel.id and messages", kind: Row, id: "channel.id", title: "channel.name", messages: "messages", layout: discordMessage},
	{marks: "mention_everyone and channel_id and author.username", kind: Row, id: "channel_id", layout: discordMessage},
}}

var discordMessage = layout{id: "id", time: "timestamp", speaker: "author.name|author.username", text: "content", files: "attachments",
	event: "type!=Default|Reply|ChatInputCommand|ContextMenuCommand|0|19|20|21|23", assistant: "author.isBot|author.bot=true", finish: finishDiscord}

// finishDiscord adds a bot's embeds, in which it speaks. A person's are previews of links.
func finishDiscord(_ *collector, v *Value, m *Message) {
	if m.Role == Assistant || m.Text == "" {
		for embed := range v.Get("embeds").Use().Children() {
			m.Text = lines("\n", m.Text, embed.Get("title").Str(), embed.Get("description").Str())
			for field := range embed.Get("fields").Children() {
				m.Text = lines("\n", m.Text, lines(": ", field.Get("name").Str(), field.Get("value").Str()))
			}
		}
	}
	for sticker := range v.Get("stickers|sticker_items").Use().Children() {
		m.Text = lines("\n", m.Text, content.Placeholder("image", sticker))
	}
}
