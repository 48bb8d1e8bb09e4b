package merge_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"dogear/export"
	"dogear/export/merge"
)

func ExampleRun() {
	dir, err := os.MkdirTemp("", "merged")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	for range 2 {
		report, err := merge.Run(context.Background(), []string{"../../testdata/frozen/1-histories"}, dir, export.Access{})
		if err != nil {
			log.Panic(err)
		}
		fmt.Println(report.Conversations, "conversations,", report.Turns, "turns")
	}
	// Output:
	// 4 conversations, 13 turns
	// 4 conversations, 13 turns
}
