// Package offline reads a conversation once, and chooses keywords for its pages without a model.
// Its results depend only on the conversation, the common words and the weights.
package offline

import "dogear/internal/text"

// MaxWords is the most words in a keyword.
const MaxWords = 3

// Ledger holds the bookmarks while they are filled, and keeps the rules.
type Ledger interface {
	// Admit adds a keyword to a page's bookmark, or says which rule it breaks.
	Admit(page int, keyword string) error
	// Room is the tokens that the bookmark has left.
	Room(page int) int
	Keywords(page int) []string
}

// Chooser offers keywords of the conversation that it has read to a Ledger.
type Chooser struct {
	*Conversation
	// Seed is for Random.
	Seed int64

	id     string
	ledger Ledger

	// The rest is the memory of Distinct.
	turns   queue // the open pages, by the score of their best remaining term
	open    []openPage
	queued  block[ranked] // what their queues are cut from
	rising  queue
	phrases []phrase
}

// Choose runs a strategy on the conversation, which has this id.
func (c *Chooser) Choose(strategy func(*Chooser), id string, ledger Ledger) {
	c.id, c.ledger = id, ledger
	strategy(c)
}

// Concreteness is the part of the keywords just chosen that are names, amounts, dates or codes, each
// weighted by its page's share of its uses. TF-IDF mass over all keywords would not do: small talk
// is full of rare words too, and scores above bookings by it.
func (c *Chooser) Concreteness() float64 {
	var total float64
	for page := range c.pages {
		c.focus(page)
		keywords := c.ledger.Keywords(page)
		for _, keyword := range keywords {
			var most float64
			for _, use := range c.postingsOf(keyword) {
				if c.focused.words[use.word].Shape.Has(text.Digit) || use.cues&cueName != 0 {
					most = max(most, float64(use.turns)/float64(c.stats[use.term].turns))
				}
			}
			total += most / float64(len(keywords)*len(c.pages))
		}
	}
	return total
}
