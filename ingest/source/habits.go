package source

import "strings"

// Habits is what the first records of a file show about how to read the others.
type Habits struct {
	// Singles counts the records that are one message or pair, and Wholes the conversations.
	Singles, Wholes int
	// names holds the names in messages that have a text.
	names map[string]bool
	// corresponds is set if replies have the type "Correspond", beside which a "Comment" is for staff only.
	corresponds bool
}

// Add takes in a record that has messages.
func (h *Habits) Add(r *Record) {
	if r.Kind == Whole {
		h.Wholes++
	} else {
		h.Singles++
	}
	if h.names == nil {
		h.names = map[string]bool{}
	}
	for _, message := range r.Texts {
		for member := range message.Children() {
			if len(h.names) < 256 {
				h.names[member.Name.Text] = true
			}
			h.corresponds = h.corresponds || strings.HasSuffix(member.Name.Folded, "type") && strings.EqualFold(member.Text, "correspond")
		}
	}
}
