package offline

import "dogear/internal/text"

// dropsNegation reports whether a phrase would say the opposite of its page, as "close my account"
// does of "don't close my account", and "printer werkt" of "printer werkt niet".
func (c *Conversation) dropsNegation(p *page, use *posting, at span) bool {
	isTopic := at.first == at.last && use.uses > 1 // its other uses need not be denied
	if isTopic || c.negation(p.words[at.first]) != "" {
		return false
	}
	s, before := &p.sentences[use.sentence], at.first
	if class := p.classBeside(s, before, -1); (class == function || class == filler) && c.negation(p.words[before-1]) == "" {
		before-- // "not yet arrived", "not in stock"
	}
	if p.classBeside(s, before, -1) != noWord && c.negation(p.words[before-1]) != "" {
		return true
	}
	if at.first == at.last || p.words[at.last].Shape.Has(text.Capital) || p.classBeside(s, at.last, +1) == noWord {
		return false
	}
	after := c.negation(p.words[at.last+1])
	return after == "nicht" || after == "niet" || after == "pas"
}

// negation gives the stem of a word such as "not", or "". That of "didn't" is "not".
func (c *Conversation) negation(w text.Word) string {
	if c.kindOf(w)&trouble == 0 {
		return ""
	}
	switch stem := c.lex.TermText(w.Term); stem {
	case "not", "no", "never", "cannot", "cant", "dont", "wont", "didnt", "doesnt", "isnt", "hasnt", "havent", "wasnt",
		"nicht", "kein", "keinen", "nie", "niet", "geen", "nooit", "pas", "nao", "nunca", "non":
		return stem
	}
	return ""
}
