package text

import (
	"strings"
)

// What a kana tells of the kanji before it.
const (
	particleKana = 1 << iota // they are a noun
	nounKana                 // with it they are the stem of a verb, which can serve as a noun: 休み
	verbKana                 // they are inflected
)

func kanaRoles(r rune) (roles int) {
	switch r {
	case 'が', 'を', 'は', 'に', 'の', 'も', 'と', 'で', 'や', 'へ':
		return particleKana
	case 'み', 'り', 'ち', 'け', 'め', 'れ', 'き', 'え', 'い':
		return nounKana | verbKana
	case 'び', 'げ', 'せ', 'べ':
		return nounKana
	case 'う', 'く', 'ぐ', 'つ', 'ぶ', 'む', 'る', 'っ', 'わ', 'ら', 'ろ', 'ん', 'ま', 'こ':
		return verbKana
	}
	return 0
}

// kanaSearch remembers whether a text is Japanese. Most texts never raise the question.
type kanaSearch struct{ done, found bool }

func (k *kanaSearch) foundIn(s string) bool {
	if !k.done {
		k.done, k.found = true, hasKana(s)
	}
	return k.found
}

// hasKana reports whether s holds a character from U+3040 to U+30FF, but for the middle dot.
func hasKana(s string) bool {
	for {
		at := strings.IndexByte(s, 0xE3)
		if at < 0 || at+2 >= len(s) {
			return false
		}
		if kanaIndex(s[at:]) >= 0 && !strings.HasPrefix(s[at:], "・") {
			return true
		}
		s = s[at+3:]
	}
}

// kanaCount is the size of Unicode's hiragana and katakana blocks, which begin at U+3040.
const kanaCount = 192

// kanaIndex gives the place in those blocks of the character that s begins with, or -1.
func kanaIndex(s string) int {
	if len(s) < 3 || s[0] != 0xE3 || s[1] < 0x81 || s[1] > 0x83 {
		return -1
	}
	return int(s[1]-0x81)<<6 | int(s[2]&0x3F)
}

func startsHiragana(s string) bool {
	index := kanaIndex(s)
	return 0 <= index && index <= 'ゖ'-0x3040
}

// scanJapanese appends the word at s[start:]. Japanese changes script where a word ends: nouns
// are runs of kanji or of katakana, and grammar is in hiragana.
func (l *Lexicon) scanJapanese(dst []Word, s string, start int, opening Shape) ([]Word, int) {
	first, _ := runeAt(s, start)
	script := ScriptOf(first)
	end := endOfScript(s, start, script)
	if script == Hiragana {
		return append(dst, Word{Start: uint32(start), Shape: Unspaced | Whole | Filler | opening, Size: uint8(end - start)}), end
	}
	if script == Han {
		end = endOfVerbalNoun(s, start, end)
	}
	dst = l.appendWord(dst, l.key(s, start, end), s[start:end], start, opening|Unspaced|Whole)
	if w := &dst[len(dst)-1]; script == Han && isInflected(*w, s[end:]) || script == Katakana && w.IsSingle() {
		w.Shape |= Filler
	}
	return dst, end
}

// endOfVerbalNoun takes in the kana of a noun made from a verb: 食べ物, or 夏休み before a particle.
func endOfVerbalNoun(s string, start, end int) int {
	const kanjiSize = 3
	kana, size := runeAt(s, end)
	if end-start > 4*kanjiSize || kanaRoles(kana)&nounKana == 0 {
		return end
	}
	next, nextSize := runeAt(s, end+size)
	switch {
	case ScriptOf(next) == Han && end-start == kanjiSize && (kana != 'い' || next == '物'):
		if after, _ := runeAt(s, end+size+nextSize); ScriptOf(after) != Han && kanaRoles(after)&verbKana == 0 {
			return end + size + nextSize
		}
	case kana != 'い' && (ScriptOf(next) != Hiragana || kanaRoles(next)&particleKana != 0):
		return end + size
	}
	return end
}

// isInflected reports whether the kanji of w are the stem of a verb or adjective that rest goes on with.
func isInflected(w Word, rest string) bool {
	next, _ := runeAt(rest, 0)
	if ScriptOf(next) != Hiragana {
		return false
	}
	if w.IsSingle() {
		return kanaRoles(next)&particleKana == 0
	}
	return kanaRoles(next)&verbKana != 0 && !hasAnyPrefix(rest, "って", "くらい", "ぐらい", "みたい", "まで", "いい", "いた", "らしい")
}

func hasAnyPrefix(s string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(s, prefix) {
			return true
		}
	}
	return false
}
