package offline

// firstUses gives the index of each term's first word on the page, less lone letters.
func (p *page) firstUses() []int {
	words := make([]int, 0, len(p.postings))
	for i := range p.postings {
		if use := &p.postings[i]; p.words[use.first].Size > 1 {
			words = append(words, int(use.first))
		}
	}
	return words
}

// offer puts the words at these indexes to the ledger in order, until it has taken enough.
func (l *Chooser) offer(page int, words []int, enough int) {
	p := &l.pages[page]
	for _, word := range words {
		if len(l.ledger.Keywords(page)) >= enough || l.ledger.Room(page) < minKeywordTokens {
			return
		}
		_ = l.ledger.Admit(page, p.keyword(span{word, word}))
	}
}
