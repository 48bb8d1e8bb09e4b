package text

import (
	"strings"
	"sync"
	"unicode/utf8"
)

const (
	syllableSize = 3 // bytes
	// The last consonants of a syllable that the rules below ask about.
	noFinal, finalL, finalSS = 0, 8, 20
)

func isHangul(r rune) bool { return '가' <= r && r <= '힣' }

func endsInHangul(word string) bool {
	if word[len(word)-1] < utf8.RuneSelf {
		return false
	}
	last, _ := utf8.DecodeLastRuneInString(word)
	return isHangul(last)
}

func finalOf(syllable rune) rune { return (syllable - '가') % 28 }

// A particle has one form after a consonant and often another after a vowel, which tells the 과 of
// 사과 (apple) from that of 책과 (book and).
type particle struct {
	afterConsonant, afterVowel string
	// common is true of one that ends so many nouns of two syllables that it is not cut from those.
	common bool
}

// koreanParticles lists a particle before any that it ends with.
var koreanParticles = func() (all []particle) {
	for _, both := range strings.Fields(`에서부터 으로부터 에게서 한테서 에서는 에서도 에서만 에서의 에게는 에게도 까지는 까지도 부터는
		보다는 에는 에도 에만 에서 에게 한테 께서 까지 부터 보다 처럼 마다 밖에 조차 만큼 만을 만은 만이 에`) {
		all = append(all, particle{both, both, false})
	}
	return append(all,
		particle{"으로는", "로는", false}, particle{"으로도", "로도", false}, particle{"으로만", "로만", false},
		particle{"으로서", "로서", false}, particle{"으로", "", false}, particle{"", "로", true},
		particle{"이라는", "라는", false}, particle{"이라고", "라고", false}, particle{"이랑", "", false}, particle{"", "랑", true},
		particle{"과는", "와는", true}, particle{"과의", "와의", true}, particle{"과", "와", true}, particle{"이나", "", false},
		particle{"이에요", "예요", false}, particle{"입니다", "입니다", false}, particle{"인가요", "인가요", false},
		particle{"인데요", "인데요", false}, particle{"인데", "인데", false}, particle{"이야", "", false}, particle{"이고", "", false},
		particle{"이었어요", "였어요", false}, particle{"이었습니다", "였습니다", false}, particle{"이다", "", false},
		particle{"은", "는", false}, particle{"이", "가", false}, particle{"을", "를", false},
		particle{"의", "의", true}, particle{"도", "도", true}, particle{"만", "만", true},
	)
}()

// cutFrom gives word without the particle, if that may end it.
func (p particle) cutFrom(word string) (string, bool) {
	for i, form := range [...]string{p.afterConsonant, p.afterVowel} {
		if form == "" || len(form) >= len(word) || form[len(form)-1] != word[len(word)-1] || !strings.HasSuffix(word, form) {
			continue
		}
		noun := word[:len(word)-len(form)]
		last, _ := utf8.DecodeLastRuneInString(noun)
		if !isHangul(last) { // iPhone을
			return noun, classOf(last) == letter && form != "만" && form != "도" // after digits, those are units
		}
		isOpen := finalOf(last) == noFinal || finalOf(last) == finalL && strings.HasPrefix(form, "로")
		if isOpen == (i == 1) && (!p.common || len(noun) > syllableSize) {
			return noun, true
		}
	}
	return word, false
}

// These syllables make a verb of the noun before them, and only those of endings may follow.
const (
	verbMakers      = "하해했합할한되돼됐됩된될났받드"
	endingSyllables = "다요니습어었였았아고는데지만면서게기겠세셨시나까죠려야주줘십오신실도록던을은으며네라드립릴렸리싶가래거든"
)

// koreanNoun gives word without its particle and plural, or without the ending that makes a verb of it.
func koreanNoun(word string) string {
	if isWholeNoun(word) {
		return word
	}
	for at := max(len(strings.TrimRight(word, endingSyllables))-syllableSize, 2*syllableSize); at < len(word); at++ {
		maker, size := utf8.DecodeRuneInString(word[at:])
		isNounEnd := maker == '드' && !hasAnyPrefix(word[at+size:], "립", "려", "렸", "릴", "리") // 키보드
		if strings.ContainsRune(verbMakers, maker) && !isNounEnd && endsInHangul(word[:at]) {
			return word[:at]
		}
	}
	for _, p := range koreanParticles {
		if noun, ok := p.cutFrom(word); ok {
			word = noun
			break
		}
	}
	if word != "들" && !isWholeNoun(word) {
		return strings.TrimSuffix(word, "들")
	}
	return word
}

// nounSize is the size of koreanNoun(word), worked out once for each word.
func (l *Lexicon) nounSize(word string) int {
	key := l.keyOf(word)
	size := l.nounSizes.find(key)
	if size == nil {
		size = l.nounSizes.add(key, uint8(len(koreanNoun(word))))
	}
	return int(*size)
}

// koreanStem cuts until nothing is left to cut, so that a noun whose own last syllable looks like a
// particle has the same stem with and without a real one, even if it is not listed.
func koreanStem(word string) string {
	if noun := koreanNoun(word); noun != word {
		stem, _ := stemOf(noun)
		return stem
	}
	for _, ending := range [...]string{"습니다", "습니까", "는데요", "는데", "어요", "아요", "네요", "나요", "어서", "아서", "지만", "었", "았"} {
		if stem, ok := strings.CutSuffix(word, ending); ok && stem != "" && endsInHangul(stem) {
			return koreanStem(stem)
		}
	}
	return word
}

// isKoreanVerb knows a verb by its ending or by the doubled consonant of the past tense.
func isKoreanVerb(word string) bool {
	if !endsInHangul(word) || isWholeNoun(word) {
		return false
	}
	last, _ := utf8.DecodeLastRuneInString(word)
	isPast := func(r rune) bool { return isHangul(r) && finalOf(r) == finalSS }
	return len(word) > 2*syllableSize && strings.ContainsRune("다요죠까데", last) || strings.ContainsFunc(word, isPast)
}

// isWholeNoun reports whether word is listed as a noun that only seems to have a particle or an ending.
func isWholeNoun(word string) bool {
	return wholeNouns()[word] || len(word) >= 2*syllableSize && wholeNouns()["-"+word[len(word)-2*syllableSize:]]
}

var wholeNouns = sync.OnceValue(func() map[string]bool {
	nouns := map[string]bool{}
	for word := range wordsOfList(list("korean-whole")) {
		nouns[word] = true
	}
	return nouns
})
