// Package offline reads a conversation once, and chooses keywords for its pages without a model.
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
	Conversation
	Common *Common
	Tokens int
	Seed   int64

	id         string
	ledger     Ledger
	allocation allocation
}

// NewChooser returns a Chooser that interns words in lex.
func NewChooser(lex *text.Lexicon) *Chooser { return &Chooser{Conversation: Conversation{lex: lex}} }

// Choose runs a strategy on the conversation with this id.
func (l *Chooser) Choose(strategy func(*Chooser), id string, ledger Ledger) {
	l.id, l.ledger = id, ledger
	strategy(l)
}

// AppendTerms appends the search terms of a page's turns.
func (r *Conversation) AppendTerms(dst []text.Term, page int) []text.Term {
	p := &r.pages[page]
	for i := range p.Turns {
		dst = r.lex.AppendWordTerms(dst, p.wordsOfTurn(i), p.Turns[i].Text)
	}
	return dst
}

// Scan appends the words of s.
func (r *Conversation) Scan(dst []text.Word, s string) []text.Word { return r.scan(dst, s) }

// IsSecret reports whether the term is part of a secret on one of the first pages.
func (r *Conversation) IsSecret(term text.Term, pages int) bool {
	return r.isSecret(term, r.firstSerial+uint32(pages)-1)
}

// Holds reports whether some page uses the term.
func (r *Conversation) Holds(term text.Term) bool { return r.stats[term].seenAt >= r.firstSerial }

// Uses counts, for each keyword, the page's uses of its words.
func (r *Conversation) Uses(page int, keywords []string) []int {
	r.focus(page)
	uses := make([]int, len(keywords))
	for i, keyword := range keywords {
		for _, use := range r.postingsOf(keyword) {
			uses[i] += int(use.uses)
		}
	}
	return uses
}

// Concreteness is the part of the keywords just given that are names, amounts, dates or codes, each
// weighted by its page's share of its uses. TF-IDF mass over all keywords would not do: small talk
// is full of rare words too, and scores above bookings by it.
func (l *Chooser) Concreteness() float64 {
	var total float64
	for page := range l.pages {
		l.focus(page)
		keywords := l.ledger.Keywords(page)
		for _, keyword := range keywords {
			var most float32
			for _, p := range l.postingsOf(keyword) {
				if p.shape.Has(text.Digit) || p.cues&cueName != 0 {
					most = max(most, l.share(p))
				}
			}
			total += float64(most) / float64(len(keywords)*len(l.pages))
		}
	}
	return total
}
