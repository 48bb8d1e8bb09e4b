package source

// claudeCode reads session logs: an entry a line, of which many are not messages. A subagent's
// entries have the session's id too, but its prompts are not the user's.
// https://github.com/anthropics/claude-agent-sdk-python/blob/main/src/claude_agent_sdk/_internal/sessions.py
func claudeCode() source {
	return source{"claude-code", []form{{
		marks: "isSidechain and type or parentUuid and sessionId and type or sessionId and type=user|assistant and message.role or " +
			"sessionId and type=queue-operation|custom-title|ai-title|last-prompt or leafUuid and type or snapshot and type=file-history-snapshot",
		kind: Row, id: "sessionId", layout: layout{text: "message.content"},
		read: func(c *collector, entry *Value) {
			switch {
			case holds(entry, "type!=user|assistant or isCompactSummary=true"):
				c.Skips[event]++
			case holds(entry, "isSidechain=true"):
				c.Skips[subagent]++
			case holds(entry, "isMeta=true"):
				c.Skips[hidden]++
			default:
				c.readStamped(entry.Get("message"), entry.Get("uuid"), entry.Get("timestamp"))
			}
		},
	}}}
}
