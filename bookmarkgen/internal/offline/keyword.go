package offline

import (
	"strings"
	"unicode/utf8"

	"dogear/internal/text"
)

const (
	currencies = "$€£¥"
	// units are the characters that belong to the number before them.
	units  = "%％年月日号元円岁歳天点時分万个人"
	digits = "0123456789"
)

// keyword gives the text of a span. A number keeps its currency or unit.
func (p *page) keyword(s span) string {
	source := p.textOf(p.turnOf(s.first))
	first, last := p.words[s.first], p.words[s.last]
	start, end := int(first.Start), last.End()
	if first.Shape.Has(text.Digit) {
		if sign, size := utf8.DecodeLastRuneInString(source[:start]); strings.ContainsRune(currencies, sign) {
			start -= size
		}
	}
	if last.Shape.Has(text.Numeral) {
		if unit, size := utf8.DecodeRuneInString(source[end:]); strings.ContainsRune(units, unit) {
			end += size
		}
	}
	return DropThousandsCommas(text.TrimClitic(source[start:end]))
}

// standsAlone is false of a lone letter, and of a small number without a currency or unit.
func (p *page) standsAlone(word int) bool {
	if w := p.words[word]; !w.Shape.Has(text.Numeral) {
		return w.Size > 1
	}
	return utf8.RuneCountInString(p.keyword(span{word, word})) > 2
}

// DropThousandsCommas lets "$1,500" be a keyword, as "$1500". Other commas stay, and are refused.
func DropThousandsCommas(keyword string) string {
	for {
		before, after, found := strings.Cut(keyword, ",")
		if !found || len(after)-len(strings.TrimLeft(after, digits)) != 3 || strings.TrimRight(before, digits) == before {
			return keyword
		}
		keyword = before + after
	}
}
