package source

import (
	"cmp"
	"slices"
	"strings"

	"dogear/ingest/internal/fields"
	"dogear/ingest/internal/value"
)

type (
	// Value is a record of a file, or a field of one, as a tree.
	Value = value.Node
	// Problem is why a record cannot be read: a Reason to count by, and a Detail with the remedy.
	Problem = value.Problem
)

// Role is the side that a speaker is on.
type Role uint8

// The roles. Whether System prompts or answers shows only in the whole conversation.
const (
	Unknown Role = iota
	User
	Assistant
	Tool
	System
)

func (r Role) String() string { return [...]string{"", "user", "assistant", "tool", "system"}[r] }

// Message is what one party said.
type Message struct {
	Speaker, Text, ID string
	// Time is in microseconds since 1970, or zero.
	Time int64
	Role Role
	// answers is set for the second half of a pair.
	answers bool
}

// Kind is how a record stands to its conversation.
type Kind uint8

// The kinds of record.
const (
	Nothing  Kind = iota // it has no messages
	Whole                // a conversation from its start
	Row                  // a piece of the conversation that its ID names
	Loose                // messages that name no conversation; an ID names the file's
	Exchange             // a prompt and its response that name no conversation; the ID is the record's own
)

// Skip is a reason for leaving something out on purpose.
type Skip string

// The reasons. The exported ones are for the caller to count.
const (
	emptyMessage      Skip = "empty message"
	emptyRecord       Skip = "empty record"
	internalNote      Skip = "internal note"
	draft             Skip = "draft"
	deleted           Skip = "deleted message"
	reasoning         Skip = "reasoning"
	hidden            Skip = "hidden message"
	event             Skip = "event"
	branch            Skip = "abandoned branch"
	subagent          Skip = "step of a subagent or trace"
	otherList         Skip = "second list of messages"
	otherText         Skip = "text beside the messages"
	otherData         Skip = "data beside the chat"
	EmptyConversation Skip = "empty conversation"
	SystemPrompt      Skip = "system prompt"
	RepeatedHeader    Skip = "repeated header"
	Unmatched         Skip = "not matched by --where"
)

// Record is what a value says about a conversation. A Reader reuses it, and its slices, for the next.
type Record struct {
	Problem *Problem
	// Source is empty for the generic reader.
	Source    string
	Kind      Kind
	ID, Title string
	// Notes are the internal notes that were skipped, as they would stand if they were public.
	Messages, Notes []Message
	// Skips has a reason for each thing that was left out.
	Skips []Skip
	// Value is the record, and Texts are the values of its messages that have a field for text.
	Value *Value
	Texts []*Value
	// OwnID is the plain "id" of a single message, and ReplyTo the field that names the message it answers.
	OwnID   string
	ReplyTo *Value
	// Listed is set inside a wrapper, where a message cannot be part of a file of messages.
	Listed bool
	// HasSystem is set if a message may have the role System.
	HasSystem bool
	// Spare is set if the generic reader passed over a field that may hold prose.
	Spare bool

	// outer holds the objects around the record, innermost first.
	outer []*Value
	owner string
	// taken holds the first value that was read for each of Roles.
	taken [fields.Title + 1]*Value
}

// Count notes that n things were left out.
func (r *Record) Count(reason Skip, n int) {
	for range n {
		r.Skips = append(r.Skips, reason)
	}
}

// FieldNames gives the name of the field that was read for each of Roles.
func (r *Record) FieldNames() map[string]string {
	names := map[string]string{}
	for i, role := range Roles() {
		if n := r.taken[i+1]; n != nil && n.Name.Text != "" {
			names[role] = n.Name.Text
		}
	}
	return names
}

// Field gives the value at a dotted path in the record, around it, or in one of its messages.
// It is nil if none of them has the field, and blank if none has a value.
func (r *Record) Field(path string) (found *Value) {
	if path == Owner {
		return r.Value.Get(r.owner)
	}
	for _, places := range [][]*Value{{r.Value}, r.outer, r.Texts} {
		for _, place := range places {
			if found = cmp.Or(place.Follow(path), found); !found.Blank() {
				return found.Use()
			}
		}
	}
	return found
}

// HasOwner reports whether the record's source has a field for the customer.
func (r *Record) HasOwner() bool { return r.owner != "" }

// LeftOut calls visit for each field that was not read, with the prose in it that no message repeats.
func (r *Record) LeftOut(visit func(path string, prose []string)) {
	visitUnused(r.Value, "", func(path string, field *Value) {
		var prose []string
		// A second text or title is another form of the first, and what stands aside is never chat.
		if f := fields.Of(field); f != fields.Text && f != fields.Title && !fields.IsAside(field) {
			prose = slices.DeleteFunc(appendProse(nil, field), r.repeats)
		}
		visit(path, prose)
	})
}

// repeats reports a text that one of the first or the last messages has too, or that has a long one in it.
func (r *Record) repeats(text string) bool {
	const some = 64
	text = strings.TrimRight(text, ".… \n")
	same := func(m Message) bool {
		return strings.Contains(m.Text, text) || len(m.Text) > len(text)/2 && strings.Contains(text, m.Text)
	}
	all := r.Messages
	return slices.ContainsFunc(all[:min(len(all), some)], same) || slices.ContainsFunc(all[max(0, len(all)-some):], same) || slices.ContainsFunc(r.Notes, same)
}

func visitUnused(v *Value, prefix string, visit func(string, *Value)) {
	for c := range v.Unpack().Children() {
		if c.Used || c.Blank() {
			continue
		}
		path := prefix
		if c.Name.Text != "" {
			path = strings.TrimPrefix(prefix+"."+c.Name.Shown(), ".")
		}
		if isPartlyUsed(c) {
			visitUnused(c, path, visit)
		} else {
			visit(path, c)
		}
	}
}

func isPartlyUsed(v *Value) bool {
	for c := range v.Unpack().Children() {
		if c.Used || isPartlyUsed(c) {
			return true
		}
	}
	return false
}

func appendProse(prose []string, v *Value) []string {
	if v = v.Unpack(); v.IsString() && fields.IsProse(v.Text) {
		return append(prose, v.Text)
	}
	for c := range v.Children() {
		prose = appendProse(prose, c)
	}
	return prose
}

// InOrder turns messages round if their times fall and never rise. A prompt stays before its response.
func InOrder(messages []Message) {
	fell, last := false, int64(0)
	for i := range messages {
		if when := messages[i].Time; when != 0 {
			if last != 0 && when > last {
				return
			}
			fell, last = fell || when < last, when
		}
	}
	if !fell {
		return
	}
	for i := 1; i < len(messages); i++ {
		if messages[i].answers {
			messages[i-1], messages[i] = messages[i], messages[i-1]
		}
	}
	slices.Reverse(messages)
}
