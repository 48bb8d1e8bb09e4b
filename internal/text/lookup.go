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

func (l *Lexicon) keyOf(word string) uint64 { return l.key(word, 0, len(word)) }

func load8(s string) uint64 {
	_ = s[7]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

// appendWord appends a word that has this key. If it has not been seen lately, it waits for complete.
func (l *Lexicon) appendWord(dst []Word, key uint64, word string, start int, shape Shape) []Word {
	dst = append(dst, Word{}) // filling it in place is quicker than copying in narrow fields
	w := &dst[len(dst)-1]
	w.Start, w.Shape, w.Size = uint32(start), shape, uint8(len(word))
	if recent := l.recentSlot(key); recent.key == key {
		w.take(&recent.value)
	} else {
		l.waiting = append(l.waiting, waitingWord{key, word, len(dst) - 1})
	}
	return dst
}

func (w *Word) take(known *spelling) {
	w.Term, w.Shape, w.Rarity = known.term, w.Shape|known.shape, known.rarity
	if w.Shape.Has(Whole) {
		w.Shape &^= Foreign | Light // Chinese particles are ordinary kanji
	}
}

// waitingWord is one that has yet to be looked up, and its index among the words scanned.
type waitingWord struct {
	key  uint64
	word string
	at   int
}

// complete looks up the words that wait. Most lie outside the processor's cache, so it first reads
// all their slots in a loop without branches, where the loads overlap.
func (l *Lexicon) complete(words []Word) []Word {
	for _, w := range l.waiting {
		l.fetched += l.spellings.home(w.key).key
	}
	for _, w := range l.waiting {
		words[w.at].take(l.spell(w.key, w.word))
	}
	clear(l.waiting)
	l.waiting = l.waiting[:0]
	return words
}

// spell returns the entry of a word with this key. It is valid until the next call.
func (l *Lexicon) spell(key uint64, word string) *spelling {
	recent := l.recentSlot(key)
	if recent.key != key {
		l.lookUp(recent, key, word)
	}
	return &recent.value
}

func (l *Lexicon) recentSlot(key uint64) *slot[spelling] {
	return &l.recent[key*golden>>(64-recentBits)]
}

// lookUp fills a recent slot with a word that has not been seen lately, or at all. One-off words
// are kept only there, as they would fill the table and are quick to analyse again.
func (l *Lexicon) lookUp(recent *slot[spelling], key uint64, word string) {
	var known *spelling
	if isOneOff(word) {
		analysed := l.analyse(word)
		known = &analysed
	} else if known = l.spellings.find(key); known == nil {
		known = l.spellings.add(key, l.analyse(word))
	}
	if known.rarity == 0 && l.measuring {
		l.measure(known, word)
	}
	*recent = slot[spelling]{key, *known}
}

// isOneOff is true of a long word with two digits or more, which is seldom seen twice.
func isOneOff(word string) bool {
	return len(word) >= 8 && word[0] < utf8.RuneSelf && countDigits(word) > 1
}
