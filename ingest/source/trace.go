package source

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"dogear/ingest/internal/value"
)

// readTrace reads the input and output of one call of an application.
func (c *collector) readTrace(input, output, id, when *Value) {
	c.Texts = append(c.Texts, c.Value)
	hasHistory := c.readSide(User, input)
	asked := len(c.Messages)
	c.readSide(Assistant, output)
	// A graph returns its whole state, which then has the input in it.
	if asked > 0 && slices.ContainsFunc(c.Messages[asked:], func(m Message) bool { return m.Role == User && m.Text == c.Messages[asked-1].Text }) {
		c.Messages, hasHistory = slices.Delete(c.Messages, 0, asked), true
	}
	at := c.timeIn(when, nil)
	for i := range c.Messages {
		c.Messages[i].Time, c.Messages[i].ID = at, id.Use().Label()+"."+strconv.Itoa(i)
	}
	if hasHistory {
		nameByContent(c.Messages)
	}
}

// readSide reads whatever an application passed or returned, and reports whether that was messages.
func (c *collector) readSide(role Role, v *Value) bool {
	const wrappers = "messages|kwargs.messages|choices.0.message|generations.0.0.message|generations.0.message|generations.0.0.text|" +
		"input|question|query|prompt|message|output|answer|response|result|args.0"
	for v = v.Use().Unpack(); c.shapeOf(v, 0) != oneMessage && v.Get(wrappers) != nil; {
		if history := v.Get("chat_history|history"); c.shapeOf(history, 0) == messageList {
			c.readSide(role, history)
		}
		v = v.Get(wrappers)
	}
	first := len(c.Messages)
	switch found := c.shapeOf(v, 0); {
	case found == oneMessage:
		c.readMessage(v)
	case found != noChat && v.Is(value.Array):
		c.readList(v)
	case v.IsContainer() && v.Get("text|content") == nil && !v.First().Is(value.Object):
		c.add(Message{Role: role, Text: v.JSON()})
	case v != nil:
		c.addParts(Message{Role: role}, v)
	}
	// One party is "ai" in this trace's output and "assistant" in the next one's input.
	for i := range c.Messages[first:] {
		m := &c.Messages[first+i]
		m.Speaker = cmp.Or(m.Role.String(), m.Speaker)
	}
	return v.Is(value.Array) || first > 0 || len(c.Messages) > 1
}

// nameByContent gives a message the same id in every trace that repeats it, so that it is stored once.
// The id covers the other half of its exchange, and how often that exchange has occurred.
func nameByContent(messages []Message) {
	occurred := map[uint64]uint64{}
	for i, m := range messages {
		var other string
		if m.Role == User && i+1 < len(messages) {
			other = messages[i+1].Text
		} else if m.Role != User && m.Role != System && i > 0 {
			other = messages[i-1].Text
		}
		sum := xxhash.Sum64String(m.Speaker + "\x00" + m.Text + "\x00" + strings.TrimSpace(other))
		messages[i].ID = strconv.FormatUint(sum+occurred[sum], 16)
		occurred[sum]++
	}
}
