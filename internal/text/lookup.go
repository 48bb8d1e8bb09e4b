package text

import (
	"hash/maphash"
	"unicode/utf8"
)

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

// pendingWord is a word that was not among the recent spellings.
type pendingWord struct {
	text  string
	key   uint64
	index int
}

// maxPending is about as many slots as stay in the nearest cache between being fetched and used.
const maxPending = 128

// appendKeyed appends a word. If it has not been seen lately, resolve fills it in later.
func (l *Lexicon) appendKeyed(dst []Word, key uint64, word string, start int, shape Shape) []Word {
	dst = append(dst, Word{})
	w := &dst[len(dst)-1]
	recent := l.recentSlot(key)
	w.Start, w.Size = uint32(start), uint8(len(word))
	if recent.key == key {
		w.Term, w.Shape, w.Rarity = recent.value.term, shape|recent.value.shape, recent.value.rarity
		return dst
	}
	w.Shape = shape
	if l.pending = append(l.pending, pendingWord{word, key, len(dst) - 1}); len(l.pending) == maxPending {
		l.resolve(dst)
	}
	return dst
}

// resolve looks up the pending words. It first reads all their slots, so that the waits for memory overlap.
func (l *Lexicon) resolve(words []Word) {
	var sum uint64
	for i := range l.pending {
		sum += l.spellings.home(l.pending[i].key).key
	}
	l.fetched = sum
	for i := range l.pending {
		p := &l.pending[i]
		w, known := &words[p.index], l.spellKeyed(p.key, p.text)
		w.Term, w.Shape, w.Rarity, p.text = known.term, w.Shape|known.shape, known.rarity, ""
	}
	l.pending = l.pending[:0]
}
