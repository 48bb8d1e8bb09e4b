package timeparse

import (
	"strings"
	"time"
	"unicode"

	"dogear/ingest/internal/value"
)

// stamp is the items of a written date and time. Reading them in any order covers RFC 3339,
// e-mail dates, spreadsheets' dates and "1:56 pm on 8 May, 2023" without a list of layouts.
type stamp struct {
	// numbers[:count] are the numbers of the date, and widths their digits.
	numbers, widths [3]int
	count           int
	month           time.Month // if it is spelled out
	dotted          bool
	order           dateOrder

	hasClock                    bool
	hour, minute, second, nanos int
	am, pm                      bool

	hasZone, hasOffset bool
	offset             int
	// abbreviation is a zone's name that means different zones in different places.
	abbreviation string
}

// IsTimeOfDay reports a time without a date, such as "09:05" or "1:56 pm".
func IsTimeOfDay(text string) bool {
	if len(text) < 4 || text[1] != ':' && text[2] != ':' {
		return false
	}
	var s stamp
	return s.scan(text) && s.count == 0 && s.month == 0
}

func (s *stamp) scan(text string) bool {
	for ok := true; text != ""; {
		switch c := text[0]; {
		case isDigit(c):
			text, ok = s.scanNumber(text)
		case (c == '+' || c == '-') && s.hasClock && s.count+min(int(s.month), 1) >= 2 && !s.hasOffset:
			s.offset, text, ok = cutOffset(text)
			s.hasZone, s.hasOffset = true, true
		case (c == '(' || c == '[') && s.hasOffset:
			return true // The zone's name follows its offset.
		case strings.IndexByte(" -/.,_()", c) >= 0:
			s.dotted = s.dotted || c == '.' && s.count == 1
			text = text[1:]
		default:
			text, ok = s.scanWord(text)
		}
		if !ok {
			return false
		}
	}
	return true
}

func isDigit(c byte) bool { return c-'0' < 10 }

func leadingDigits(s string) (n int) {
	for n < len(s) && isDigit(s[n]) {
		n++
	}
	return n
}

// cutNumber reads up to most digits.
func cutNumber(text string, most int) (n, width int, rest string) {
	for ; width < most && width < len(text) && isDigit(text[width]); width++ {
		n = n*10 + int(text[width]-'0')
	}
	return n, width, text[width:]
}

func (s *stamp) scanNumber(text string) (string, bool) {
	n, width, rest := cutNumber(text, 9)
	switch {
	case !s.hasClock && (strings.HasPrefix(rest, ":") || s.count == 3):
		return s.scanClock(text)
	case width == 8 && s.count == 0:
		s.numbers, s.widths, s.count = [3]int{n / 10000, n / 100 % 100, n % 100}, [3]int{4, 2, 2}, 3
		return rest, true
	case s.count == 3 || width > 4:
		return "", false
	}
	s.numbers[s.count], s.widths[s.count] = n, width
	s.count++
	return rest, true
}

// scanClock reads 9:05, 09:05:30.250, 09.05.30 or 090530.
func (s *stamp) scanClock(text string) (string, bool) {
	s.hasClock = true
	s.hour, _, text = cutNumber(text, 2)
	for _, unit := range []*int{&s.minute, &s.second} {
		rest := text
		if value.StartsWithAny(rest, ":.") {
			rest = rest[1:]
		}
		if leadingDigits(rest) < 2 {
			return text, !strings.HasPrefix(text, ":")
		}
		*unit, _, text = cutNumber(rest, 2)
	}
	if value.StartsWithAny(text, ".,") && leadingDigits(text[1:]) > 0 {
		var width int
		for s.nanos, width, text = cutNumber(text[1:], 9); width < 9; width++ {
			s.nanos *= 10
		}
		return text[leadingDigits(text):], true
	}
	return text, leadingDigits(text) == 0
}

// cutOffset reads +2, +02, +0530 or +05:30, as seconds.
func cutOffset(text string) (offset int, rest string, ok bool) {
	if !value.StartsWithAny(text, "+-") {
		return 0, text, false
	}
	hours, width, rest := cutNumber(text[1:], 2)
	minutes, minuteWidth, rest := cutNumber(strings.TrimPrefix(rest, ":"), 2)
	if offset = hours*3600 + minutes*60; text[0] == '-' {
		offset = -offset
	}
	return offset, rest, width > 0 && minuteWidth != 1 && hours <= 14 && minutes < 60
}

