package search

import (
	"slices"
	"testing"
)

func TestOnlyAListOfWholeNumbersGivesCounts(t *testing.T) {
	if got := appendCounts(nil, "[0,12,987654321]"); !slices.Equal(got, []int32{0, 12, 987654321}) {
		t.Errorf("got %v", got)
	}
	for _, damaged := range []string{"1,2]", "[1,2", "[1,2,", "[1,,2]", "[1,2,]", "[1]2]", "[-1]", "[1.5]", "[1x]", "[9876543210]"} {
		if got := appendCounts(nil, damaged); got != nil {
			t.Errorf("%s gave %v", damaged, got)
		}
	}
}
