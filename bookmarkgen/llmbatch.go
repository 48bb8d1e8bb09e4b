package bookmarkgen

import "strings"

// batchRecipe is llm-batch: the model sees whole pages, as many at once as fit, and gives all keywords.
func batchRecipe() recipe {
	return recipe{name: "llm-batch", prompt: "llm-batch", show: (*inquiry).wholePage, context: (*inquiry).takenKeywords}
}

func (q *inquiry) wholePage(page int) string { return q.transcript.whole(page) }

// takenKeywords lists the bookmarks that are settled. In a very long conversation those are the
// nearest two hundred or so, and the rules catch a repeat of any other.
func (q *inquiry) takenKeywords(page, room int) string {
	const most = 4096
	marks := q.settled()
	return q.nearest(takenHeading, page, min(room/5, most), func(other int) string {
		keywords := marks[other].Keywords
		if q.states[other] == passed && q.client.DryRun() {
			// These are as long as the answer that a real run would have by now.
			keywords = q.offline()[other].Keywords
		}
		if len(keywords) == 0 {
			return ""
		}
		return strings.Join(keywords, ", ") + "\n"
	})
}
