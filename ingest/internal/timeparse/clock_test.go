package timeparse

import (
	"strings"
	"testing"
	"time"
)

func alwaysDayFirst(int, int) bool { return true }

func spellingsOfOneTime() []string {
	return []string{
		"2026-03-01T09:05:00Z", "2026-03-01t10:05:00+01:00", "2026-03-01 09:05", "2026-03-01 14:35:00.000 +0530", "2026-03-01 04:05:00-05",
		"2026-03-01 09:05:00 +0000 UTC", "2026-03-01T10:05+01:00[Europe/Berlin]", "2026/3/1 9:05:00 AM", "20260301T090500Z", "20260301090500",
		"01.03.2026 09:05", "1/3/26 9:05", "01-Mar-2026 09:05", "March 1st, 2026 at 9:05\u202fa.m.", "Sun, 01 Mar 2026 04:05:00 EST",
		"Sun Mar 01 09:05:00 +0000 2026", "Sun Mar 01 2026 10:05:00 GMT+0100 (Central European Time)", "2026年3月1日 09:05",
		"1772355900", "1772355900.0", "1772355900000", "1772355900000000", "1772355900000000000", "1.7723559e9", "46082.378472222",
	}
}

func TestTimes(t *testing.T) {
	c, _ := New("", "")
	want := time.Date(2026, 3, 1, 9, 5, 0, 0, time.UTC).UnixMicro()
	for _, text := range spellingsOfOneTime() {
		if got, ok := c.Parse(text, true, alwaysDayFirst); !ok || got != want {
			t.Errorf("%q gives %v, %v", text, got, ok)
		}
	}
	for _, text := range []string{"2026-02-30", "2026-13-01", "2026-03-01 25:00", "2026-03-01 09:05 IST", "March 2026", "yesterday"} {
		if got, ok := c.Parse(text, false, alwaysDayFirst); ok {
			t.Errorf("%q gives %v", text, got)
		}
	}
	for _, o := range [][3]string{
		{"%m/%d/%Y %H:%M", "+01:00", "03/01/2026 10:05"}, {"MM/DD/YYYY HH:mm", "", "3/1/2026 9:05"}, {"%y%m%d%H%M", "", "2603010905"},
		{"2006-02-01 15:04", "", "2026-01-03 09:05"}, {"", "Asia/Kolkata", "2026-03-01 14:35 IST"},
	} {
		c, _ := New(o[0], o[1])
		if got, ok := c.Parse(o[2], false, nil); !ok || got != want {
			t.Errorf("%q gives %v, %v", o, got, ok)
		}
	}
}

// FuzzTimes checks that no text panics, and that the standard library agrees wherever it can read the text.
func FuzzTimes(f *testing.F) {
	for _, text := range spellingsOfOneTime() {
		f.Add(text)
	}
	c, _ := New("", "")
	f.Fuzz(func(t *testing.T, text string) {
		IsTimeOfDay(text)
		got, ok := c.Parse(text, true, alwaysDayFirst)
		want, err := time.Parse(time.RFC3339Nano, text)
		if _, offset := want.Zone(); err != nil || max(offset, -offset) > 14*3600 || strings.HasSuffix(text, ":60") {
			return
		}
		if !ok || got != InRange(want.UnixMicro()) {
			t.Errorf("%q gives %v, %v", text, got, ok)
		}
	})
}
