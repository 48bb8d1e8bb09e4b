package learn_test

import (
	"fmt"

	"dogear/bookmarkgen"
	"dogear/bookmarkgen/learn"
)

func ExampleWeights() {
	corpus, err := learn.ReadFile("lessons/held-out.jsonl.gz")
	if err != nil {
		fmt.Println(err)
		return
	}
	weights, report, err := learn.Weights(corpus)
	if err == nil {
		_, err = bookmarkgen.NewLabeller(bookmarkgen.Options{Weights: weights})
	}
	fmt.Println(report.Pages, "pages,", err)
	// Output: 322 pages, <nil>
}
