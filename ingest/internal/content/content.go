// Package content turns what a message holds into text: parts, tool calls, attachments and HTML.
package content

import (
	"slices"
	"strings"

	"dogear/ingest/internal/fields"
	"dogear/ingest/internal/value"
)

// Text builds a turn's text from its parts, one a line.
type Text struct {
	// KeepNotes keeps the parts that are marked as internal.
	KeepNotes bool
	// Notes, Reasoning and Hidden count the parts left out.
	Notes, Reasoning, Hidden int
	// Invalid is a part that is not UTF-8.
	Invalid *value.Node
	pieces  []string
	results int
}

// Add adds a line, unless it is empty.
func (t *Text) Add(piece string) {
	if piece != "" {
		t.pieces = append(t.pieces, piece)
	}
}

func (t *Text) String() string { return strings.Join(t.pieces, "\n") }

// IsResult reports a text that is nothing but the results of tools.
func (t *Text) IsResult() bool { return t.results > 0 && t.results == len(t.pieces) }

// AddMessage adds a message's text, tool calls and attachments.
func (t *Text) AddMessage(s *fields.Set, byTool bool) {
	switch said := s.Said().Use(); {
	case said.Blank() && s.UsesTool():
		t.addPart(s.Of.Use())
	case said.IsString() && IsHTML(s):
		t.Add(FromHTML(said.Text))
	case s.Sense >= fields.IsImage && s.Sense <= fields.IsFile && said.Get("url") != nil:
		t.Add(Placeholder("file", said))
	case byTool:
		t.addResult(said)
	default:
		t.AddParts(said)
	}
	if len(t.pieces)+t.Notes+t.Reasoning+t.Hidden == 0 && s.Said().IsContainer() {
		t.Add(s.Of.Get("text").Use().Str()) // The parts are an empty list, and the text stands beside them.
	}
	t.Add(s.Of.Get("audio.transcript").Use().Str())
	switch calls := s.At[fields.Calls].Use().Unpack(); {
	case calls.Is(value.Array):
		for call := range calls.Children() {
			t.addCall(call)
		}
	case calls.Is(value.Object) && !calls.Blank():
		t.addCall(calls)
	case calls.IsString() && !value.MeansNothing(calls.Text):
		t.Add(calls.Text)
	}
	t.AddFiles(s.At[fields.Attachments])
}

// IsHTML reports whether a message's type, or the name of its text, says HTML. What the text looks
// like is no evidence: people paste markup into chats.
func IsHTML(s *fields.Set) bool {
	text := s.At[fields.Text]
	return text != nil && (s.Sense == fields.IsHTML || strings.Contains(text.Name.Folded, "html"))
}

// addResult adds a tool's result, which is parts only if it says so: otherwise all of it matters.
func (t *Text) addResult(v *value.Node) {
	first := v
	if v.Is(value.Array) {
		first = v.First()
	}
	word := first.Get("type|content_type").Str()
	isPart := word == "text" || word == "input_text" || first.Get("content_type|function_response") != nil || fields.SenseOf(word) >= fields.IsCall
	if v.IsContainer() && !isPart && !v.Blank() && v.Name.Folded != "parts" {
		t.Add(v.JSON())
	} else {
		t.AddParts(v)
	}
}

// AddParts adds a string, a part or a list of parts.
func (t *Text) AddParts(v *value.Node) {
	switch {
	case v.Use().Blank():
	case v.Kind == value.Array:
		for part := range v.Children() {
			t.AddParts(part)
		}
	case v.Kind == value.Object:
		t.addPart(v)
	case v.Kind == value.Binary:
		t.Invalid = v
	default:
		t.Add(v.Text)
	}
}

func (t *Text) addPart(part *value.Node) {
	var s fields.Set
	s.Gather(part, &fields.Paths{})
	switch sense, body := senseOfPart(&s); {
	case s.Private && !t.KeepNotes:
		t.Notes++
	case sense == fields.IsReasoning || s.Hidden:
		t.Reasoning++
	case sense == fields.IsHidden || sense == fields.IsEvent:
		t.Hidden++
	case sense == fields.IsCall:
		t.addCall(body)
	case sense == fields.IsResult:
		before, results := len(t.pieces), t.results
		t.addResult(body.Get("content|output|response|result|value|text"))
		t.results = results + len(t.pieces) - before
	case sense >= fields.IsImage:
		t.Add(Placeholder([...]string{"image", "audio", "video", "file"}[sense-fields.IsImage], body))
		t.Add(body.Get("caption|text").Str())
	case sense == fields.IsHTML:
		t.Add(FromHTML(s.At[fields.Text].Str()))
	case s.At[fields.Kind].Str() == "paragraph" && s.At[fields.Text].Is(value.Array):
		t.addParagraph(s.At[fields.Text])
	case s.At[fields.Text] != nil:
		t.AddParts(s.At[fields.Text])
	case part.Get("content_type") != nil && part.Get("result").IsString(): // a page that ChatGPT browsed
		t.Add(part.Get("result").Text)
	default:
		t.Add(part.JSON())
	}
}

// addParagraph joins the runs of one style each, in which Jira and other editors store a line.
func (t *Text) addParagraph(runs *value.Node) {
	var line strings.Builder
	for run := range runs.Children() {
		if line.WriteString(run.Get("text|value|attrs.text|attrs.url").Str()); run.Get("type").Str() == "hardBreak" {
			line.WriteByte('\n')
		}
	}
	t.Add(line.String())
}

// senseOfPart reads a part's type. Gemini and Bedrock have none, and name the part's one member instead.
func senseOfPart(s *fields.Set) (fields.Sense, *value.Node) {
	if s.At[fields.Kind] == nil && s.At[fields.Text].Blank() {
		for member := range s.Of.Children() {
			if sense := fields.SenseOf(member.Name.Text); sense >= fields.IsReasoning && sense <= fields.IsFile && !member.Blank() {
				return sense, member
			}
		}
	}
	return s.Sense, s.Of
}

// addCall adds name(arguments).
func (t *Text) addCall(call *value.Node) {
	if function := call.Get("function"); function.Is(value.Object) {
		call = function
	}
	tool, said := call.Get("name|tool_name"), call.Get("value|text|content")
	switch {
	case tool != nil:
		t.Add(tool.Str() + "(" + call.Get("arguments|input|args|parameters").JSON() + ")")
		t.Add(call.Get("output|result").JSON())
	case said != nil:
		t.AddParts(said)
	default:
		t.Add(call.JSON())
	}
}

// AddFiles adds a placeholder for each attachment in a list, but not for those that an earlier list gave.
func (t *Text) AddFiles(list *value.Node) {
	if list = list.Use().Unpack(); !list.Is(value.Array) {
		return
	}
	word, earlier := "file", t.pieces
	if list.Name.Folded == "images" {
		word = "image"
	}
	for attachment := range list.Children() {
		if piece := Placeholder(word, attachment); !slices.Contains(earlier, piece) {
			t.Add(piece)
		}
	}
}

// Placeholder stands for an image or a file: "[image]", "[file: invoice.pdf]". word is what it is unless it says otherwise.
func Placeholder(word string, part *value.Node) string {
	if inner := part.Get("file|content.file"); inner.Is(value.Object) {
		part = inner
	}
	if media, _, _ := strings.Cut(part.Get("mime_type|content_type|media_type").Str(), "/"); value.In("image audio video", media) {
		word = media
	}
	if title := part.Get("file_name|name|title|attachment_name").Str(); title != "" && len(title) <= 200 {
		return "[" + word + ": " + title + "]"
	}
	return "[" + word + "]"
}
