package export_test

import (
	"fmt"
	"log"

	"dogear/export"
)

func ExampleArchive_Pages() {
	archive, err := export.Open("../testdata/frozen/1-histories")
	if err != nil {
		log.Fatal(err)
	}
	defer archive.Close()
	pages, err := archive.Pages("ines", []int{1})
	if err != nil {
		log.Panic(err)
	}
	fmt.Printf("ticket %s: %s\n", pages[0].SourceID, pages[0].Turns[0].Text)
	// Output: ticket 101: The zip of my Ember sleeping bag split.
}
