package source_test

import (
	"fmt"

	"dogear/ingest/source"
)

func ExampleNames() {
	fmt.Println(source.Names()[1:4])
	// Output: [zendesk intercom freshdesk]
}

func ExampleInOrder() {
	newestFirst := []source.Message{{Text: "Hello", Time: 2}, {Text: "Hi", Time: 1}}
	source.InOrder(newestFirst)
	fmt.Println(newestFirst[0].Text, newestFirst[1].Text)
	// Output: Hi Hello
}
