package source

// codex reads a rollout file, which is one session. Its events repeat the items, and some of the
// user's items are context that the program wrote.
// https://github.com/openai/codex/blob/main/codex-rs/protocol/src/protocol.rs
var codex = source{"codex", []form{{
	marks: "payload and type=session_meta|response_item|event_msg|turn_context|compacted", kind: Loose, layout: layout{text: "payload"},
	read: func(c *collector, line *Value) {
		switch item := line.Get("payload"); {
		case holds(line, "type=session_meta"):
			c.identify(item.Get("id"))
			fallthrough
		case holds(line, "type!=response_item or payload.type=ghost_snapshot|compaction"):
			c.Count(event, 1)
		case holds(item, codexContext):
			c.Count(hidden, 1)
		default:
			c.readStamped(item, item.Get("id"), line.Get("timestamp"))
		}
	},
}}}

const codexContext = "role=user and content.0.text=<environment_context>*|<user_instructions>*|# AGENTS.md instructions*|<turn_aborted>*|<skill>*|<user_shell_command>*|<subagent_notification>*"
