// Package timeparse reads dates and times as people and programs write them, as microseconds since 1970.
// Zero means no time. It never guesses which of the day and the month comes first.
package timeparse

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // Windows and small containers have no zone files.

	"dogear/ingest/internal/value"
)

// dateOrder says which of the day and the month comes first in a date such as 01/02/2026.
type dateOrder uint8

const (
	orderUnknown dateOrder = iota
	dayFirst
	monthFirst
)

func orderWhere(dayIsFirst bool) dateOrder {
	if dayIsFirst {
		return dayFirst
	}
	return monthFirst
}

// Clock reads times as --time-format and --timezone say.
type Clock struct {
	// layout is the user's pattern in Go's notation. Times that do not fit it are still detected.
	layout string
	order  dateOrder
	zone   *time.Location
}

// New checks the two flags, which may be empty.
func New(format, zone string) (Clock, error) {
	var c Clock
	var err error
	if c.zone, err = zoneNamed(zone); err != nil {
		return c, err
	}
	switch value.Fold(format) {
	case "dayfirst", "dmy":
		c.order = dayFirst
	case "monthfirst", "mdy":
		c.order = monthFirst
	}
	if format == "" || c.order != orderUnknown && !strings.Contains(format, "%") {
		return c, nil
	}
	c.layout = goLayout(format)
	probe := time.Date(1999, 11, 28, 0, 0, 0, 0, time.UTC)
	written := probe.Format(c.layout)
	if back, err := time.Parse(c.layout, written); err != nil || !back.Equal(probe) {
		return c, fmt.Errorf("--time-format %q is not day-first, month-first, or a pattern with a year, month and day such as '%%d/%%m/%%Y %%H:%%M'", format)
	}
	c.order = orderWhere(strings.Index(written, "28") < strings.Index(written, "11"))
	return c, nil
}

func zoneNamed(name string) (*time.Location, error) {
	if offset, rest, ok := cutOffset(strings.TrimPrefix(name, "UTC")); ok && rest == "" {
		return time.FixedZone(name, offset), nil
	}
	if strings.EqualFold(name, "utc") {
		return time.UTC, nil
	}
	zone, err := time.LoadLocation(name)
	if err != nil {
		return nil, fmt.Errorf("--timezone %q is not known; try a name such as Europe/Berlin, or an offset such as +02:00", name)
	}
	return zone, nil
}

// goLayout translates a strftime pattern or one such as DD/MM/YYYY. Go's own notation passes through.
func goLayout(format string) string {
	if strings.Contains(format, "%") {
		return strings.NewReplacer("%Y", "2006", "%y", "06", "%m", "01", "%-m", "1", "%d", "02", "%-d", "2", "%e", "_2",
			"%H", "15", "%I", "03", "%M", "04", "%S", "05", "%f", "999999999", "%p", "PM", "%b", "Jan", "%B", "January",
			"%a", "Mon", "%A", "Monday", "%j", "002", "%z", "Z0700", "%F", "2006-01-02", "%T", "15:04:05", "%%", "%").Replace(format)
	}
	if !strings.Contains(strings.ToLower(format), "yy") {
		return format
	}
	return strings.NewReplacer("hh:mm", "15:04", "hhmm", "1504", "hh.mm", "15.04", "h:mm", "15:04", "yyyy", "2006", "yy", "06",
		"mmmm", "January", "mmm", "Jan", "mm", "01", "m", "1", "dd", "02", "d", "2", "ss", "05", "'t'", "T", "t", "T").Replace(strings.ToLower(format))
}

// Parse reads a time. In a spreadsheet's cell, a small number counts days. isDayFirst is asked about
// a date whose day and month could change places.
func (c Clock) Parse(text string, inCell bool, isDayFirst func(first, second int) bool) (int64, bool) {
	if c.layout != "" {
		if t, err := time.ParseInLocation(c.layout, text, c.zone); err == nil {
			return InRange(t.UnixMicro()), true
		}
	}
	if t, ok := c.parseNumber(text, inCell); ok {
		return InRange(t), true
	}
	if strings.HasPrefix(text, "0000-00-00") {
		return 0, true // MySQL's missing date
	}
	var s stamp
	if !s.scan(text) {
		return 0, false
	}
	if s.needsOrder() {
		if s.order = c.order; s.order == orderUnknown && s.dotted && s.numbers[1] <= 12 {
			s.order = dayFirst
		} else if s.order == orderUnknown {
			s.order = orderWhere(isDayFirst(s.numbers[0], s.numbers[1]))
		}
	}
	t, ok := s.time(c.zone)
	return InRange(t.UnixMicro()), ok
}

// InRange makes unknown the values that programs write for no time, such as the year 1 or 9999.
func InRange(t int64) int64 {
	const year1800, year2500 = -5364662400e6, 16725225600e6
	if t < year1800 || t > year2500 {
		return 0
	}
	return t
}

// parseNumber reads seconds, milliseconds, microseconds or nanoseconds since 1970, by their size.
func (c Clock) parseNumber(text string, inCell bool) (int64, bool) {
	digits := leadingDigits(text)
	if digits < len(text) && (text[digits] == '-' && digits > 0 || text[digits] == '/') {
		return 0, false
	}
	if digits == len(text) && (digits == 8 || digits == 14) {
		if t, err := time.ParseInLocation("20060102150405"[:digits], text, c.zone); err == nil && t.Year() >= 1970 && t.Year() < 2100 {
			return t.UnixMicro(), true
		}
	}
	if n, err := strconv.ParseInt(text, 10, 64); err == nil && n >= 1e17 {
		return n / 1000, true
	}
	n, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	switch {
	case err != nil:
		return 0, false
	case !(n > 0 && n < 1e19):
		return 0, true
	case inCell && n >= 25569 && n < 73051:
		// Excel counts days from 1899-12-30; these are the years 1970 to 2099.
		return c.Local(int64(math.Round((n-25569)*86400) * 1e6)), true
	case n < 1e8:
		return 0, true // A year, a counter or the seconds into a call, for no chat is from before 1973.
	case n < 1e11:
		return int64(math.Round(n * 1e6)), true
	case n < 1e14:
		return int64(math.Round(n * 1e3)), true
	case n < 1e17:
		return int64(n), true
	}
	return int64(n / 1e3), true
}

// Local reads a wall-clock time, given as though it were UTC, in the user's zone.
func (c Clock) Local(wall int64) int64 {
	if c.zone == time.UTC {
		return wall
	}
	t := time.UnixMicro(wall).UTC()
	return time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), t.Nanosecond(), c.zone).UnixMicro()
}

// Day writes the date of an instant in the user's zone.
func (c Clock) Day(when int64) string { return time.UnixMicro(when).In(c.zone).Format(time.DateOnly) }
