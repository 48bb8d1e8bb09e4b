package text

import (
	"math/bits"
	"strings"
	"unicode"
	"unicode/utf8"
)

// class is what a character is to the scanner.
type class uint8

const (
	separator  class = iota
	letter           // or a digit or a mark, in a script written with spaces
	unspaced         // a letter of a script written without spaces
	terminator       // ends a sentence
	wide             // in byteClasses only: the first byte of a longer character
)

// A word stops growing at these sizes in bytes, so that its size fits Word.Size.
const (
	maxCompound = 120
	maxWord     = 250
)

// byteClasses is never changed after it is built.
var byteClasses = func() (classes [256]class) {
	for b := range classes {
		switch {
		case b >= utf8.RuneSelf:
			classes[b] = wide
		case 'a' <= b|0x20 && b|0x20 <= 'z', '0' <= b && b <= '9':
			classes[b] = letter
		case b == '.', b == '!', b == '?', b == ':', b == '\n':
			classes[b] = terminator
		}
	}
	return classes
}()

func classOf(r rune) class {
	if r < utf8.RuneSelf {
		return byteClasses[byte(r)]
	}
	return classOfWide(r)
}

func classOfWide(r rune) class {
	switch {
	case ScriptOf(r) != Spaced:
		return unspaced
	case r == '。', r == '！', r == '？', r == '।', r == '؟':
		return terminator
	case r == '，', r == '、', 0xFE00 <= r && r <= 0xFE0F, r == 0x20E3: // the last two belong to emoji
		return separator
	case unicode.IsLetter(r), unicode.IsDigit(r), unicode.IsMark(r):
		return letter
	}
	return separator
}

// Script tells apart the scripts that are written without spaces.
type Script uint8

// The scripts. Thai also stands for Lao, Khmer and Myanmar.
const (
	Spaced Script = iota
	Han
	Hiragana
	Katakana
	Thai
)

// ScriptOf gives the script of a letter, and Spaced for every other character.
func ScriptOf(r rune) Script {
	switch {
	case 0x3400 <= r && r <= 0x9FFF:
		return Han
	case 0x3041 <= r && r <= 0x3096:
		return Hiragana
	case 0x30A1 <= r && r <= 0x30FE && r != '・', 0xFF66 <= r && r <= 0xFF9F:
		return Katakana
	case r == '々', 0xF900 <= r && r <= 0xFAFF, 0x20000 <= r && r <= 0x323AF:
		return Han
	case 0x0E01 <= r && r <= 0x0EDF && r != '฿', 0x1000 <= r && r <= 0x103F, 0x1780 <= r && r <= 0x17D3:
		return Thai
	}
	return Spaced
}

// Scan appends the words of s, function words included. Its first call loads the token vocabulary.
func (l *Lexicon) Scan(dst []Word, s string) []Word {
	if !l.measuring {
		l.measuring = true
		clear(l.recent[:])
	}
	return l.scan(dst, s, true)
}

// scan gives Japanese and Thai as whole words or, for search, as character pairs.
func (l *Lexicon) scan(dst []Word, s string, whole bool) []Word {
	opening := Opening
	var kana kanaSearch
	for i := 0; i < len(s); {
		if key, size := shortWord(s, i); size > 0 {
			known := l.spellKeyed(key, s[i:i+size])
			dst = append(dst, Word{known.term, uint32(i), known.shape | opening, known.rarity, uint8(size)})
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
			dst = append(dst, l.word(s, i, end, opening))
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
	afterDigit := start > 0 && s[start-1]-'0' < 10
	for {
		next := start + size
		c, nextSize := classAt(s, next)
		if c != unspaced {
			return append(dst, l.word(s, start, next, opening)), next
		}
		pair := l.word(s, start, next+nextSize, opening)
		if afterDigit && pair.Rarity == MaxRarity {
			pair.Shape |= Foreign // it begins with the number's measure word
		}
		dst = append(dst, pair)
		start, size, opening, afterDigit = next, nextSize, 0, false
	}
}

// classAt gives the class and size of the character at s[i:], and a separator past the end.
func classAt(s string, i int) (class, int) {
	if i >= len(s) {
		return separator, 0
	}
	if lead := s[i]; lead < utf8.RuneSelf {
		return byteClasses[lead], 1
	} else if 0xE5 <= lead && lead <= 0xE9 && i+3 <= len(s) { // U+5000 to U+9FFF
		return unspaced, 3
	}
	r, size := utf8.DecodeRuneInString(s[i:])
	return classOf(r), size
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
	case '\'', '’': // "John's", but not "l'hôtel"
		return strings.IndexByte("cdjlmnstu", before|0x20) < 0 || after < utf8.RuneSelf && strings.IndexByte("aehiouy", after|0x20) < 0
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
		if script == Hiragana && i+3 <= limit && s[i] == 0xE3 && s[i+1] == 0x81 { // most of hiragana
			i += 3
			continue
		}
		r, size := utf8.DecodeRuneInString(s[i:])
		if ScriptOf(r) != script && (r != 'ー' || script != Hiragana) {
			break
		}
		i += size
	}
	return i
}
