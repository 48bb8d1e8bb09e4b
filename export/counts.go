package export

import (
	"dogear/ingest"
	"dogear/internal/text"
)

// Counts measures some conversations.
type Counts struct {
	Conversations int `json:"conversations"`
	Pages         int `json:"pages"`
	Turns         int `json:"turns"`
	// Bytes is the size of the turns before compression.
	Bytes int `json:"text_bytes"`
	// TextTokens and BookmarkTokens are estimates.
	TextTokens     int `json:"text_tokens"`
	BookmarkTokens int `json:"bookmark_tokens"`
	FallbackPages  int `json:"fallback_pages"`
}

// Add adds other to c, times sign.
func (c *Counts) Add(other Counts, sign int) {
	c.Conversations += sign * other.Conversations
	c.Pages += sign * other.Pages
	c.Turns += sign * other.Turns
	c.Bytes += sign * other.Bytes
	c.TextTokens += sign * other.TextTokens
	c.BookmarkTokens += sign * other.BookmarkTokens
	c.FallbackPages += sign * other.FallbackPages
}

// Counts measures the conversation.
func (c *Conversation) Counts() Counts {
	total := Counts{Conversations: min(len(c.Pages), 1)}
	for i, page := range c.Pages {
		total.Add(pageCounts(page.Turns, c.Bookmarks[i].Keywords), 1)
		if c.Bookmarks[i].Fallback {
			total.FallbackPages++
		}
	}
	return total
}

func pageCounts(turns []ingest.Turn, keywords []string) Counts {
	page := Counts{Pages: 1, Turns: len(turns)}
	rendered := len("[p1]")
	for _, keyword := range keywords {
		rendered += len(", ") + len(keyword)
	}
	page.BookmarkTokens = (rendered + 3) / 4 // as text.EstimateTokens would, without building the string
	for i := range turns {
		turn := &turns[i]
		page.Bytes += len(turn.Text) + len(turn.Speaker) + len(turn.ID)
		page.TextTokens += text.EstimateTokens(turn.Text)
	}
	return page
}

// Weight is about the memory that the conversations take in a Builder.
func (c Counts) Weight() int { return c.Bytes + 8*c.Turns + 200*c.Pages + 200*c.Conversations }
