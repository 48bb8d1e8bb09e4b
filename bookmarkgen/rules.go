package bookmarkgen

import (
	"errors"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"dogear/bookmarkgen/internal/offline"
	"dogear/internal/secret"
	"dogear/internal/text"
)

// MaxWords is the most words in a keyword.
const MaxWords = offline.MaxWords

const digits = "0123456789"

// The ways to break a rule.
var (
	errForges   = errors.New("holds a bracket, a comma, a control character or stray space")
	errWords    = errors.New("is not one to three words")
	errSecret   = errors.New("holds a secret or a contact detail")
	errBareCode = errors.New("holds a long number or a code, and nothing says what it is")
	errOverlap  = errors.New("is in another bookmark, or twice in this one")
	errReserved = errors.New("looks like the position of a page")
	errBudget   = errors.New("does not fit the token budget")
	errEmpty    = errors.New("the bookmark is empty")
)

// ledger holds the bookmarks of one conversation while they are filled.
type ledger struct {
	lex          *text.Lexicon
	conversation *offline.Conversation
	job          Job
	budget       int
	overlaps     bool
	// stored is set while bookmarks are checked. What explained a code may have been forgotten since.
	stored bool
	// secretPages is how many pages, from the first, have secrets that count.
	secretPages int
	entries     []entry
	holder      map[uint64]int // a keyword's key -> the last page to take it
	words       []text.Word
}

// entry is the bookmark of one page so far.
type entry struct {
	keywords []string
	left     int // tokens
	// position says which page this one continues or ends. It is shown if it has room reserved, or if there are no keywords.
	position string
	reserved bool
}

// open starts the bookmarks of the conversation just read. Kept ones have no room left.
func (g *ledger) open(job Job, overlaps bool) {
	clear(g.entries) // their keywords keep input buffers alive
	g.job, g.overlaps, g.stored, g.secretPages, g.entries = job, overlaps, false, len(job.Pages), g.entries[:0]
	if g.holder == nil || len(g.holder) > 1<<6 {
		g.holder = make(map[uint64]int, 1<<4)
	}
	clear(g.holder)
	for i, p := range g.job.Pages {
		if !g.job.Keeps(i) {
			g.entries = append(g.entries, entry{left: g.budget - frameTokens(p.Number)})
			continue
		}
		g.entries = append(g.entries, entry{keywords: g.job.Kept[i].Keywords})
		for _, keyword := range g.job.Kept[i].Keywords {
			g.holder[g.keyOf(keyword)] = i
		}
	}
}

// Admit adds a keyword to a page's bookmark, or says which rule it breaks. It is the only way in.
func (g *ledger) Admit(page int, keyword string) error {
	e := &g.entries[page]
	if err := checkForm(keyword); err != nil {
		return err
	}
	key := g.keyOf(keyword)
	holder, taken := g.holder[key]
	switch {
	case len(g.words) == 0:
		return errWords
	case taken && (!g.overlaps || holder == page):
		return errOverlap
	case g.holdsSecret(keyword):
		return errSecret
	case !g.stored && g.conversation.HasBareCode(page, keyword, g.words):
		return errBareCode
	case g.isReserved(keyword):
		return errReserved
	}
	tokens := g.tokensOf(keyword)
	if tokens > e.left {
		return errBudget
	}
	if e.keywords == nil {
		e.keywords = make([]string, 0, min(e.left/3, 8))
	}
	e.keywords, e.left, g.holder[key] = append(e.keywords, keyword), e.left-tokens, page
	return nil
}

// Room is the tokens that a page's bookmark has left.
func (g *ledger) Room(page int) int { return g.entries[page].left }

// Keywords gives a page's bookmark so far.
func (g *ledger) Keywords(page int) []string { return g.entries[page].keywords }

// checkForm refuses what could end a keyword, a bookmark or a line, or hide from a reader.
func checkForm(keyword string) error {
	spaces, previous := 0, ' '
	for _, r := range keyword {
		switch {
		case r == ' ' && previous != ' ':
			spaces++
		case 'a' <= r && r <= 'z', text.ScriptOf(r) != text.Spaced:
		case forges(r):
			return errForges
		}
		previous = r
	}
	if previous == ' ' || spaces >= MaxWords {
		return errWords
	}
	return nil
}

