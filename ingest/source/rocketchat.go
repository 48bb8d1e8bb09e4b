package source

// rocketChat reads messages. A notice has a type, such as "uj" for a user who joins.
// https://github.com/RocketChat/Rocket.Chat/blob/develop/packages/core-typings/src/IMessage/IMessage.ts
var rocketChat = source{"rocketchat", []form{{
	marks: "rid and msg and u.username", kind: Row, id: "rid",
	layout: layout{id: "_id", time: "ts", speaker: "u.name|u.username", text: "msg|attachments.0.description", files: "files",
		event: "t!= or _hidden=true", note: "private=true"},
}}}
