// Package text splits text of any script into words, folds them to terms and counts model tokens.
// Pages, queries and keywords all pass through the same analysis, so a word is found whatever its
// case, accents, width, vowel marks, English ending, Korean particle or Arabic prefix, and a number
// whatever its thousands separators. Every term is valid UTF-8. No result depends on what a Lexicon
// has seen before.
package text

import (
	"hash/maphash"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// Term stands for a folded stem. Terms are dense from 0 within one Lexicon.
type Term = uint32

// Lexicon interns words, so that each spelling is folded, stemmed and measured once. It serves one
// goroutine and only grows: replace it when Len is large.
type Lexicon struct {
	seed      maphash.Seed
	spellings table[spelling]
	byText    table[Term]
	terms     []termEntry
	parts     []Term             // the searchable parts of every compound term
	arena     []*strings.Builder // holds the terms' text, so that no input buffer is kept alive
	scratch   []Word
	waiting   []waitingWord
	fetched   uint64 // only keeps the compiler from dropping the loads of complete
	// These three are keyed like spellings, and hold only the few words that need them.
	pairs     table[Term]    // character pairs that only search needs
	nounSizes table[uint8]   // the bytes of a Korean word that come before its particle
	listings  table[listing] // the languages of each function word that is not only English
	// kanaPairs holds most pairs of Japanese, close enough together to stay in the processor's cache.
	kanaPairs [kanaCount][kanaCount]Term
	// measuring is set by the first Scan. Search alone never loads the token vocabulary.
	measuring bool
	// recent copies the spellings last looked up. The common words of a large table lie far apart,
	// and here they stay in the processor's cache.
	recent [1 << recentBits]slot[spelling]
}

// spelling is what a Lexicon remembers of a word as it was written.
type spelling struct {
	term   Term
	shape  Shape
	rarity uint8 // 0 until measured
	tokens uint8 // 0 until counted
}

// termEntry holds no pointer, so the collector never walks the terms.
type termEntry struct {
	at        uint32 // its text: a block of the arena, times arenaBlock, plus an offset
	firstPart uint32
	size      uint16
	partCount uint8
}

const (
	arenaBlock = 32 << 10
	recentBits = 13
)

// NewLexicon returns an empty Lexicon.
func NewLexicon() *Lexicon {
	return &Lexicon{
		seed: maphash.MakeSeed(), spellings: newTable[spelling](), byText: newTable[Term](),
		pairs: newTable[Term](), nounSizes: newTable[uint8](), listings: newTable[listing](),
	}
}

// Len is the number of terms. Every Term is below it.
func (l *Lexicon) Len() int { return len(l.terms) }

// TermText gives the folded stem that t stands for.
func (l *Lexicon) TermText(t Term) string {
	e := l.terms[t]
	return l.arena[e.at/arenaBlock].String()[e.at%arenaBlock:][:e.size]
}

// HashTerm identifies the text of a term across lexicons, processes and machines.
func HashTerm(text string) uint64 { return xxhash.Sum64String(text) }

// Parts gives the search terms inside the term of a Compound word. The caller must not change them.
func (l *Lexicon) Parts(t Term) []Term {
	e := &l.terms[t]
	return l.parts[e.firstPart:][:e.partCount]
}

// intern returns the Term of a folded stem.
func (l *Lexicon) intern(stem string) Term {
	key := l.keyOf(stem)
	if known := l.byText.find(key); known != nil {
		return *known
	}
	l.terms = append(l.terms, termEntry{at: l.keep(stem), size: uint16(len(stem))})
	return *l.byText.add(key, Term(len(l.terms)-1))
}

// keep copies s into the arena. Folding makes a word at most eleven times as long, so it fits a block.
func (l *Lexicon) keep(s string) (at uint32) {
	if len(l.arena) == 0 || l.arena[len(l.arena)-1].Len()+len(s) >= arenaBlock {
		l.arena = append(l.arena, new(strings.Builder))
		l.arena[len(l.arena)-1].Grow(arenaBlock)
	}
	block := l.arena[len(l.arena)-1]
	block.WriteString(s)
	return uint32((len(l.arena)-1)*arenaBlock + block.Len() - len(s))
}
