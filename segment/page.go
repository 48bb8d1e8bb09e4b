// Package segment cuts a conversation into pages. The pages hold every turn once and in order,
// none is empty, and none holds turns of two tickets.
package segment

import "dogear/ingest"

// Page is a run of turns of one conversation.
type Page struct {
	// Number counts from 1. A page that was removed leaves a gap.
	Number int `json:"page"`
	// FirstTurn is the position of Turns[0] in the conversation, from 0.
	FirstTurn int `json:"first_turn"`
	// SourceID is the ticket that the turns come from, where tickets were joined.
	SourceID string `json:"source_id"`
	// Title is the subject of the ticket or conversation, and Attributes are its kept fields.
	Title      string            `json:"title"`
	Attributes map[string]string `json:"attributes"`
	Turns      []ingest.Turn     `json:"turns"`
}

// End is the position of the first turn after the page.
func (p Page) End() int { return p.FirstTurn + len(p.Turns) }
