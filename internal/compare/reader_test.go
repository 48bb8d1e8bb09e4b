package compare

import (
	"math"
	"testing"
)

func TestTiesScoreTheirExpectedValue(t *testing.T) {
	for _, c := range []struct {
		rank
		first, three float64
	}{
		{rank{0, 1, 1}, 1, 1},
		{rank{0, 4, 1}, 0.25, 0.75},
		{rank{0, 5, 2}, 0.4, 0.9},
		{rank{0, 2, 1}, 0.5, 1},
		{rank{2, 4, 1}, 0, 0.25},
		{rank{3, 1, 1}, 0, 0},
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
