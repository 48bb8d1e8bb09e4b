package ingest

import (
	"cmp"
	"slices"
	"strings"
)

// content builds a turn's text from its parts, one a line.
type content struct {
	pieces []string
	// results counts the pieces that are a tool's results, and dropped the parts left out.
	results, dropped int
}

func (c *content) add(piece string) {
	if piece != "" {
		c.pieces = append(c.pieces, piece)
	}
}

func (c *content) String() string { return strings.Join(c.pieces, "\n") }

// readContent adds the turn of one message: its text, tool calls and attachments.
func (p *parser) readContent(f *fields, turn *Turn) {
	if !f.at[fieldReasoning].blank() {
		p.skips[skipReasoning]++
	}
	text, html := f.text(), p.isHTML(f)
	if text.isString() && !html && f.at[fieldCalls] == nil && f.at[fieldAttachments] == nil && f.sense != senseCall {
		turn.Text = text.text
		p.addTurn(*turn)
		return
	}
	c := content{pieces: p.pieces[:0]}
	p.addBody(&c, f, turn.Role)
	p.addCalls(&c, f.at[fieldCalls])
	p.addAttachments(&c, f.at[fieldAttachments])
	// Claude.ai lists documents under one name, and documents and pictures under the other.
	if files := f.of.member("files"); files != f.at[fieldAttachments] {
		var more content
		p.addAttachments(&more, files)
		c.pieces = append(c.pieces, slices.DeleteFunc(more.pieces, func(piece string) bool { return slices.Contains(c.pieces, piece) })...)
	}
	if c.results > 0 && c.results == len(c.pieces) {
		turn.Role = Tool
	}
	turn.Text, p.pieces = c.String(), c.pieces
	if turn.Text != "" || c.dropped == 0 {
		p.addTurn(*turn)
	}
}

func (p *parser) addBody(c *content, f *fields, role Role) {
	switch text := f.text(); {
	case text.blank() && (f.sense == senseCall || f.sense == senseResult):
		p.addPart(c, f.of)
	case text.isString() && p.isHTML(f):
		c.add(plainText(text.text))
	case role == Tool:
		c.add(p.renderResult(text))
	default:
		p.addParts(c, text)
	}
	// Claude.ai gives each message as parts and again as text, and older ones only as text.
	if len(c.pieces) == 0 && c.dropped == 0 && f.text().isContainer() {
		c.add(f.of.member("text").str())
	}
	c.add(f.of.member("audio").member("transcript").str())
}

// render gives the text of a string, a part or a list of parts.
func (p *parser) render(v *node) string {
	if !v.isContainer() {
		return v.str()
	}
	var c content
	p.addParts(&c, v)
	return c.String()
}

// renderResult gives a tool's result, which is parts only if it says so: otherwise all of it matters.
func (p *parser) renderResult(v *node) string {
	first := v
	if v.is(kindArray) {
		first = v.at(0)
	}
	word := first.member("type", "contenttype").str()
	isPart := word == "text" || first.member("contenttype", "functionresponse") != nil || p.senses.of(word) >= senseCall
	if v.isContainer() && !isPart && !v.blank() && v.name.folded != "parts" {
		return string(v.appendJSON(nil))
	}
	return p.render(v)
}

func (p *parser) addParts(c *content, v *node) {
	switch {
	case v.blank():
	case v.kind == kindArray:
		for part := range v.children() {
			p.addParts(c, part)
		}
	case v.kind == kindObject:
		p.addPart(c, v)
	default:
		c.add(v.text)
	}
}

func (p *parser) addPart(c *content, part *node) {
	var f fields
	p.gatherMembers(&f, part)
	s, body := p.senseOfPart(&f)
	switch {
	case f.private && !p.keepsNotes():
		p.drop(c, skipNote)
	case s == senseReasoning || f.hidden:
		p.drop(c, skipReasoning)
	case s == senseHidden || s == senseEvent:
		p.drop(c, skipHidden)
	case s == senseCall:
		c.add(p.renderCall(body))
	case s == senseResult:
		before := len(c.pieces)
		c.add(p.renderResult(body.member("content", "output", "response", "result", "value", "text")))
		c.results += len(c.pieces) - before
	case s >= senseImage:
		c.add(placeholder(s, body))
	case s == senseHTML:
		c.add(plainText(f.at[fieldText].str()))
	case f.at[fieldText] != nil:
		p.addParts(c, f.at[fieldText])
	default:
		c.add(string(part.appendJSON(nil)))
	}
}

func (p *parser) drop(c *content, reason skip) {
	p.skips[reason]++
	c.dropped++
}

// senseOfPart reads a part's type. Gemini and Bedrock have none, and name the part's one member instead.
func (p *parser) senseOfPart(f *fields) (s sense, body *node) {
	if f.at[fieldKind] == nil && f.at[fieldText].blank() {
		for member := range f.of.children() {
			if s := p.senses.of(member.name.text); s >= senseReasoning && s <= senseFile && !member.blank() {
				return s, member
			}
		}
	}
	return f.sense, f.of
}

func (p *parser) addCalls(c *content, calls *node) {
	switch calls, _ = p.unpack(calls); {
	case calls.is(kindArray):
		for call := range calls.children() {
			c.add(p.renderCall(call))
		}
	case calls.is(kindObject) && !calls.blank():
		c.add(p.renderCall(calls))
	case calls.isString() && !meansNothing(calls.text):
		c.add(calls.text)
	}
}

// renderCall gives name(arguments).
func (p *parser) renderCall(call *node) string {
	if function := call.member("function"); function.is(kindObject) {
		call = function
	}
	tool := call.member("name", "toolname")
	if tool == nil {
		return p.render(cmp.Or(call.member("value", "text", "content"), &node{text: asJSON(call), size: 1, kind: kindString}))
	}
	text := tool.str() + "(" + asJSON(call.member("arguments", "input", "args", "parameters")) + ")"
	if result := call.member("output", "result"); result != nil {
		text += "\n" + asJSON(result)
	}
	return text
}

func asJSON(v *node) string {
	if v.isContainer() {
		return string(v.appendJSON(nil))
	}
	return v.str()
}

func (p *parser) addAttachments(c *content, list *node) {
	if list, _ = p.unpack(list); !list.is(kindArray) {
		return
	}
	s := senseFile
	if list.name.folded == "images" {
		s = senseImage
	}
	for attachment := range list.children() {
		c.add(placeholder(s, attachment))
	}
}

// placeholder stands for an image or a file: "[image]", "[file: invoice.pdf]".
func placeholder(s sense, part *node) string {
	word := [...]string{"image", "audio", "video", "file"}[s-senseImage]
	if inner := part.member("file"); inner.is(kindObject) {
		part = inner
	}
	if media, _, _ := strings.Cut(part.member("mimetype", "contenttype", "mediatype").str(), "/"); hasWord("image audio video", media) {
		word = media
	}
	if title := part.member("filename", "name", "title").str(); title != "" && len(title) <= 200 {
		return "[" + word + ": " + title + "]"
	}
	return "[" + word + "]"
}
