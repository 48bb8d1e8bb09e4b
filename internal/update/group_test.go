package update

import (
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"strings"
	"testing"

	"dogear/export"
	"dogear/ingest"
	"dogear/internal/ticket"
)

// fullRecord sets every field that a grouper must keep.
func fullRecord(i int, text string) ticket.Record {
	turn := ingest.Turn{Speaker: "ann", Role: ingest.Tool, Text: text, Time: ingest.Time(i - 600), ID: fmt.Sprint(i)}
	return ticket.Record{
		Record: ingest.Record{
			ID: fmt.Sprint("c", i%50), Title: "Kettle", Attributes: map[string]string{"brand": "Oakline"}, Row: i%2 == 0,
			Turns: []ingest.Turn{turn}, Notes: []ingest.Turn{{ID: "note"}}, Place: ingest.Place{File: fmt.Sprint(i / 100), Line: int64(i)},
		},
		Home: "ann", Replace: i%3 == 0, Order: int64(i),
		State: export.TicketState{Owned: export.Moment{Time: 5, Turns: i}, Scope: "p/", Rows: i%5 == 0, Pieces: []export.Piece{{Rows: 2, Sum: 1 << 63}}},
	}
}

func TestGrouperReturnsEveryRecordInInputOrderAfterSpilling(t *testing.T) {
	dir := t.TempDir()
	g := newGrouper(0, func() (string, error) { return dir, nil })
	dice, filler := rand.New(rand.NewPCG(1, 1)), strings.Repeat("x", 20<<10)
	got, want := map[string][]ticket.Record{}, map[string][]ticket.Record{}
	for i := range 1200 {
		id, r := fmt.Sprint("c", dice.IntN(50)), fullRecord(i, filler)
		want[id] = append(want[id], r)
		// All are near one thing, which makes a bucket that takes several passes.
		if err := g.add("", id, &r); err != nil {
			t.Fatal(err)
		}
	}
	shares, err := g.shares()
	if err != nil {
		t.Fatal(err)
	}
	for _, share := range shares {
		err := share.each(func(id string, records []ticket.Record) error {
			if got[id] != nil {
				t.Errorf("%s came twice", id)
			}
			got[id] = records
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	if len(shares) < 2 || g.spilled == 0 || !reflect.DeepEqual(got, want) {
		t.Errorf("%d shares and %d bytes spilled gave other records", len(shares), g.spilled)
	}
	err = g.close()
	if left, _ := os.ReadDir(dir); err != nil || len(left) > 0 {
		t.Errorf("closing gave %v and left %v", err, left)
	}
}
