package ingest_test

import (
	"context"
	"fmt"
	"strings"

	"dogear/ingest"
)

func Example() {
	const log = "ticket_id,sender,public,body\n7,customer,true,My kettle leaks.\n7,agent,false,Known defect.\n"
	ctx := context.Background()
	in, err := ingest.Open(ctx, []string{"-"}, ingest.Options{Stdin: strings.NewReader(log)})
	if err != nil {
		panic(err)
	}
	defer in.Close()
	for chunk, err := range in.Chunks(ctx) {
		if err != nil {
			panic(err)
		}
		batch := chunk.Parse()
		fmt.Println(batch.Records[0].ID, batch.Records[0].Turns[0].Text, batch.Skipped)
	}
	// Output: 7 My kettle leaks. map[internal note:1]
}
