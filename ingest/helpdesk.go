package ingest

import (
	"cmp"
	"strings"
)

func isIntercom(f *fields) bool {
	list := f.at[fieldMessages]
	if list == nil {
		// A listing has only the first message of each conversation.
		return f.at[fieldKind].str() == "conversation" && f.of.member("source").member("body") != nil
	}
	return list.name.folded == "conversationparts"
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
	return p.readDescription(f, text)
}

func (p *parser) readDescription(f *fields, text string) *Reject {
	when, problem := p.timeOf(f)
	p.addTurn(Turn{Speaker: cmp.Or(label(f.of.member("requesterid")), "requester"), Role: User, Text: text, Time: when})
	return problem
}

func isFreshdeskExport(f *fields) bool { return f.of != nil && f.of.name.folded == "helpdeskticket" }

// readFreshdeskExport reads a ticket of an account export, where replies too are called notes.
func (p *parser) readFreshdeskExport(f *fields) *Reject {
	return cmp.Or(p.readDescription(f, f.of.member("description").str()), p.readInOrder(f.at[fieldNotes]))
}

// isAudit reports one update of a Zendesk ticket, from the audits or the incremental export.
func isAudit(f *fields) bool {
	id := f.at[fieldID]
	return id != nil && id.name.folded == "ticketid" && f.at[fieldMessages] == nil &&
		isList(f.of.member("events", "childevents")) && f.of.member("authorid", "updaterid") != nil
}

// readAudit reads the comments. The other events, such as changes and notifications, have values and bodies too.
func (p *parser) readAudit(f *fields) *Reject {
	events, problem := p.unpack(f.of.member("events", "childevents"))
	for event := range events.children() {
		if event.member("eventtype", "type").str() == "CommentPrivacyChange" && event.member("public").str() == "false" && !p.rules.Private {
			p.notes = append(p.notes, Turn{ID: label(event.member("commentid"))})
		}
		if !strings.HasSuffix(event.member("eventtype", "type").str(), "Comment") {
			p.skips[skipEvent]++
			continue
		}
		var comment fields
		p.gather(&comment, event)
		comment.borrow(f, fieldTime, fieldPerson)
		problem = cmp.Or(problem, p.readFields(&comment))
	}
	return problem
}
