package bookmarkgen_test

import (
	"fmt"

	"dogear/bookmarkgen"
	"dogear/ingest"
	"dogear/segment"
)

// Keywords from anywhere, such as your own model, become bookmarks that keep the rules.
func ExampleLabeller_Enforce() {
	labeller, err := bookmarkgen.NewLabeller(bookmarkgen.Options{})
	if err != nil {
		fmt.Println(err)
		return
	}
	job := bookmarkgen.Job{ID: "maya", Pages: []segment.Page{
		{Number: 1, Turns: []ingest.Turn{{Text: "My tent leaks. Write to maya@example.org."}}},
		{Number: 2, FirstTurn: 1, Turns: []ingest.Turn{{Text: "The refund arrived."}}},
	}}
	proposed := [][]string{{"tent leaks", "maya@example.org"}, {"leaking tents", "refund"}}
	for i, keywords := range labeller.Enforce(job, proposed) {
		fmt.Println(bookmarkgen.Render(job.Pages[i].Number, keywords))
	}
	// Output:
	// [p1: tent leaks]
	// [p2: refund]
}
