package text

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A word stops growing at these sizes in bytes, so that its size fits Word.Size.
const (
	maxCompound = 120
	maxWord     = 250
)

// Split yields the words of s as they are written, for a caller that needs no Lexicon. In a script
// without spaces, each character is a word.
func Split(s string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for start := 0; start < len(s); {
			c, size := classAt(s, start)
			end := start + size
			switch c {
			case letter:
				end = endOfWord(s, start)
			case unspaced:
				end = endOfUnspaced(s, start)
			}
			if (c == letter || c == unspaced) && !yield(s[start:end]) {
				return
			}
			start = end
		}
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
	if c, nextSize := classAt(s, i+size); c == letter && mayJoin && joins(s[:i], r, s[i+size:]) {
		return size + nextSize
	}
	return 0
}

// joins reports whether r, between two letters or digits, makes them one word.
func joins(left string, r rune, right string) bool {
	before, _ := utf8.DecodeLastRuneInString(left)
	after, _ := utf8.DecodeRuneInString(right)
	switch r {
	case '\'', '’':
		return !isElision(before, after)
	case '-', '_', '/', '@', '&':
		return true
	case '.': // "v2.6", "b.txt", "U.S", but not "done.Next" or Korean sentences that touch
		return !isHangul(before) && (after < 'A' || after > 'Z' || before < 'a')
	case ',', ':', '٫', '٬':
		return unicode.IsDigit(before) && unicode.IsDigit(after)
	case '，', '．':
		return '０' <= before && before <= '９' && '０' <= after && after <= '９'
	case noBreakSpace, narrowSpace, thinSpace:
		_, digits := leadingDigits(right)
		return unicode.IsDigit(before) && digits == 3
	}
	return false
}

// endOfUnspaced gives the end of the character at s[i:], or i if it is not of an unspaced script.
// A voicing mark belongs to the kana before it: ｶﾞ is one character, as ガ is.
func endOfUnspaced(s string, i int) int {
	c, size := classAt(s, i)
	if c != unspaced {
		return i
	}
	if end := i + size; end+3 <= len(s) && isVoicingMark(s[end:end+3]) {
		return end + 3
	}
	return i + size
}

func endOfRun(s string, i int) int {
	for next := endOfUnspaced(s, i); next > i; next = endOfUnspaced(s, i) {
		i = next
	}
	return i
}

func isVoicingMark(s string) bool { return s == "ﾞ" || s == "ﾟ" || s == "\u3099" || s == "\u309A" }

// endOfScript finds where the run of one script that goes on at s[i:] ends.
func endOfScript(s string, i int, script Script) int {
	for limit := min(len(s), i+maxWord-4*utf8.UTFMax); i < limit; {
		r, size := runeAt(s, i)
		if ScriptOf(r) != script && (r != 'ー' || script != Hiragana) && !isVoicingMark(s[i:i+size]) {
			break
		}
		i += size
	}
	return i
}

// isElision tells the apostrophe of "l'hôtel", which parts two words, from that of "John's".
func isElision(before, after rune) bool {
	vowel := after >= utf8.RuneSelf || strings.ContainsRune("aehiouy", after|0x20)
	return vowel && strings.ContainsRune("cdjlmnstu", before|0x20)
}
