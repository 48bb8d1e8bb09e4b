package terms

import (
	"slices"
	"testing"
)

func TestTerms(t *testing.T) {
	for text, want := range map[string][]string{
		"When didn't Ana's dogs go RUNNING?": {"ana", "dog", "run"},
		"ERR_42 in v2.6":                     {"err", "42", "v2", "6"},
		"预算是500元":                            {"预算", "算是", "500", "元"},
	} {
		if got := Of(text); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
