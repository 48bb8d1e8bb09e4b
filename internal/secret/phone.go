package secret

import (
	"bytes"
	"slices"
	"strings"
)

// phone adds p if it is spelled as only a phone number is, or is named as one.
func (s *scan) phone(start int, p prefix, named, whole bool) bool {
	const mostInPhone = 15
	if len(p.digits) < fewestInPhone || len(p.digits) > mostInPhone || isOtherNumber(s.text[start:p.end], p) {
		return false
	}
	from := start - len(openingOf(s.text[:start], p))
	international := strings.ContainsAny(s.text[from:start], "+＋") && len(p.digits) >= 8 && p.digits[0] != '0' && startsWord(s.text, from)
	named = named || hasAnyPrefix(s.text[p.end:], " is my phone", " is my number", " is my mobile", " is my cell")
	switch {
	case international && !bytes.HasSuffix(p.layout, []byte(" 1")): // a lone last digit begins the next phrase
	case isNationalPhone(p, whole):
	case isChineseMobile(p) && (len(p.layout) > 1 || nearUnspaced(s.text, start)):
	case named && whole && !isUnit(pieceAt(s.text, p.end, "").text):
	default:
		return false
	}
	s.add(from, p.end, labelPhone)
	if s.kinds&Contacts != 0 && (len(p.layout) == 1 || named) {
		s.known.add(s.text[start:p.end], labelPhone)
	}
	return true
}

// openingOf is the plus sign and bracket at the end of before that belong to p.
func openingOf(before string, p prefix) string {
	isClosed := len(p.layout) > 1 && p.layout[1] == ')'
	for _, lead := range [...]string{"(+", "+(", "(", "（", "+", "＋"} {
		if strings.HasSuffix(before, lead) && (isClosed || !strings.ContainsAny(lead, "(（")) {
			return lead
		}
	}
	return ""
}

// isOtherNumber reports whether the digits are a date, a decimal, an IP address or a range of years.
func isOtherNumber(text string, p prefix) bool {
	dots, lastGroup := bytes.Count(p.layout, []byte(".")), p.layout[len(p.layout)-1]
	decimal := dots == 1 && p.layout[len(p.layout)-2] == '.' && (len(p.layout) == 3 || len(p.layout) == 5 && lastGroup != '4')
	address := dots == 3 && slices.Max(p.layout) <= '3'
	years := fits(text, "9999-9999") && hasAnyPrefix(text, "19", "20") && hasAnyPrefix(text[5:], "19", "20")
	shortDate := fits(head(text, 9), "99/99/99 ", "99.99.99 ", "99-99-99 ")
	return isDate(head(text, 10)) || shortDate || decimal || address || years
}

// isNationalPhone knows the spellings that need no country code and no word such as "call".
func isNationalPhone(p prefix, whole bool) bool {
	d, count := p.digits, len(p.digits)
	switch {
	case p.sized("334"): // North America
		return d[0] != '0' || whole
	case p.sized("1334", "13322"): // with the trunk prefix of North America or Russia
		return d[0] == '1' || d[0] == '8' || d[0] == '0'
	case len(p.layout) > 1 && p.layout[1] == ')' && p.layout[0] >= '2' && p.layout[0] <= '5': // an area code in brackets
		return count >= 9 && count <= 12 && whole || p.sized("244", "254", "37")
	case p.sized("55", "3222"): // mobiles in India and Spain
		return d[0] >= '6' && whole
	case d[0] != '0':
		return false
	case d[1] == '0': // dialled from abroad
		return whole && count >= 11 && d[2] != '0' && len(p.layout) > 1 && p.layout[0] <= '5' && !p.sized("444")
	case len(p.layout) == 1: // mobiles in much of Europe and Asia
		return count == 11 && oneOf(d[1], "1789") || count == 10 && oneOf(d[1], "467")
	}
	grouped := p.layout[0] >= '2' && p.layout[0] <= '5' && !bytes.Contains(p.layout[1:], []byte("1"))
	return grouped && (count == 10 || count == 11 || whole && (count == 12 && !p.sized("444", "222222") || count == 9 && !p.sized("333", "54")))
}

func isChineseMobile(p prefix) bool {
	return p.sized("B", "344") && p.digits[0] == '1' && p.digits[1] >= '3'
}

// nearUnspaced reports whether a script such as Chinese is written near text[i].
func nearUnspaced(text string, i int) bool {
	near := text[max(0, i-reach/4):min(len(text), i+reach/4)]
	return strings.ContainsFunc(near, unspaced)
}
