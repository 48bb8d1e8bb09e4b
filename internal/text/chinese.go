package text

import (
	"strings"
	"sync"
)

// Chinese characters that are words of grammar. The firm ones are hardly ever part of a longer word.
const (
	firmParticles  = "的了是我你您他她它们吗呢吧啊呀哦嗯哈嘛啦这那很也就么"
	looseParticles = "都在和与及或把被给对从向让又还再才不没有个些请要会能去说看想做到得着而但已挺太最更一第"
)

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

// takesMeasureWord is true of the characters that one usually follows: the 部 of 这部电影 begins no word.
func takesMeasureWord(character string) bool {
	switch character {
	case "这", "這", "那", "哪", "每", "几", "幾", "两", "兩":
		return true
	}
	return false
}

// scanChinese appends the character pairs of the run at s[start:], then its last character. They
// serve keywords and search alike.
func (l *Lexicon) scanChinese(dst []Word, s string, start int, shape Shape) ([]Word, int) {
	counted := start > 0 && isDigit(s[start-1])
	for next := endOfUnspaced(s, start); next > start; {
		end := endOfUnspaced(s, next)
		if counted && end > next && l.spell(l.key(s, start, end), s[start:end]).rarity == MaxRarity {
			shape |= Foreign // it begins with a measure word
		}
		dst = l.appendWord(dst, l.key(s, start, end), s[start:end], start, shape)
		start, next, shape, counted = next, end, 0, takesMeasureWord(s[start:next])
	}
	return dst, start
}
