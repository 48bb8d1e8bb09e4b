package offline

import (
	"slices"
	"strings"

	"dogear/ingest"
	"dogear/internal/text"
	"dogear/internal/text/quoted"
)

// borrowed gives the spans of a turn that are not worth reading: quoted mail, headers, signatures
// and footers. A forwarded message is worth it. So is a quote that is all that a ticket's first turn
// says, since what it repeats is stored nowhere else. The spans are valid until the next call.
func (c *Conversation) borrowed(p *page, turn int) []quoted.Span {
	if c.verbatim || p.isTitle(turn) {
		return nil
	}
	c.quotes = quoted.Find(c.quotes[:0], p.Turns[turn].Text)
	if p.opens && turn == 0 && len(c.quotes) > 0 && !saysSomething(p.words[:p.turnEnds[0]], c.quotes) {
		for i, span := range c.quotes {
			if span.Kind == quoted.Quote {
				c.quotes[i].End = span.Body
			}
		}
	}
	return slices.DeleteFunc(c.quotes, func(span quoted.Span) bool { return span.Kind == quoted.Forwarded })
}

// saysSomething reports whether the words outside the quotes are more than "Any update?".
func saysSomething(words []text.Word, quotes []quoted.Span) bool {
	const fewest = 2
	own := 0
	for _, w := range words {
		isQuoted := func(span quoted.Span) bool { return span.Start <= int(w.Start) && int(w.Start) < span.End }
		if !w.Shape.Has(skipped|text.Light) && !slices.ContainsFunc(quotes, isQuoted) {
			own++
		}
	}
	return own >= fewest
}

// countTurn adds the words of one turn to the page's postings, but for the borrowed ones.
func (c *Conversation) countTurn(p *page, turn int) {
	offset := 0
	for _, span := range c.borrowed(p, turn) {
		c.countText(p, turn, offset, span.Start)
		offset = span.End
	}
	c.countText(p, turn, offset, len(p.textOf(turn)))
}

// Essentials gives the text of a page's turns without what is borrowed, and without the canned
// replies that hold no likely keyword. A canned fix or outcome stays.
func (c *Conversation) Essentials(page int) []string {
	p := &c.pages[page]
	c.scoreTerms(p)
	texts := make([]string, len(p.Turns))
	for turn := range texts {
		var kept strings.Builder
		source, offset := p.Turns[turn].Text, 0
		for _, span := range append(c.borrowed(p, turn), quoted.Span{Start: len(source), End: len(source)}) {
			c.keepEssentials(&kept, p, turn, offset, span.Start)
			offset = span.End
		}
		texts[turn] = strings.TrimSpace(kept.String())
	}
	return texts
}

// leastEssential is the score of a likely keyword.
const leastEssential = -Unit

func (c *Conversation) keepEssentials(kept *strings.Builder, p *page, turn, offset, limit int) {
	first, last := p.turnBounds(turn)
	first += wordsBefore(p.words[first:last], offset)
	part := p.Turns[turn].Text[offset:limit]
	isLikely := func(ref int32) bool { return ref != noPosting && int32(p.postings[ref].score) >= leastEssential }
	for start, end := range text.Sentences(part) {
		size := wordsBefore(p.words[first:last], offset+end)
		if p.Turns[turn].Role == ingest.User || !c.common.IsCanned(part[start:end]) || slices.ContainsFunc(p.refs[first:first+size], isLikely) {
			kept.WriteString(part[start:end])
		}
		first += size
	}
	kept.WriteString(" ")
}
