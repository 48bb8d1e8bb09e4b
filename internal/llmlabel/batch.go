package llmlabel

import (
	"strings"

	"dogear/bookmarkgen"
)

// batchRecipe is llm-batch: the model sees whole pages, as many at once as fit, and gives all keywords.
func batchRecipe() recipe {
	return recipe{name: "llm-batch", prompt: "llm-batch", show: (*inquiry).wholePage, context: (*inquiry).takenKeywords}
}

func (q *inquiry) wholePage(page int) string { return q.transcript.whole(page) }

// takenKeywords lists the bookmarks that are settled. It looks only so far, or a very long
// conversation would cost the square of its length. The rules catch a repeat from further away.
func (q *inquiry) takenKeywords(page, room int) string {
	const reach = 2 * mostPages
	first, end := max(0, page-reach), min(len(q.job.Pages), page+reach)
	marks := q.settled(first, end)
	return q.nearest(takenHeading, page, room/5, func(other int) string {
		if other < first || other >= end {
			return ""
		}
		keywords := marks[other-first].Keywords
		if q.states[other] == passed && q.client.DryRun() {
			// These are as long as the answer that a real run would have by now.
			keywords = q.offline()[other].Keywords
		}
		if keywords = bookmarkgen.Topical(keywords); len(keywords) == 0 {
			return ""
		}
		return strings.Join(keywords, ", ") + "\n"
	})
}
