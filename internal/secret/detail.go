package secret

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// details is a set of the topics from aboutExpiry on. One turn often asks for several.
type details uint32

// detail looks for the value of the cue text[start:end], or else notes that the turn asks for it.
func (s *scan) detail(about topic, start, end int) {
	if about == aboutSomeAccount {
		if at(s.text, end) == ' ' && isDigit(at(s.text, end+1)) {
			s.valueNear(aboutAccount, start, end)
		}
		return
	}
	if about == aboutAddress && !isPostal(s.text[:start]) || s.detailAfter(about, start, end) {
		return
	}
	if about.label() == labelBirth {
		s.suspectDate(end)
	}
	after := head(s.text[end:], reach)
	sentence := s.text[start-len(lastSentence(s.text[:start])) : end+sentenceEnd(after)]
	if slices.ContainsFunc(requestSigns, func(sign string) bool { return strings.Contains(sentence, sign) }) {
		s.asks.details |= 1 << about
		s.noteQuestion(start, end, false)
	}
}

// requestSigns are in a sentence that asks for something. "lease" and "itte" fit either case.
var requestSigns = []string{"?", "？", "your ", "lease", "Ihr", "itte", "votre ", "favor", "请", "ください", "お願い", "주세요", "부탁"}

// detailAnswers finds the details that the turn before asked for.
func (s *scan) detailAnswers() {
	for about := aboutExpiry; s.asked[0].details>>about != 0; about++ {
		if s.asked[0].details&(1<<about) != 0 {
			s.detailAfter(about, 0, 0)
		}
	}
}

// pattern compiles a regular expression when it is first needed, which for most commands is never.
func pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

const month = `(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\pL*`

var (
	expiryDate = pattern(`(?:^|[^\d/.-])((?:0?[1-9]|1[0-2]) ?/ ?(?:20)?[2-4]\d)(?:$|[^\d/])`)
	fullDate   = pattern(`(?:^|[^\pN\p{Latin}/.-])(` + strings.Join([]string{
		`\d{1,2}[-./ ]\d{1,2}[-./ ](?:19|20)?\d\d`,
		`(?:19|20)\d\d[-./]\d\d?[-./]\d\d?|(?:19|20)?\d\d(?:0\d|1[0-2])[0-3]\d`,
		`\d\d?(?:st|nd|rd|th|er|[.º°])?[ -](?:of |de )?\pL{3,}\.?,?[ -](?:de )?(?:19|20)\d\d`,
		`\d\d?(?:st|nd|rd|th)?[ -]?(?:of )?` + month + `[ -]?(?:19|20|')?\d\d`,
		`[0-3]\d[0-3]\d(?:19|20)?\d\d`,
		month + `\.? \d\d?(?:st|nd|rd|th)?,? (?:19|20|')\d\d`,
		`(?:昭和|平成|令和)?\pN{1,4} ?[年년] ?\pN\pN? ?[月월] ?\pN\pN?[日일号]?`,
	}, "|") + `)(?:$|\D)`)
	recentYear = pattern(`20[2-9]\d`)
	// "21st June 14:30", "3rd May 12 guests"
	partyDate = pattern(`20[2-9]\d|\d(?:st|nd|rd|th)? (?:of )?` + month + ` \d\d(?::\d|[ap]m| people| guests)`)
	postcode  = pattern(`(?i)(?:^|[^\w$#.-])([a-z]{1,2}\d[a-z\d]? ?\d[a-z]{2}|[a-z]\d[a-z] ?\d[a-z]\d|\d{4} ?(?-i:[A-Z]{2})|\d{2,5}-\d{3,4}|\d{3} \d\d|\d{4,7})(?:$|\W)`)
)

// detailAfter takes a detail in the sentence after text[start:end]. For an answer, both are 0.
func (s *scan) detailAfter(about topic, start, end int) bool {
	switch about {
	case aboutExpiry:
		return s.speaksOfCard(start) && s.match(expiryDate, about, end, reach/3)
	case aboutBirth, aboutBirthday:
		isParty := about == aboutBirthday && partyDate().MatchString(s.text[max(start-reach/3, 0):min(end+reach, len(s.text))])
		return !isParty && (s.match(fullDate, about, end, reach/2) || s.birthDateBefore(start))
	case aboutPostcode:
		return s.match(postcode, about, end, reach/4)
	case aboutAddress:
		return s.announcedAddress(end)
	}
	return s.valueNear(about, start, end)
}

// match takes the first group of a pattern if it begins within so many bytes of from, in the same
// sentence, and no word such as "order" comes before it.
func (s *scan) match(form func() *regexp.Regexp, about topic, from, within int) bool {
	text := head(s.text[from:], within+reach/3)
	if !strings.ContainsFunc(text, unicode.IsDigit) {
		return false
	}
	found := form().FindStringSubmatchIndex(text)
	if found == nil || found[2] > within {
		return false
	}
	between := strings.TrimLeft(text[:found[2]], ".")
	isApart := sentenceEnd(between) < len(between) || about != aboutExpiry && strings.ContainsAny(between, "[0123456789")
	if from > 0 && isApart || namesReference(between) {
		return false
	}
	if about.label() == labelBirth {
		s.known.add(text[found[2]:found[3]], labelBirth)
	}
	if about == aboutPostcode {
		found[3] += len(houseAfterPostcode().FindString(text[found[3]:]))
	}
	s.add(from+found[2], from+found[3], about.label())
	return true
}

// namesReference reports whether one of the last words of s is such as "order".
func namesReference(s string) bool {
	for range 3 {
		rest, word, meaning := lastWord(s)
		if (meaning&reference != 0 || strings.EqualFold(word, "error")) && !strings.EqualFold(word, "zip") && !strings.EqualFold(word, "postcode") {
			return true
		}
		s = rest
	}
	return false
}

// birthDateBefore handles the languages that put the date first: "am 03.04.1980 geboren".
func (s *scan) birthDateBefore(start int) bool {
	text := tail(s.text[:start], reach/3)
	if !strings.ContainsFunc(text, unicode.IsDigit) {
		return false
	}
	found := fullDate().FindStringSubmatchIndex(text)
	if found == nil {
		return false
	}
	if between := strings.TrimPrefix(text[found[3]:], ", that"); len(between) > len(" is my date of ") || strings.ContainsAny(between, ".,;\n") {
		return false
	}
	s.addAndRemember(start-len(text)+found[2], start-len(text)+found[3], labelBirth)
	return true
}

// speaksOfCard tells a card's expiry date from a subscription's.
func (s *scan) speaksOfCard(i int) bool {
	near := s.text[max(i-reach, 0):min(i+reach, len(s.text))]
	for _, text := range [...]string{near, tail(s.previous[0], reach), tail(s.previous[1], reach)} {
		if lower := strings.ToLower(text); strings.Contains(lower, "cvv") || strings.Contains(lower, "cvc") || sensesIn(text)&cardWord != 0 {
			return true
		}
	}
	return false
}
