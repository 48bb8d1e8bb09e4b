package source

// langfuse reads traces. Their "public" says whether a link works without login, and is no privacy flag.
// https://github.com/langfuse/langfuse/blob/main/fern/apis/server/definition/commons.yml
var langfuse = source{"langfuse", []form{{
	marks: "htmlPath and input or bookmarked and input and output or " +
		"public and input and output and timestamp or environment and input and output and timestamp and sessionId and tags",
	kind: Row, id: "sessionId|id", owner: "userId", layout: layout{text: "input"},
	read: func(c *collector, trace *Value) {
		c.readTrace(trace.Get("input"), trace.Get("output"), trace.Get("id"), trace.Get("timestamp"))
	},
}}}
