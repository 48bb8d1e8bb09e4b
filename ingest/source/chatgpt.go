package source

// chatGPT reads the conversations.json of a data export. OpenAI publishes no schema for it.
var chatGPT = source{"chatgpt", []form{{
	marks: "mapping and current_node or mapping and create_time and title", kind: Whole, id: "conversation_id|id", title: "title",
	messages: "mapping", read: readChatGPT,
}}}

// readChatGPT reads the branch that the user last saw. Edits and regenerated answers are other branches.
func readChatGPT(c *collector, v *Value) {
	tree, latest, latestTime := map[string]*Value{}, "", int64(0)
	c.each(v.Get("mapping"), func(n *Value) {
		if !n.Blank() {
			tree[n.Name.Text] = n
		}
		if when := c.timeIn(n.Get("message.create_time"), nil); !n.Blank() && n.Get("children") == nil && when >= latestTime {
			latest, latestTime = n.Name.Text, when
		}
	})
	if leaf := v.Get("current_node").Use().Str(); tree[leaf] != nil {
		latest = leaf
	}
	for _, n := range currentBranch(tree, latest, "parent") {
		switch message := n.Get("message"); {
		// The o1 models' reasoning is stored as the words of a tool, and later models' in a channel.
		case holds(message, "author.name=a8km123 or channel=analysis and author.role=assistant and recipient=all"):
			c.skip(reasoning, n)
		case message != nil:
			c.readMessage(message)
		}
	}
	for _, n := range tree {
		if n.Get("message") != nil {
			c.skip(branch, n)
		}
	}
}
