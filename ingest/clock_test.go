package ingest

import (
	"testing"
	"time"
)

func alwaysDayFirst(int, int) dateOrder { return dayFirst }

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
	c, want := must(newClock("", "")), TimeOf(time.Date(2026, 3, 1, 9, 5, 0, 0, time.UTC))
	for _, text := range spellingsOfOneTime() {
		if got, ok := c.parse(text, true, alwaysDayFirst); !ok || got != want {
			t.Errorf("%q gives %v, %v", text, got.UTC(), ok)
		}
	}
	for _, text := range []string{"2026-02-30", "2026-13-01", "2026-03-01 25:00", "2026-03-01 09:05 IST", "March 2026", "yesterday"} {
		if got, ok := c.parse(text, false, alwaysDayFirst); ok {
			t.Errorf("%q gives %v", text, got.UTC())
		}
	}
	for _, o := range [][3]string{
		{"%m/%d/%Y %H:%M", "+01:00", "03/01/2026 10:05"}, {"MM/DD/YYYY HH:mm", "", "3/1/2026 9:05"}, {"%y%m%d%H%M", "", "2603010905"},
		{"2006-02-01 15:04", "", "2026-01-03 09:05"}, {"", "Asia/Kolkata", "2026-03-01 14:35 IST"},
	} {
		if got, ok := must(newClock(o[0], o[1])).parse(o[2], false, nil); !ok || got != want {
			t.Errorf("%q gives %v, %v", o, got.UTC(), ok)
		}
	}
}

func TestMistakesOfUsage(t *testing.T) {
	for _, o := range []Options{mapping("who=x"), mapping("id="), {Encoding: "klingon"}, {Timezone: "Mars"}, {TimeFormat: "soon"}, {Shard: Shard{4, 4}}} {
		if o.Validate() == nil {
			t.Errorf("%+v passes", o)
		}
	}
}
