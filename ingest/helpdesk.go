package ingest

import "cmp"

func isIntercom(f *fields) bool {
	list := f.at[fieldMessages]
	return list != nil && list.name.folded == "conversationparts"
}

// readIntercom reads the first message, which stands outside the list, and then the parts.
func (p *parser) readIntercom(f *fields) *Reject {
	p.htmlBodies = true
	if source, _ := p.unpack(f.of.member("source", "conversationmessage")); source.is(kindObject) {
		var first fields
		p.gather(&first, source)
		first.borrow(f, fieldTime)
		if problem := p.readFields(&first); problem != nil {
			return problem
		}
	}
	parts, problem := p.unpack(f.at[fieldMessages])
	if parts.is(kindObject) {
		parts = parts.member("conversationparts", "data")
	}
	return cmp.Or(problem, p.readInOrder(parts))
}

// readOpening reads a first message that stands outside the list: the body of a post, or the
// description of a Freshdesk ticket. Zendesk's description only repeats the first comment.
func (p *parser) readOpening(f *fields, list *node) *Reject {
	var first fields
	p.gather(&first, list.at(0))
	if isOpening(f) && f.at[fieldText].text != first.text().str() {
		return p.readFields(f)
	}
	text := f.of.member("descriptiontext").str()
	if text == "" && isFreshdesk(&first) {
		text = plainText(f.of.member("description").str())
	}
	if text == "" {
		return nil
	}
	when, problem := p.timeOf(f)
	p.addTurn(Turn{Speaker: cmp.Or(label(f.of.member("requesterid")), "requester"), Role: User, Text: text, Time: when})
	return problem
}
