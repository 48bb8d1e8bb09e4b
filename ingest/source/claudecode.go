package source

import (
	"iter"
	"strings"
)

// claudeCode reads session logs: an entry a line, of which many are not messages. A subagent's
// entries have the session's id too, but its prompts are not the user's.
// https://github.com/anthropics/claude-agent-sdk-python/blob/main/src/claude_agent_sdk/_internal/sessions.py
var claudeCode = source{"claude-code", []form{{
	marks: "isSidechain and type or parentUuid and sessionId and type or sessionId and type=user|assistant and message.role or " +
		"sessionId and type=queue-operation|custom-title|ai-title|last-prompt or leafUuid and type or snapshot and type=file-history-snapshot",
	kind: Row, id: "sessionId", layout: layout{text: "message.content"},
	read: func(c *collector, entry *Value) {
		switch {
		case holds(entry, "type!=user|assistant or isCompactSummary=true"):
			c.Count(event, 1)
		case holds(entry, "isSidechain=true"):
			c.Count(subagent, 1)
		case holds(entry, "isMeta=true"):
			c.Count(hidden, 1)
		case c.file.Index("", rewound)[entry.Get("uuid").Str()] != "":
			c.Count(branch, 1)
		default:
			c.readStamped(entry.Get("message"), entry.Get("uuid"), entry.Get("timestamp"))
		}
	},
}}}

// rewound gives the parent of each entry that the user took back: a prompt whose parent has a later
// prompt, and all that follows from it. The parent of a first prompt is its session.
// Other forks are tools that ran side by side.
func rewound(entries iter.Seq[*Value]) map[string]string {
	children, prompts, gone := map[string][]string{}, map[string]string{}, map[string]string{}
	var open []string
	linked := false
	for entry := range entries {
		id, parent := strings.Clone(entry.Get("uuid").Str()), strings.Clone(entry.Get("parentUuid|sessionId").Str())
		if id == "" || entry.Find("parentUuid") == nil {
			continue
		}
		children[parent], linked = append(children[parent], id), linked || entry.Get("parentUuid") != nil
		if !holds(entry, "type!=user or isSidechain=true or isMeta=true or isCompactSummary=true or message.content.0.type=tool_result") {
			if earlier := prompts[parent]; earlier != "" && earlier != id && linked {
				open, gone[earlier] = append(open, earlier), parent
			}
			prompts[parent] = id
		}
	}
	for i := 0; i < len(open); i++ {
		for _, child := range children[open[i]] {
			if gone[child] == "" {
				open, gone[child] = append(open, child), open[i]
			}
		}
	}
	return gone
}
