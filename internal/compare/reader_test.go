package compare

import (
	"math"
	"slices"
	"testing"
)

func TestTerms(t *testing.T) {
	for text, want := range map[string][]string{
		"When didn't Ana's dogs go RUNNING?": {"ana", "dog", "run"},
		"ERR_42 in v2.6":                     {"err", "42", "v2", "6"},
		"预算是500元":                            {"预算", "算是", "500", "元"},
	} {
		if got := terms(text); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestTiesScoreTheirExpectedValue(t *testing.T) {
	for _, c := range []struct {
		standing
		first, three float64
	}{
		{standing{0, 1, 1}, 1, 1},
		{standing{0, 4, 1}, 0.25, 0.75},
		{standing{0, 5, 2}, 0.4, 0.9},
		{standing{0, 2, 1}, 0.5, 1},
		{standing{2, 4, 1}, 0, 0.25},
		{standing{3, 1, 1}, 0, 0},
	} {
		if first, three := c.chance(1), c.chance(3); math.Abs(first-c.first)+math.Abs(three-c.three) > 1e-12 {
			t.Errorf("%+v: got %v and %v", c, first, three)
		}
	}
}

func TestParseScore(t *testing.T) {
	for reply, want := range map[string]int{
		`{"score": 4}`: 4, "```json\n{\"score\":\"2\"}\n```": 2, "5": 5, "**3**, since": 3, "It names 2 of 3. Score: 4.": 4, "4/5": 4,
		`{"score": 10}`: 0, `{"score": 0}`: 0, `{"score": -1}`: 0, `{"score": 4.5}`: 0, "2023 is right": 0, "good": 0,
	} {
		if got, _ := parseScore(reply); got != want {
			t.Errorf("%q: got %d, want %d", reply, got, want)
		}
	}
}
