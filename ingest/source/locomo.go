package source

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// loCoMo reads the lists session_1, session_2 and so on as one conversation. Each has one time,
// and of a photo there is only a caption. The questions beside them are the test, not the chat.
// https://github.com/snap-research/LoCoMo
var loCoMo = source{"locomo", []form{{
	marks: "conversation.session_1.0.speaker or session_1_date_time and session_1.0.speaker", kind: Whole, id: "sample_id|id",
	messages: "conversation|session_1", read: readLoCoMo,
}}}

func readLoCoMo(c *collector, v *Value) {
	holder := cmp.Or(v.Get("conversation").Unpack(), v)
	number := func(session *Value) int {
		n, _ := strconv.Atoi(strings.TrimPrefix(session.Name.Folded, "session"))
		return n
	}
	for _, session := range slices.SortedStableFunc(holder.Children(), func(a, b *Value) int { return number(a) - number(b) }) {
		if number(session) == 0 {
			continue
		}
		turn := layout{id: "dia_id", time: "date_time", speaker: "speaker", text: "text|clean_text", finish: func(c *collector, v *Value, m *Message) {
			m.Time = cmp.Or(m.Time, c.timeIn(holder.Get(session.Name.Text+"_date_time"), nil))
			if caption := v.Get("blip_caption").Use().Str(); caption != "" {
				m.Text = lines("\n", m.Text, "[image: "+caption+"]")
			}
		}}
		c.each(session, func(message *Value) { c.readBy(&turn, message) })
	}
}
