package offline

import (
	"slices"
	"strings"

	"dogear/internal/secret"
	"dogear/internal/text"
)

// private is what no keyword may hold.
const private = secret.Secrets | secret.Contacts

// barred is the terms of one conversation that name a secret or a speaker.
type barred struct {
	terms map[text.Term]bar
	// speakers holds some of the names already noted.
	speakers [64]string
}

type bar struct {
	// secretFrom is the number of pages read when the term was first part of a secret, or 0.
	secretFrom int
	// name is set by a speaker's name of one word, and inName by one of several.
	name, inName bool
}

func (c *Conversation) clearBarred() {
	for term := range c.barred.terms {
		c.stats[term].barred = false
	}
	const worthClearing = 64
	if len(c.barred.terms) > worthClearing {
		c.barred.terms = nil
	}
	clear(c.barred.terms)
	clear(c.barred.speakers[:])
}

func (c *Conversation) setBar(term text.Term, b bar) {
	if c.barred.terms == nil {
		c.barred.terms = map[text.Term]bar{}
	}
	c.barred.terms[term], c.stats[term].barred = b, true
}

// noteSecrets bars the words of each secret from the whole conversation, since the same value may
// stand elsewhere without the context that gave it away.
func (c *Conversation) noteSecrets(p *page, turn int) {
	detector := &c.detector
	if p.isTitle(turn) { // it answers no turn
		detector = &secret.Detector{Kinds: private}
	}
	c.spans = detector.Find(c.spans[:0], p.textOf(turn))
	start, end := p.turnBounds(turn)
	for _, span := range c.spans {
		for _, w := range wordsIn(p.words[start:end], span) {
			c.barSecret(w)
		}
	}
	if detector.PointsBack {
		c.barLoneWords(p, turn)
	}
	if detector.SpeaksOfCode && turn > 0 && !p.isTitle(turn) {
		c.barUnnamedNumbers(p, turn-1)
	}
	const recent = 400 // words; what the page has just spoken of is its topic, and no private value
	for _, span := range detector.Suspects {
		for _, w := range wordsIn(p.words[start:end], span) {
			isTopic := slices.ContainsFunc(p.words[max(start, recent)-recent:start], func(earlier text.Word) bool { return earlier.Term == w.Term })
			if !isTopic && !w.Shape.Has(skipped) && c.kindOf(w)&trouble == 0 {
				c.barSecret(w)
			}
		}
	}
}

// barLoneWords bars each of the last few turns before this one that is a single word.
func (c *Conversation) barLoneWords(p *page, turn int) {
	const farthest = 3
	for earlier := max(turn-farthest, 0); earlier < turn; earlier++ {
		if start, end := p.turnBounds(earlier); !strings.Contains(strings.TrimSpace(p.textOf(earlier)), " ") {
			for _, w := range p.words[start:end] {
				c.barSecret(w)
			}
		}
	}
}

// barUnnamedNumbers bars the long numbers of a turn that are no amounts and have no noun before them.
func (c *Conversation) barUnnamedNumbers(p *page, turn int) {
	start, end := p.turnBounds(turn)
	sourceOf := func(word int) string { return p.textOf(p.turnOf(word)) }
	for i := start; i < end; i++ {
		w := p.words[i]
		if w.Shape.Has(text.Numeral) && kindOfCode(p.textOf(turn)[w.Start:w.End()]) != harmless && !isExplained(p.words[:end], i, codeLike, sourceOf) {
			c.barSecret(w)
		}
	}
}

// wordsIn gives the words that a span touches.
func wordsIn(words []text.Word, span secret.Span) []text.Word {
	first := wordsBefore(words, span.Start)
	for first > 0 && words[first-1].End() > span.Start {
		first--
	}
	return words[first:wordsBefore(words, span.End)]
}

func (c *Conversation) barSecret(w text.Word) {
	if b := c.barred.terms[w.Term]; w.HasTerm() && b.secretFrom == 0 {
		b.secretFrom = len(c.pages)
		c.setBar(w.Term, b)
	}
}

// IsSecret reports whether the term is part of a secret on one of the first pages.
func (c *Conversation) IsSecret(term text.Term, pages int) bool {
	if !c.stats[term].barred {
		return false
	}
	from := c.barred.terms[term].secretFrom
	return 0 < from && from <= pages
}

func (c *Conversation) noteSpeaker(name string) {
	if name == "" {
		return
	}
	noted := &c.barred.speakers[(7*len(name)+int(name[0])+3*int(name[len(name)-1]))%len(c.barred.speakers)]
	if *noted == name {
		return
	}
	if *noted = name; isRoleName(name) {
		return
	}
	c.scratch = c.Scan(c.scratch[:0], name)
	for _, w := range c.scratch {
		if w.HasTerm() {
			b, several := c.barred.terms[w.Term], strings.Contains(name, " ")
			b.name, b.inName = b.name || !several, b.inName || several
			c.setBar(w.Term, b)
		}
	}
}

func isRoleName(speaker string) bool {
	for _, role := range [...]string{"user", "assistant", "system", "tool", "agent", "customer", "human", "bot", "model", "admin", "support", "client"} {
		if len(speaker) == len(role) && strings.EqualFold(speaker, role) {
			return true
		}
	}
	return false
}

// everydayRarity is the most that a word of a speaker's name may have and still pass for an everyday one.
const everydayRarity = 150

// isBarred is true of a secret and of a speaker's name, but not of the everyday use of a word of
// a longer name, as "project" is of "Project Manager".
func (c *Conversation) isBarred(w text.Word) bool {
	if !c.stats[w.Term].barred {
		return false
	}
	b := c.barred.terms[w.Term]
	return b.secretFrom > 0 || b.name || w.Shape.Has(text.Capital|text.Unspaced) || w.Rarity > everydayRarity
}
