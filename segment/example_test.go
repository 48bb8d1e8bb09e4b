package segment_test

import (
	"fmt"

	"dogear/ingest"
	"dogear/segment"
)

func ExampleBoundary_Cut() {
	boundary, err := segment.Parse("fixed:2")
	if err != nil {
		fmt.Println(err)
		return
	}
	chat := ingest.Conversation{ID: "maya", Turns: []ingest.Turn{
		{Text: "My tent leaks."}, {Text: "Which model is it?"}, {Text: "The Bothy Solo."},
	}}
	for _, page := range boundary.Cut(chat) {
		fmt.Printf("page %d begins with %q\n", page.Number, page.Turns[0].Text)
	}
	// Output:
	// page 1 begins with "My tent leaks."
	// page 2 begins with "The Bothy Solo."
}
