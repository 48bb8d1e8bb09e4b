package ingest

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // Windows and small containers have no zone files.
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

// clock reads times as --time-format and --timezone say.
type clock struct {
	// layout is the user's pattern in Go's notation. Times that do not fit it are still detected.
	layout string
	order  dateOrder
	zone   *time.Location
}

func newClock(format, zone string) (clock, error) {
	var c clock
	var err error
	if c.zone, err = zoneNamed(zone); err != nil {
		return c, err
	}
	switch fold(format) {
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

// parse reads a time. In a spreadsheet's cell, a small number counts days. order is asked about
// a date whose day and month could change places.
func (c clock) parse(text string, inCell bool, order func(first, second int) dateOrder) (Time, bool) {
	if c.layout != "" {
		if t, err := time.ParseInLocation(c.layout, text, c.zone); err == nil {
			return inRange(TimeOf(t)), true
		}
	}
	if t, ok := c.parseNumber(text, inCell); ok {
		return inRange(t), true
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
			s.order = order(s.numbers[0], s.numbers[1])
		}
	}
	t, ok := s.time(c.zone)
	return inRange(TimeOf(t)), ok
}

// inRange makes unknown the values that programs write for no time, such as the year 1 or 9999.
func inRange(t Time) Time {
	const year1800, year2500 = -5364662400e6, 16725225600e6
	if t < year1800 || t > year2500 {
		return 0
	}
	return t
}

// parseNumber reads seconds, milliseconds, microseconds or nanoseconds since 1970, by their size.
func (c clock) parseNumber(text string, inCell bool) (Time, bool) {
	digits := leadingDigits(text)
	if digits < len(text) && (text[digits] == '-' && digits > 0 || text[digits] == '/') {
		return 0, false
	}
	if digits == len(text) && (digits == 8 || digits == 14) {
		if t, err := time.ParseInLocation("20060102150405"[:digits], text, c.zone); err == nil && t.Year() >= 1970 && t.Year() < 2100 {
			return TimeOf(t), true
		}
	}
	if n, err := strconv.ParseInt(text, 10, 64); err == nil && n >= 1e17 {
		return Time(n / 1000), true
	}
	value, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	switch {
	case err != nil:
		return 0, false
	case !(value > 0 && value < 1e19):
		return 0, true
	case inCell && value >= 25569 && value < 73051:
		// Excel counts days from 1899-12-30; these are the years 1970 to 2099.
		return c.local(Time(math.Round((value-25569)*86400) * 1e6)), true
	case value < 1e11:
		return Time(math.Round(value * 1e6)), true
	case value < 1e14:
		return Time(math.Round(value * 1e3)), true
	case value < 1e17:
		return Time(value), true
	}
	return Time(value / 1e3), true
}

// local reads a wall-clock time, given as though it were UTC, in the user's zone.
func (c clock) local(wall Time) Time {
	if c.zone == time.UTC {
		return wall
	}
	t := wall.UTC()
	return TimeOf(time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), t.Nanosecond(), c.zone))
}
