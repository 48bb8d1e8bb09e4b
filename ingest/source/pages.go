package source

// dogearPages reads what `dogear export` writes, as docs/format.md defines it. The turns stand as
// they are: what to leave out was settled when the page was made.
var dogearPages = source{"dogear", []form{{
	marks: "first_turn and conversation_id and turns", kind: Row, id: "conversation_id", title: "title", messages: "turns",
	layout: layout{id: "id", time: "time", speaker: "speaker", text: "text", user: "role=user", assistant: "role=assistant",
		finish: func(_ *collector, turn *Value, m *Message) {
			if holds(turn, "role=tool") {
				m.Role = Tool
			}
		}},
}}}
