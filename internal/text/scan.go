package text

import "math/bits"

// Scan appends the words of s, function words included. It judges the language of s as a whole to
// set Foreign, so give it a turn rather than a word. Its first call loads the token vocabulary.
func (l *Lexicon) Scan(dst []Word, s string) []Word {
	l.startMeasuring()
	before := len(dst)
	dst = l.complete(l.scan(dst, s, true))
	l.settleLanguage(dst[before:], s, english)
	return dst
}

// ScanEach is Scan for the turns of a page. A turn too short to show its language is taken to be in
// that of the turn before. For each turn it also appends to ends the length that dst has after it.
func (l *Lexicon) ScanEach(dst []Word, ends []uint32, texts []string) ([]Word, []uint32) {
	l.startMeasuring()
	start, first := uint32(len(dst)), len(ends)
	for _, s := range texts {
		dst = l.scan(dst, s, true)
		ends = append(ends, uint32(len(dst)))
	}
	l.complete(dst)
	spoken := english
	for i, end := range ends[first:] {
		spoken, start = l.settleLanguage(dst[start:end], texts[i], spoken), end
	}
	return dst, ends
}

func (l *Lexicon) startMeasuring() {
	if !l.measuring {
		l.measuring = true
		clear(l.recent[:])
	}
}

// scan appends the words of s. Search needs no whole words of the scripts without spaces, so for it
// one Word marks the start of each run of those. The words are not ready before complete.
func (l *Lexicon) scan(dst []Word, s string, whole bool) []Word {
	opening := Opening
	var kana kanaSearch
	for i := 0; i < len(s); {
		if key, size := shortWord(s, i); size > 0 {
			dst = l.appendWord(dst, key, s[i:i+size], i, opening)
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
			stop := end
			if endsInHangul(s[i:end]) {
				stop = i + l.nounSize(s[i:end])
			}
			dst = l.appendWord(dst, l.key(s, i, stop), s[i:stop], i, opening)
			i, opening = end, 0
		case unspaced:
			switch {
			case !whole:
				dst, i = append(dst, Word{Start: uint32(i), Shape: Unspaced | Whole}), endOfRun(s, i)
			case s[i] < 0xE3: // Thai and its neighbours lie below kana
				dst, i = l.scanThai(dst, s, i, opening)
			case kana.foundIn(s):
				dst, i = l.scanJapanese(dst, s, i, opening)
			default:
				dst, i = l.scanChinese(dst, s, i, opening)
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
