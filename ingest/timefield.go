package ingest

import (
	"strconv"
	"strings"
)

// timeOf gives a message's time, or zero if it has none.
func (p *parser) timeOf(f *fields) (Time, *Reject) {
	if f.at[fieldTime] == nil && f.at[fieldDate] == nil {
		return 0, nil
	}
	if f.at[fieldTime].blank() {
		return p.timeIn(f.at[fieldDate], nil)
	}
	return p.timeIn(f.at[fieldTime], f.at[fieldDate])
}

// timeIn reads the time in n. If that is only a time of day, date may hold the rest.
func (p *parser) timeIn(n, date *node) (Time, *Reject) {
	n = n.scalar()
	if n.is(kindObject) {
		n = n.member("seconds", "iso", "utc", "value") // Firestore and protobuf
	}
	text := strings.TrimSpace(n.str())
	switch {
	case meansNothing(text) || n.is(kindBool):
		return 0, nil
	case n.is(kindInstant):
		micros, _ := strconv.ParseInt(text, 10, 64)
		return inRange(Time(micros)), nil
	case isTimeOfDay(text) && date.blank():
		return 0, nil
	case isTimeOfDay(text) && date.is(kindInstant):
		day, _ := p.timeIn(date, nil)
		text = day.UTC().In(p.rules.clock.zone).Format("2006-01-02 ") + text
	case isTimeOfDay(text):
		text = date.str() + " " + text
	}
	before := p.unsettled
	when, ok := p.rules.clock.parse(text, n.is(kindCell), p.orderOf)
	if p.unsettled > before {
		return 0, p.file.ambiguousDates()
	}
	if !ok {
		return 0, rejection("invalid time", "cannot read %s in %s; give its pattern, as with --time-format '%%d/%%m/%%Y %%H:%%M'", quoteTime(text), n.name.shown())
	}
	return when, nil
}

// quoteTime shows a value only if it is plainly meant as a time, for it might be chat text.
func quoteTime(text string) string {
	if len(text) <= 40 && strings.ContainsAny(text, ":/") && strings.Trim(text, "0123456789:/.,+- TZAPM") == "" {
		return strconv.Quote(text)
	}
	return "the time"
}

// dateEvidence is what a file's dates such as 01/02/2026 say about their order.
type dateEvidence struct {
	dayFirst, monthFirst bool
	// doubtful is the first line whose date reads both ways, and example is that date.
	doubtful int64
	example  string
}

func (e dateEvidence) unsettled() bool { return e.doubtful != 0 && e.dayFirst == e.monthFirst }

// orderOf says how to read a date that starts with the numbers first and second.
func (p *parser) orderOf(first, second int) dateOrder {
	if p.scout != nil {
		e := &p.scout.dates
		p.scout.slashDates = true
		e.dayFirst = e.dayFirst || first > 12 && first <= 31 && second <= 12
		e.monthFirst = e.monthFirst || second > 12 && second <= 31 && first <= 12
		if e.doubtful == 0 && first != second && first <= 12 && second <= 12 {
			e.doubtful, e.example = p.line, strconv.Itoa(first)+"/"+strconv.Itoa(second)
		}
	} else if e := p.file.dates(); e.unsettled() {
		p.unsettled++
	} else if e.dayFirst != e.monthFirst {
		return orderWhere(e.dayFirst)
	}
	return orderWhere(first > 12)
}

// learnDates reads on until a date settles the order, which may take the whole file.
func (f *file) learnDates() dateEvidence {
	var s scout
	f.lookThrough(&s, func(int) bool { return s.dates.dayFirst || s.dates.monthFirst })
	return s.dates
}

// unsettled reports a file that is refused as a whole: it has dates from its start, and they read both ways.
// If such dates come only later, the records before them have been kept, and each with one is rejected.
func (f *file) unsettled() bool { return f.head().slashDates && f.dates().unsettled() }

func (f *file) ambiguousDates() *Reject {
	e, lost := f.dates(), "this record was not read"
	if f.head().slashDates {
		lost = "none of it was read"
	}
	problem := rejection("ambiguous dates", "the file does not settle whether %s is day/month or month/day, so %s; "+
		"give --time-format day-first or --time-format month-first", e.example, lost)
	problem.Place.Line = e.doubtful
	return problem
}
