package source

// rasa reads trackers, and their events one by one as a broker passes them on. The sender is the conversation.
// https://github.com/RasaHQ/rasa/blob/main/rasa/shared/core/events.py
var rasa = source{"rasa", []form{
	{marks: "sender_id and events.0.event", kind: Whole, id: "sender_id", messages: "events", layout: rasaEvent},
	{marks: "event=user|bot|action|slot|session_started|restart|rewind|active_loop|user_featurization and sender_id and timestamp",
		kind: Row, id: "sender_id", layout: rasaEvent},
}}

var rasaEvent = layout{id: "message_id", time: "timestamp", text: "text", event: "event!=user|bot", user: "event=user", others: Assistant}
