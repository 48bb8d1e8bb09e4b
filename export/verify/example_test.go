package verify_test

import (
	"context"
	"fmt"
	"log"

	"dogear/export/verify"
)

func ExampleRun() {
	report, err := verify.Run(context.Background(), "../../testdata/frozen/1-histories")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.OK, report.Problems)
	// Output: true []
}
