package source_test

import (
	"fmt"

	"dogear/ingest/source"
)

func ExampleNames() {
	fmt.Println(source.Names()[1:4])
	// Output: [zendesk intercom freshdesk]
}
