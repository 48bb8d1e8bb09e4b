package text

import (
	"strings"
	"sync"
	"unicode/utf8"
)

// Chinese characters that are words of grammar. The firm ones are hardly ever part of a longer word.
const (
	firmParticles  = "的了是我你您他她它们吗呢吧啊呀哦嗯哈嘛啦这那很也就么"
	looseParticles = "都在和与及或把被给对从向让又还再才不没有个些请要会能去说看想做到得着而但已挺太最更一"
)

// japaneseParticles may follow a noun. After any other kana, a lone kanji is the stem of a verb.
const japaneseParticles = "がをはにのもとでやへ"

// classOfUnspaced gives the classes of a character pair, or of a Japanese or Thai word. A pair is
// Foreign if it holds a firm particle, and Light if it holds a loose one and is no known word.
func classOfUnspaced(word string, known bool) Shape {
	class := wordClasses()[word]
	if strings.HasPrefix(word, "我") || word == "私" || word == "僕" {
		class |= Personal
	}
	for _, r := range word {
		class |= particles()[r]
	}
	if known {
		class &^= Light
	}
	return class
}

var particles = sync.OnceValue(func() map[rune]Shape {
	classes := map[rune]Shape{}
	for _, r := range looseParticles {
		classes[r] = Light
	}
	for _, r := range firmParticles {
		classes[r] = Foreign
	}
	return classes
})

// hasKana reports whether s holds a character from U+3040 to U+30FF, but for the middle dot.
func hasKana(s string) bool {
	for {
		at := strings.IndexByte(s, 0xE3)
		if at < 0 || at+2 >= len(s) {
			return false
		}
		if s[at+1]-0x81 < 3 && !strings.HasPrefix(s[at:], "・") {
			return true
		}
		s = s[at+3:]
	}
}

// scanJapanese appends the word at s[start:]. Japanese changes script where a word ends: nouns
// are runs of kanji or of katakana, and grammar is in hiragana.
func (l *Lexicon) scanJapanese(dst []Word, s string, start int, opening Shape) ([]Word, int) {
	first, size := utf8.DecodeRuneInString(s[start:])
	script := ScriptOf(first)
	end := endOfScript(s, start+size, script)
	if script == Hiragana {
		return append(dst, Word{Start: uint32(start), Shape: Unspaced | Whole | Filler | opening, Size: uint8(end - start)}), end
	}
	w := l.word(s, start, end, opening|Whole)
	w.Shape &^= Foreign | Light // Chinese particles are ordinary kanji
	if next, _ := utf8.DecodeRuneInString(s[end:]); w.Shape.Has(Single) &&
		(script == Katakana || ScriptOf(next) == Hiragana && !strings.ContainsRune(japaneseParticles, next)) {
		w.Shape |= Filler
	}
	return append(dst, w), end
}

// endOfScript finds where the run of one script that goes on at s[i:] ends.
func endOfScript(s string, i int, script Script) int {
	for limit := min(len(s), i+maxWord-2*utf8.UTFMax); i < limit; {
		r, size := utf8.DecodeRuneInString(s[i:])
		if ScriptOf(r) != script && (r != 'ー' || script != Hiragana) {
			break
		}
		i += size
	}
	return i
}

// thaiWords holds the listed Thai words by their first character.
var thaiWords = sync.OnceValue(func() map[rune][]string {
	words := map[rune][]string{}
	for word := range wordsOfList(list("thai")) {
		first, _ := utf8.DecodeRuneInString(word)
		words[first] = append(words[first], word)
	}
	return words
})

// scanThai appends the function word at s[start:], or else all that comes before the next one.
func (l *Lexicon) scanThai(dst []Word, s string, start int, opening Shape) ([]Word, int) {
	end := start + thaiFunctionWord(s[start:])
	if end == start {
		run := s[start:endOfScript(s, start, Thai)]
		end = start + endOfThaiContent(run)
	}
	return append(dst, l.word(s, start, end, opening|Whole)), end
}

func endOfThaiContent(run string) int {
	var previous rune
	for i, r := range run {
		if i > 0 && !leadsThaiSyllable(previous) && thaiFunctionWord(run[i:]) > 0 {
			return i
		}
		previous = r
	}
	return len(run)
}

// thaiFunctionWord gives the size of the longest listed word that s begins with, or 0.
func thaiFunctionWord(s string) int {
	first, _ := utf8.DecodeRuneInString(s)
	longest := 0
	for _, word := range thaiWords()[first] {
		if rest, ok := strings.CutPrefix(s, word); ok && len(word) > longest && beginsThaiSyllable(rest) {
			longest = len(word)
		}
	}
	return longest
}

// beginsThaiSyllable is false if s opens with a vowel or mark that belongs to the letter before it,
// or with a consonant that can only close the syllable before it.
func beginsThaiSyllable(s string) bool {
	first, size := utf8.DecodeRuneInString(s)
	if 0x0E30 <= first && first <= 0x0E3A || 0x0E47 <= first && first <= 0x0E4E {
		return false
	}
	second, _ := utf8.DecodeRuneInString(s[size:])
	isConsonant := 0x0E01 <= first && first <= 0x0E2E
	return !isConsonant || ScriptOf(second) == Thai && !leadsThaiSyllable(second)
}

// leadsThaiSyllable reports whether r is a vowel that is written before its consonant.
func leadsThaiSyllable(r rune) bool { return 0x0E40 <= r && r <= 0x0E44 }
