package ingest

import (
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"strings"
	"testing"
)

func TestGrouperReturnsEveryRecordInInputOrderAfterSpilling(t *testing.T) {
	dir := t.TempDir()
	g := NewGrouper(0, func() (string, error) { return dir, nil })
	dice, want := rand.New(rand.NewPCG(1, 1)), map[string][]Record{}
	filler := strings.Repeat("x", 20<<10)
	for i := range 1200 {
		r := Record{
			ID: fmt.Sprint("c", dice.IntN(50)), Ticket: "t", Row: i%2 == 0, Ungrouped: i%3 == 0, Place: Place{fmt.Sprint(i / 100), int64(i)},
			Turns: []Turn{{"ann", Tool, filler, Time(i - 600), fmt.Sprint(i)}}, Tickets: []Ticket{{ID: "u", FirstTurn: i}},
		}
		want[r.ID] = append(want[r.ID], r)
		// One home for all makes a bucket that takes several passes.
		if err := g.Add("", r); err != nil {
			t.Fatal(err)
		}
	}
	got := map[string][]Record{}
	for _, share := range g.Shares() {
		for records, err := range share.Groups() {
			if err != nil || got[records[0].ID] != nil {
				t.Fatalf("a group came twice, or failed: %v", err)
			}
			got[records[0].ID] = records
		}
	}
	if len(g.Shares()) < 2 || g.spilled == 0 || !reflect.DeepEqual(got, want) {
		t.Errorf("%d shares and %d bytes spilled gave other records", len(g.Shares()), g.spilled)
	}
	if err := g.Close(); err != nil {
		t.Fatal(err)
	}
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}
