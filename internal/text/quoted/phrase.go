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
	// byStart holds the phrases by a hash of their first two characters, the longest first.
	byStart [256][]string
}

func section(name string) *phraseSet {
	_, body, _ := strings.Cut(phraseFile, "\n["+name+"]")
	body, _, _ = strings.Cut(body, "\n[")
	set := new(phraseSet)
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
		set.byStart[hashOfStart(phrase)] = append(set.byStart[hashOfStart(phrase)], phrase)
	}
	return set
}

// hashOfStart counts a second character only if it is a letter, so that a phrase may be one letter long.
func hashOfStart(s string) uint8 {
	first, size := utf8.DecodeRuneInString(s)
	second, _ := utf8.DecodeRuneInString(s[size:])
	if !isSpacedLetter(second) {
		second = 0
	}
	return uint8(unicode.ToLower(first)*31 + unicode.ToLower(second))
}

// isSpacedLetter is false of Chinese, Japanese, Korean and Thai, where a phrase may touch its neighbours.
func isSpacedLetter(r rune) bool { return r < 0x0E00 && unicode.IsLetter(r) }

// sizeAt gives the bytes of the longest phrase that s begins with, or 0.
func (p *phraseSet) sizeAt(s string) int {
	for _, phrase := range p.byStart[hashOfStart(s)] {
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
	inWord := false
	for i, r := range s {
		isLetter := isSpacedLetter(r)
		if (isLetter && !inWord || !isLetter && r >= utf8.RuneSelf) && p.begins(s[i:]) {
			count++
		}
		inWord = isLetter
	}
	return count
}
