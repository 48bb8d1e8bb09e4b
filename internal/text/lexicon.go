// Package text splits text of any script into words, folds them to terms, counts model tokens and
// finds secrets. No result depends on what a Lexicon or a cache has seen before.
package text

import (
	"hash/maphash"
	"strings"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"
)

// Term stands for a case-folded stem. Terms are dense from 0 within one Lexicon.
type Term uint32

// Lexicon interns words, so that each spelling is folded, stemmed and measured once. It serves one
// goroutine and only grows: replace it when Len is large.
type Lexicon struct {
	seed      maphash.Seed
	spellings table[spelling]
	byText    table[Term]
	terms     []termEntry
	parts     []Term          // the searchable parts of every compound term
	arena     strings.Builder // holds the terms' text, so that no input buffer is kept alive
	scratch   []Word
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

type termEntry struct {
	text      string
	hash      uint64
	firstPart uint32
	partCount uint8
}

const (
	arenaBlock = 32 << 10
	recentBits = 14
)

// NewLexicon returns an empty Lexicon.
func NewLexicon() *Lexicon {
	return &Lexicon{seed: maphash.MakeSeed(), spellings: newTable[spelling](), byText: newTable[Term]()}
}

// Len is the number of terms. Every Term is below it.
func (l *Lexicon) Len() int { return len(l.terms) }

// TermText gives the folded stem that t stands for.
func (l *Lexicon) TermText(t Term) string { return l.terms[t].text }

// TermHash identifies t's text across lexicons, processes and machines.
func (l *Lexicon) TermHash(t Term) uint64 { return l.terms[t].hash }

// HashTerm is the TermHash of the term with this text.
func HashTerm(text string) uint64 { return xxhash.Sum64String(text) }

// Parts gives the search terms inside the term of a Compound word. The caller must not change them.
func (l *Lexicon) Parts(t Term) []Term {
	e := &l.terms[t]
	return l.parts[e.firstPart:][:e.partCount]
}

// key identifies s[start:end]: by its bytes when they fit, else by a seeded 64-bit hash. With a
// million words, the chance that any two collide is under one in ten million.
func (l *Lexicon) key(s string, start, end int) uint64 {
	size := end - start
	if size > 8 {
		return maphash.String(l.seed, s[start:end])
	}
	if start+8 <= len(s) {
		return load8(s[start:]) & (^uint64(0) >> (uint(64-8*size) & 63))
	}
	var key uint64
	for i := end - 1; i >= start; i-- {
		key = key<<8 | uint64(s[i])
	}
	return key
}

func load8(s string) uint64 {
	_ = s[7]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

// spell returns the entry of the word s[start:end]. It is valid until the next call.
func (l *Lexicon) spell(s string, start, end int) *spelling {
	return l.spellKeyed(l.key(s, start, end), s[start:end])
}

func (l *Lexicon) spellKeyed(key uint64, word string) *spelling {
	if recent := l.recentSlot(key); recent.key == key {
		return &recent.value
	}
	return l.recall(key, word)
}

func (l *Lexicon) recentSlot(key uint64) *slot[spelling] {
	return &l.recent[key*golden>>(64-recentBits)]
}

// recall finds a word that has not been seen lately, or at all. Codes are not kept as spellings:
// most are seen once, and all are quick to analyse again.
func (l *Lexicon) recall(key uint64, word string) *spelling {
	var known *spelling
	if isCode(word) {
		code := l.analyse(word)
		known = &code
	} else if known = l.spellings.find(key); known == nil {
		known = l.spellings.add(key, l.analyse(word))
	}
	if known.rarity == 0 && l.measuring {
		l.measure(known, word)
	}
	recent := l.recentSlot(key)
	*recent = slot[spelling]{key, *known}
	return &recent.value
}

// isCode is true of a long word with two digits or more.
func isCode(word string) bool {
	if len(word) < 8 || word[0] >= utf8.RuneSelf {
		return false
	}
	digits := 0
	for i := range len(word) {
		if word[i]-'0' < 10 {
			digits++
		}
	}
	return digits > 1
}

// intern returns the Term of a folded stem.
func (l *Lexicon) intern(stem string) Term {
	key := l.key(stem, 0, len(stem))
	if known := l.byText.find(key); known != nil {
		return *known
	}
	l.terms = append(l.terms, termEntry{text: l.keep(stem), hash: HashTerm(stem)})
	return *l.byText.add(key, Term(len(l.terms)-1))
}

func (l *Lexicon) keep(s string) string {
	if l.arena.Cap()-l.arena.Len() < len(s) {
		l.arena = strings.Builder{}
		l.arena.Grow(arenaBlock)
	}
	l.arena.WriteString(s)
	return l.arena.String()[l.arena.Len()-len(s):]
}
