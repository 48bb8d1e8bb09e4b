package export

import (
	"dogear/ingest"
	"dogear/segment"
)

// Page is a row of the archive: a page with its conversation's id and its bookmark's keywords.
type Page struct {
	ConversationID string `json:"conversation_id"`
	segment.Page
	Keywords []string `json:"keywords"`
}

// Hit is a page that a query found.
type Hit struct {
	Page
	Score   float64 `json:"score"`
	Snippet string  `json:"snippet"`
}

// Line is the bookmarks of one conversation, as a line of a bookmarks file holds them.
type Line struct {
	ConversationID string  `json:"conversation_id"`
	Pages          []Entry `json:"pages"`
	// Ungrouped and Pieces serve updates; ingest.Conversation explains them.
	Ungrouped bool           `json:"ungrouped,omitzero"`
	Pieces    []ingest.Piece `json:"pieces,omitempty"`
}

// Entry is the bookmark of one page.
type Entry struct {
	Page      int      `json:"page"`
	FirstTurn int      `json:"first_turn"`
	TurnCount int      `json:"turn_count"`
	Keywords  []string `json:"keywords"`
	Strategy  string   `json:"strategy"`
	// Fallback marks offline keywords that stand in for a model's until a later run gets those.
	Fallback bool   `json:"fallback,omitzero"`
	Part     string `json:"part"`
}