func forges(r rune) bool {
	if r <= unicode.MaxASCII {
		return r <= ' ' || strings.IndexByte(",[](){}<>\x7f", byte(r)) >= 0
	}
	return strings.ContainsRune("，、﹐﹑､،\uFFFD", r) || unicode.In(r, unicode.C, unicode.Z, unicode.Ps, unicode.Pe)
}

// keyOf is the same for keywords that differ only in case, inflection, punctuation, function words
// or word order, within one Labeller. It leaves the keyword's words in g.words.
func (g *ledger) keyOf(keyword string) uint64 {
	g.words = g.conversation.Scan(g.words[:0], keyword)
	var key uint64
	for _, w := range g.words {
		switch {
		case !w.HasTerm():
			key += text.HashTerm(keyword[w.Start:w.End()])
		case w.Shape.Has(text.Compound):
			for _, part := range g.lex.Parts(w.Term) {
				key += scatter(part)
			}
		case !w.Shape.Has(text.Function):
			key += scatter(w.Term)
		}
	}
	return key
}

// scatter spreads a term over 64 bits, so that sums of different terms differ. It is SplitMix64, whose
// steps often double their result when their input doubles; the seed keeps inputs from being multiples of each other.
func scatter(term text.Term) uint64 {
	const seed = 0x243F6A8885A308D3
	x := seed + uint64(term)*0x9E3779B97F4A7C15
	x = (x ^ x>>30) * 0xBF58476D1CE4E5B9
	x = (x ^ x>>27) * 0x94D049BB133111EB
	return x ^ x>>31
}

// holdsSecret reports whether the keyword last given to keyOf shares a word with a secret of the
// conversation, or brings one of its own, as a model's keyword may.
func (g *ledger) holdsSecret(keyword string) bool {
	invented := false
	for _, w := range g.words {
		if !w.HasTerm() {
			continue
		}
		if g.conversation.IsSecret(w.Term, g.secretPages) || w.Shape.Has(text.Compound) && g.holdsSecretPart(w.Term) {
			return true
		}
		invented = invented || w.Shape.Has(text.Digit|text.Compound) && !g.conversation.Holds(w.Term)
	}
	if !invented {
		return false
	}
	detector := secret.Detector{Kinds: secret.Secrets | secret.Contacts}
	return len(detector.Find(nil, keyword)) > 0
}

// holdsSecretPart ignores short parts: the "1" of a phone number says nothing about "1.5".
func (g *ledger) holdsSecretPart(compound text.Term) bool {
	return slices.ContainsFunc(g.lex.Parts(compound), func(part text.Term) bool {
		return g.conversation.IsSecret(part, g.secretPages) && len(g.lex.TermText(part)) > 3
	})
}

// frameTokens counts "[p", the page number in groups of three digits, and ":".
func frameTokens(number int) int {
	tokens := 3
	for ; number > 999; number /= 1000 {
		tokens++
	}
	return tokens
}

// tokensOf counts the keyword last given to keyOf, with the space before it and the comma or bracket
// after it. No token spans a space, so the counts of a bookmark's keywords add up.
func (g *ledger) tokensOf(keyword string) int {
	tokens, end := 1, -1
	for _, w := range g.words {
		if int(w.Start) != end+1 || end >= 0 && keyword[end] != ' ' {
			break
		}
		tokens, end = tokens+g.lex.WordTokens(keyword[w.Start:w.End()]), w.End()
	}
	switch {
	case end == len(keyword) && endsPlainly(keyword):
		return tokens
	case endsPlainly(keyword):
		return 1 + text.CountTokens(" "+keyword)
	}
	return max(text.CountTokens(" "+keyword+","), text.CountTokens(" "+keyword+"]"))
}

// endsPlainly reports whether punctuation after the keyword is sure to be a token of its own.
func endsPlainly(keyword string) bool {
	last, _ := utf8.DecodeLastRuneInString(keyword)
	return unicode.IsLetter(last) || unicode.IsDigit(last)
}
