package llmlabel

import (
	"context"

	"dogear/bookmarkgen"
)

// concreteEnough is the concreteness from which offline keywords need only one more. Small talk
// stays under 0.2, and the median chat about a booking is above 0.5.
const concreteEnough = 0.25

// auto gives a conversation to hybrid where its offline keywords say much, and else to llm-batch.
// It judges the conversation with nothing kept, so that every pass over it chooses alike.
func (g *Generator) auto(ctx context.Context, job bookmarkgen.Job) ([]bookmarkgen.Bookmark, error) {
	choice := "llm-batch"
	g.withLabeller(func(l *bookmarkgen.Labeller) {
		l.Label(bookmarkgen.Job{ID: job.ID, Pages: job.Pages})
		if l.Concreteness() >= concreteEnough {
			choice = "hybrid"
		}
	})
	return g.askAs(ctx, choice, job)
}
