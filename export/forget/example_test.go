package forget_test

import (
	"context"
	"fmt"
	"log"

	"dogear/export/forget"
)

func ExampleRun() {
	report, err := forget.Run(context.Background(), "../../testdata/frozen/1-histories", forget.Options{IDs: []string{"101"}, DryRun: true})
	if err != nil {
		log.Fatal(err)
	}
	for _, removal := range report.Removed {
		fmt.Printf("ticket %s would leave the history of %s\n", removal.Ticket, removal.ConversationID)
	}
	// Output: ticket 101 would leave the history of ines
}
