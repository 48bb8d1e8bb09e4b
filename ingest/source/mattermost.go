package source

// mattermost reads the posts of the API.
// https://github.com/mattermost/mattermost/blob/master/server/public/model/post.go
var mattermost = source{"mattermost", []form{{
	marks: "create_at and root_id and channel_id and message", kind: Row, id: "channel_id",
	layout: layout{id: "id", time: "create_at", speaker: "username|user_id", text: "message", files: "metadata.files|file_ids",
		event: "type=system_*", deleted: "delete_at!=0"},
}}}
