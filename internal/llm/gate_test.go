package llm

import (
	"testing"
	"testing/synctest"
	"time"
)

// The clock of these tests is synctest's, so they take no time and are exact.
func TestRatesSpreadCalls(t *testing.T) {
	for name, test := range map[string]struct {
		config Config
		cost   int
		want   time.Duration
	}{
		"requests":                 {Config{RequestsPerMinute: 60}, 1, 10 * time.Second},
		"tokens":                   {Config{TokensPerMinute: 60_000}, 100, time.Second},
		"calls above the minute's": {Config{TokensPerMinute: 600}, 1200, 20 * time.Minute},
		"no limit":                 {Config{}, 100, 0},
	} {
		synctest.Test(t, func(t *testing.T) {
			gate, start := newGate(test.config.withDefaults()), time.Now()
			for range 11 {
				pass, err := gate.enter(t.Context(), func() int { return test.cost })
				if err != nil {
					t.Fatal(err)
				}
				pass.end()
			}
			if took := time.Since(start).Round(time.Millisecond); took != test.want {
				t.Errorf("%s: eleven calls took %v, want %v", name, took, test.want)
			}
		})
	}
}

func TestPauseHoldsBackEveryCall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		gate, start := newGate(Config{}.withDefaults()), time.Now()
		gate.pause(time.Minute)
		gate.pause(time.Second)
		if _, err := gate.enter(t.Context(), func() int { return 1 }); err != nil || time.Since(start) != time.Minute {
			t.Errorf("entered after %v: %v", time.Since(start), err)
		}
	})
}
