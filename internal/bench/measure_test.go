package main

import "testing"

func TestMedianKeepsTheHighestPeak(t *testing.T) {
	got := median([]result{{wall: 9, cpu: 1, peak: 30}, {wall: 1, cpu: 2, peak: 10}, {wall: 2, cpu: 3, peak: 20}})
	if want := (result{wall: 2, cpu: 3, peak: 30}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
