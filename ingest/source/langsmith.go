package source

// langSmith reads the runs that are the roots of traces. A run's own session_id is its project;
// the thread is in its metadata.
// https://github.com/langchain-ai/langsmith-sdk/blob/main/python/langsmith/schemas.py
var langSmith = source{"langsmith", []form{{
	marks: "run_type and inputs", kind: Row, owner: "extra.metadata.user_id", layout: layout{text: "inputs"},
	id: "extra.metadata.session_id|extra.metadata.conversation_id|extra.metadata.thread_id|metadata.thread_id|trace_id|id",
	read: func(c *collector, run *Value) {
		if run.Get("parent_run_id") != nil {
			c.Count(subagent, 1)
			return
		}
		c.readTrace(run.Get("inputs"), run.Get("outputs"), run.Get("id"), run.Get("start_time"))
	},
}}}
