package search

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"

	"dogear/ingest"
)

const (
	monthWeight = 3
	dayWeight   = 2
	// toldWithinDays is how long after an event people still report it.
	toldWithinDays = 4
)

// date is what a query says of a time. A zero field is left open.
type date struct{ year, month, day int }

var numericDate = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b(\d{4})[-/年](\d\d?)(?:[-/月](\d\d?))?\b`)
})

// dateIn reads 2023-05-08, 2023年5月8日, or English words such as "8 May 2023" and "in May".
func dateIn(query string) date {
	if found := numericDate().FindStringSubmatch(query); found != nil {
		year, _ := strconv.Atoi(found[1])
		month, _ := strconv.Atoi(found[2])
		day, _ := strconv.Atoi(found[3])
		return date{year, month, day}
	}
	var d date
	for i, word := range strings.FieldsFunc(query, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		n, _ := strconv.Atoi(strings.TrimRight(word, "stndrh"))
		month, err := time.Parse("January", word)
		switch {
		case n >= 1970 && n < 2100:
			d.year = n
		case n >= 1 && n <= 31:
			d.day = n
		case err == nil && word != "may" && (word != "May" || i > 0):
			d.month = int(month.Month())
		}
	}
	return d
}

// periods makes clues of the month or year, and of the day, that a query names.
func (r *Ranker) periods(query string) []clue {
	var clues []clue
	d := dateIn(query)
	if d.year != 0 || d.month != 0 {
		clues = append(clues, r.period(date{year: d.year, month: d.month}, monthWeight))
	}
	if d.month != 0 && d.day != 0 {
		clues = append(clues, r.period(d, dayWeight))
	}
	return clues
}

func (r *Ranker) period(d date, weight float64) clue {
	var runs []int32
	for p, page := range r.pages {
		if slices.ContainsFunc(page.Turns, d.mayBeToldIn) {
			runs = append(runs, r.firstRun[p])
		}
	}
	return clue{runs: runs, weight: weight * r.rarity(runs), period: true}
}

func (d date) mayBeToldIn(turn ingest.Turn) bool {
	for ago := 0; ago <= toldWithinDays && turn.Time != 0; ago++ {
		year, month, day := turn.Time.UTC().Add(-time.Duration(ago) * 24 * time.Hour).Date()
		if (d.year == 0 || d.year == year) && (d.month == 0 || d.month == int(month)) && (d.day == 0 || d.day == day) {
			return true
		}
	}
	return false
}
