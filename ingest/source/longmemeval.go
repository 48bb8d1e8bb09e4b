package source

// longMemEval reads the sessions of one question as a conversation, in order of their dates.
// The question and its answer are the test, not the chat.
// https://github.com/xiaowu0162/LongMemEval
var longMemEval = source{"longmemeval", []form{{
	marks: "haystack_sessions", kind: Whole, id: "question_id", messages: "haystack_sessions",
	read: func(c *collector, v *Value) {
		number := 0
		c.fail(v.Get("haystack_sessions").Damage())
		for session := range v.Get("haystack_sessions").Unpack().Children() {
			c.readStamped(session, nil, v.Get("haystack_dates").Unpack().At(number))
			number++
		}
		c.sortByTime()
	},
}}}
