package text

import (
	"math/bits"
	"strings"
	"unicode/utf8"
)

// A word stops growing at these sizes in bytes, so that its size fits Word.Size.
const (
	maxCompound = 120
	maxWord     = 250
)

// Scan appends the words of s, function words included. Its first call loads the token vocabulary.
func (l *Lexicon) Scan(dst []Word, s string) []Word {
	l.startMeasuring()
	return l.scan(dst, s, true)
}

// ScanEach is Scan for several texts, which is quicker than one at a time. For each text it also
// appends to ends the length that dst has after it.
func (l *Lexicon) ScanEach(dst []Word, ends []uint32, texts []string) ([]Word, []uint32) {
	l.startMeasuring()
	for _, s := range texts {
		dst = l.split(dst, s, true)
		ends = append(ends, uint32(len(dst)))
	}
	l.resolve(dst)
	return dst, ends
}

func (l *Lexicon) startMeasuring() {
	if !l.measuring {
		l.measuring = true
		clear(l.recent[:])
	}
}

// scan gives Japanese and Thai as whole words or, for search, as character pairs.
func (l *Lexicon) scan(dst []Word, s string, whole bool) []Word {
	dst = l.split(dst, s, whole)
	l.resolve(dst)
	return dst
}

// split is scan, but leaves some words pending.
func (l *Lexicon) split(dst []Word, s string, whole bool) []Word {
	opening := Opening
	var kana kanaSearch
	for i := 0; i < len(s); {
		if key, size := shortWord(s, i); size > 0 {
			dst = l.appendKeyed(dst, key, s[i:i+size], i, opening)
			i, opening = i+size+1, 0
			continue
		}
		c, size := byteClasses[s[i]], 1
		if c == wide {
			c, size = classAt(s, i)
		}
		switch c {
		case letter:
			end := endOfWord(s, i)
			dst = l.appendKeyed(dst, l.key(s, i, end), s[i:end], i, opening)
			i, opening = end, 0
		case unspaced:
			switch {
			case whole && s[i] < 0xE3: // Thai and its neighbours lie below kana
				dst, i = l.scanThai(dst, s, i, opening)
			case whole && kana.foundIn(s):
				dst, i = l.scanJapanese(dst, s, i, opening)
			default:
				dst, i = l.scanRun(dst, s, i, size, opening)
			}
			opening = 0
		case terminator:
			i, opening = i+size, Opening
		default:
			i += size
		}
	}
	return dst
}

// shortWord takes the commonest case without a loop: up to seven ASCII letters and then a space.
// It gives the word's key and size, or a size of 0.
func shortWord(s string, i int) (key uint64, size int) {
	const each, high = 0x0101010101010101, 0x8080808080808080
	if i+8 > len(s) {
		return 0, 0
	}
	eight := load8(s[i:])
	small := eight&^high | 0x20*each
	letters := (small + (0x80-'a')*each) &^ (small + (0x7F-'z')*each) &^ eight
	shift := uint(bits.TrailingZeros64(^letters&high)) &^ 7
	if byte(eight>>shift) != ' ' {
		return 0, 0
	}
	return eight & (1<<shift - 1), int(shift / 8)
}

func (l *Lexicon) word(s string, start, end int, opening Shape) Word {
	known := l.spell(s, start, end)
	return Word{known.term, uint32(start), known.shape | opening, known.rarity, uint8(end - start)}
}

// scanRun appends the character pairs of the unspaced run at s[start:], then its last character.
func (l *Lexicon) scanRun(dst []Word, s string, start, size int, opening Shape) ([]Word, int) {
	for counted := start > 0 && s[start-1]-'0' < 10; ; {
		next := start + size
		c, nextSize := classAt(s, next)
		if c != unspaced {
			return l.appendKeyed(dst, l.key(s, start, next), s[start:next], start, opening), next
		}
		if counted && l.spell(s, start, next+nextSize).rarity == MaxRarity {
			opening |= Foreign // the pair begins with a measure word
		}
		dst = l.appendKeyed(dst, l.key(s, start, next+nextSize), s[start:next+nextSize], start, opening)
		start, size, opening, counted = next, nextSize, 0, takesMeasureWord(s[start:next])
	}
}

// endOfWord finds the end of the word that begins at s[start:].
func endOfWord(s string, start int) int {
	limit := min(len(s), start+maxWord)
	for i := start; ; {
		for i < limit && byteClasses[s[i]] == letter {
			i++
		}
		if i >= limit || s[i] == ' ' {
			return i
		}
		step := continuation(s, i, i-start < maxCompound)
		if step == 0 {
			return i
		}
		i += step
	}
}

// continuation gives the bytes by which a word goes on at s[i:]: a letter, or a joint and a letter.
func continuation(s string, i int, mayJoin bool) int {
	r, size := utf8.DecodeRuneInString(s[i:])
	if classOf(r) == letter {
		return size
	}
	if c, nextSize := classAt(s, i+size); c == letter && mayJoin && joins(r, s[i-1], s[i+size]) {
		return size + nextSize
	}
	return 0
}

// joins reports whether r, between two letters or digits, makes them one word.
func joins(r rune, before, after byte) bool {
	switch r {
	case '\'', '’':
		return !isElision(before, after)
	case '-', '_', '/', '@', '&':
		return true
	case '.': // "v2.6", "b.txt", "U.S", but not "done.Next"
		return after < 'A' || after > 'Z' || before < 'a'
	case ',', ':':
		return before-'0' < 10 && after-'0' < 10
	}
	return false
}

// endOfScript finds where the run of one script that goes on at s[i:] ends.
func endOfScript(s string, i int, script Script) int {
	for limit := min(len(s), i+maxWord-2*utf8.UTFMax); i < limit; {
		r, size := runeAt(s, i)
		if ScriptOf(r) != script && (r != 'ー' || script != Hiragana) {
			break
		}
		i += size
	}
	return i
}

// isElision tells the apostrophe of "l'hôtel", which parts two words, from that of "John's".
func isElision(before, after byte) bool {
	vowel := after >= utf8.RuneSelf || strings.IndexByte("aehiouy", after|0x20) >= 0
	return vowel && strings.IndexByte("cdjlmnstu", before|0x20) >= 0
}