func (s *stamp) scanWord(text string) (string, bool) {
	end := strings.IndexFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
	if end < 0 {
		end = len(text)
	}
	if end == 0 {
		rest := strings.TrimLeftFunc(text, unicode.IsSpace)
		return rest, len(rest) < len(text)
	}
	word, rest := text[:end], text[end:]
	if word == "T" {
		return rest, true
	}
	if word == "Z" {
		s.hasZone = true
		return rest, true
	}
	return rest, s.takeWord(word)
}

func (s *stamp) takeWord(word string) bool {
	lower := strings.ToLower(word)
	switch lower {
	case "t", "on", "at", "of", "st", "nd", "rd", "th", "m", "uhr", "à", "klo", "年", "月", "日":
		return true
	case "am", "a", "vorm", "上午", "午前", "오전":
		s.am = true
		return true
	case "pm", "p", "nachm", "下午", "午後", "오후":
		s.pm = true
		return true
	}
	if hours, known := zoneHours[lower]; known {
		if !s.hasOffset {
			s.hasZone, s.offset = true, hours*3600
		}
		return true
	}
	for month := time.January; month <= time.December; month++ {
		if abbreviates(word, month.String()) && s.month == 0 {
			s.month = month
			return true
		}
	}
	for day := range time.Weekday(7) {
		if abbreviates(word, day.String()) {
			return true
		}
	}
	s.abbreviation = word
	return s.hasClock && len(word) <= 5 && word == strings.ToUpper(word)
}

func abbreviates(word, full string) bool {
	return len(word) >= 3 && len(word) <= len(full) && strings.EqualFold(word, full[:len(word)])
}

// zoneHours has the abbreviations that have one meaning. CST, IST and BST have several.
var zoneHours = map[string]int{
	"utc": 0, "gmt": 0, "z": 0, "ut": 0, "wet": 0, "cet": 1, "mez": 1, "west": 1, "cest": 2, "mesz": 2, "eet": 2, "eest": 3, "msk": 3,
	"sgt": 8, "hkt": 8, "jst": 9, "kst": 9, "aest": 10, "aedt": 11, "edt": -4, "est": -5, "cdt": -5, "mdt": -6, "mst": -7, "pdt": -7, "pst": -8,
}

// needsOrder reports a date of three numbers that does not start with its year.
func (s *stamp) needsOrder() bool { return s.count == 3 && s.month == 0 && s.widths[0] <= 2 }

func (s *stamp) date() (year, month, day int, ok bool) {
	n, yearAt := s.numbers, 2
	switch {
	case s.month != 0 && s.widths[0] == 4:
		year, month, day, yearAt = n[0], int(s.month), n[1], 0
	case s.month != 0:
		year, month, day, yearAt = n[1], int(s.month), n[0], 1
	case s.order == dayFirst:
		year, month, day = n[2], n[1], n[0]
	case s.order == monthFirst:
		year, month, day = n[2], n[0], n[1]
	default:
		year, month, day, yearAt = n[0], n[1], n[2], 0
	}
	if s.widths[yearAt] == 2 {
		year = 1970 + (year+30)%100
	}
	return year, month, day, s.count+min(int(s.month), 1) == 3 && s.widths[yearAt]%2 == 0
}

// time gives the instant, taking zone for a stamp that names none.
func (s *stamp) time(zone *time.Location) (time.Time, bool) {
	year, month, day, ok := s.date()
	hour := s.hour
	if s.am && hour == 12 || s.pm && hour < 12 {
		hour = (hour + 12) % 24
	}
	ok = ok && month >= 1 && month <= 12 && day >= 1 && hour < 24 && s.minute < 60 && s.second <= 60 &&
		(day <= 28 || time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC).Day() == day)
	if s.hasZone {
		return time.Date(year, time.Month(month), day, hour, s.minute, s.second-s.offset, s.nanos, time.UTC), ok
	}
	t := time.Date(year, time.Month(month), day, hour, s.minute, s.second, s.nanos, zone)
	if s.abbreviation != "" {
		name, _ := t.Zone()
		ok = ok && name == s.abbreviation
	}
	return t, ok
}
