package ingest

import "slices"

// reasoningTool is the author under which ChatGPT stores the reasoning of its o1 models.
const reasoningTool = "a8km123"

func isChatGPT(f *fields) bool {
	tree := f.at[fieldTree]
	return tree.isPacked() && f.of.member("currentnode") != nil ||
		tree.is(kindObject) && (f.of.member("currentnode") != nil || tree.at(0).member("children", "parent", "message") != nil)
}

// readChatGPT reads the branch that the user last saw. Edits and regenerated answers are other branches.
func (p *parser) readChatGPT(f *fields) *Reject {
	tree, problem := p.unpack(f.at[fieldTree])
	if problem != nil {
		return problem
	}
	unvisited := make(map[string]*node)
	for n := range tree.children() {
		if !n.blank() {
			unvisited[n.name.text] = n
		}
	}
	at := f.of.member("currentnode").str()
	if unvisited[at] == nil {
		at = p.latestLeaf(tree)
	}
	var branch []*node
	for n := unvisited[at]; n != nil; n = unvisited[n.member("parent").str()] {
		delete(unvisited, n.name.text)
		branch = append(branch, n.member("message"))
	}
	for _, n := range unvisited {
		if n.member("message") != nil {
			p.skips[skipBranch]++
		}
	}
	return p.readBranch(branch)
}

func (p *parser) readBranch(fromLeaf []*node) *Reject {
	for _, message := range slices.Backward(fromLeaf) {
		switch {
		case message == nil:
		case message.member("author").member("name").str() == reasoningTool:
			p.skips[skipReasoning]++
		default:
			if problem := p.readMessage(message); problem != nil {
				return problem
			}
		}
	}
	return nil
}

// latestLeaf stands in for a missing current_node.
func (p *parser) latestLeaf(tree *node) string {
	parents := make(map[string]bool)
	for n := range tree.children() {
		parents[n.member("parent").str()] = true
	}
	var leaf string
	var latest Time
	for n := range tree.children() {
		when, _ := p.timeIn(n.member("message").member("createtime"), nil)
		if !parents[n.name.text] && !n.blank() && when >= latest {
			leaf, latest = n.name.text, when
		}
	}
	return leaf
}
