package quoted

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

//go:embed phrases.txt
var phraseFile string

// phraseBook has a set for each section of phrases.txt, which says what they are.
type phraseBook struct {
	on, wrote, original, forwarded, forwarding, replyAbove, from, subject, header   *phraseSet
	closing, thanks, postscript, personal, phone, sent, sentEnd, device             *phraseSet
	and, formula, formulaEnd, title, banner, bannerStart, notice, noticeStart, hint *phraseSet
}

var phrases = sync.OnceValue(func() *phraseBook {
	return &phraseBook{
		on: section("on"), wrote: section("wrote"), original: section("original"), forwarded: section("forwarded"),
		forwarding: section("forwarding"), replyAbove: section("reply above"),
		from: section("from"), subject: section("subject"), header: section("header"),
		closing: section("closing"), thanks: section("thanks"), postscript: section("postscript"), personal: section("personal"),
		phone: section("phone"), sent: section("sent"), sentEnd: section("sent end"), device: section("device"),
		and: section("and"), formula: section("formula"), formulaEnd: section("formula end"),
		title: section("title"), banner: section("banner"), bannerStart: section("banner start"),
		notice: section("notice"), noticeStart: section("notice start"), hint: section("hint"),
	}
})

// phraseSet matches whole words in any case.
type phraseSet struct {
	all []string
	// byStart holds the phrases by the hash of their first word, the longest first.
	byStart map[uint32][]string
	// mayOpen spares nearly every word of a text the look at byStart.
	mayOpen [openings]bool
}

const openings = 2048

func section(name string) *phraseSet {
	_, body, _ := strings.Cut(phraseFile, "\n["+name+"]")
	body, _, _ = strings.Cut(body, "\n[")
	set := &phraseSet{byStart: map[uint32][]string{}}
	for row := range strings.Lines(body) {
		row, _, _ = strings.Cut(row, "#")
		for phrase := range strings.SplitSeq(row, "|") {
			if phrase = strings.TrimSpace(phrase); phrase != "" {
				set.all = append(set.all, phrase)
			}
		}
	}
	slices.SortStableFunc(set.all, func(a, b string) int { return len(b) - len(a) })
	for _, phrase := range set.all {
		_, hash := firstWord(phrase)
		set.byStart[hash], set.mayOpen[hash%openings] = append(set.byStart[hash], phrase), true
	}
	return set
}

// firstWord gives the size and the hash, in any case, of the word that s begins with, or else of its first character.
func firstWord(s string) (size int, hash uint32) {
	for {
		for ; size < len(s) && isASCIILetter(s[size]); size++ {
			hash = hash*31 + uint32(s[size]|0x20)
		}
		r, n := utf8.DecodeRuneInString(s[size:])
		switch {
		case r >= utf8.RuneSelf && isSpacedLetter(r):
			size, hash = size+n, hash*31+uint32(unicode.ToLower(r))
		case size > 0:
			return size, hash
		case r < '⺀': // Chinese and its neighbours have no case
			return n, uint32(unicode.ToLower(r))
		default:
			return n, uint32(r)
		}
	}
}

func isASCIILetter(b byte) bool { return b|0x20-'a' < 26 }

// isSpacedLetter is false of Chinese, Japanese, Korean and Thai, where a phrase may touch its neighbours.
func isSpacedLetter(r rune) bool { return r < 0x0E00 && unicode.IsLetter(r) }

// sizeAt gives the bytes of the longest phrase that s begins with, or 0.
func (p *phraseSet) sizeAt(s string) int {
	if _, hash := firstWord(s); p.mayOpen[hash%openings] {
		return sizeAmong(p.byStart[hash], s)
	}
	return 0
}

func sizeAmong(phrases []string, s string) int {
	for _, phrase := range phrases {
		if len(s) < len(phrase) || !strings.EqualFold(s[:len(phrase)], phrase) {
			continue
		}
		last, _ := utf8.DecodeLastRuneInString(phrase)
		if next, _ := utf8.DecodeRuneInString(s[len(phrase):]); !isSpacedLetter(last) || !isSpacedLetter(next) {
			return len(phrase)
		}
	}
	return 0
}

func (p *phraseSet) begins(s string) bool { return p.sizeAt(s) > 0 }

const punctuation = " ,.!:;/&-–—、，。！：\u00A0"

// cut gives what follows the phrases that s begins with, as in "Thanks & regards, Nora".
func (p *phraseSet) cut(s string) (rest string, found bool) {
	for size := p.sizeAt(s); size > 0; size = p.sizeAt(s) {
		s, found = strings.TrimLeft(s[size:], punctuation), true
	}
	return s, found
}

func (p *phraseSet) isAll(s string) bool {
	rest, found := p.cut(s)
	return found && rest == ""
}

func (p *phraseSet) ends(s string) bool {
	s = strings.TrimSuffix(strings.TrimSuffix(s, "."), "。")
	return slices.ContainsFunc(p.all, func(phrase string) bool { return strings.HasSuffix(s, phrase) })
}

// count gives the number of phrases in s.
func (p *phraseSet) count(s string) (count int) {
	for s != "" {
		size, hash := firstWord(s)
		if p.mayOpen[hash%openings] && sizeAmong(p.byStart[hash], s) > 0 && (s[0] >= utf8.RuneSelf || isASCIILetter(s[0])) {
			count++
		}
		s = s[size:]
	}
	return count
}
