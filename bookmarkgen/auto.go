package bookmarkgen

import (
	"context"

	"dogear/internal/text"
)

// concreteEnough is the concreteness from which offline keywords need only one more. Small talk
// stays under 0.2, and the median chat about a booking is above 0.5.
const concreteEnough = 0.25

// auto gives a conversation to hybrid where its offline keywords say much, and else to llm-batch.
// It judges the conversation with nothing kept, so that every pass over it chooses alike.
func (g *Generator) auto(ctx context.Context, job Job) ([]Bookmark, error) {
	choice := "llm-batch"
	g.withLabeller(func(l *Labeller) {
		if l.concreteness(l.labelAs(DefaultStrategy, Job{ID: job.ID, Pages: job.Pages})) >= concreteEnough {
			choice = "hybrid"
		}
	})
	return g.askAs(ctx, choice, job)
}

// concreteness is the part of the keywords just given that are names, amounts, dates or codes, each
// weighted by its page's share of its uses. TF-IDF mass over all keywords would not do: small talk
// is full of rare words too, and scores above bookings by it.
func (l *Labeller) concreteness(marks []Bookmark) float64 {
	var total float64
	for page, mark := range marks {
		l.focus(page)
		for _, keyword := range mark.Keywords {
			var most float32
			for _, p := range l.postingsOf(keyword) {
				if p.shape.Has(text.Digit) || p.cues&cueName != 0 {
					most = max(most, l.share(p))
				}
			}
			total += float64(most) / float64(len(mark.Keywords)*len(marks))
		}
	}
	return total
}
