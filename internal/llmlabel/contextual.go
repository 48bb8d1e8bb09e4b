package llmlabel

// digestTokens is the length of a page's one-line digest.
const digestTokens = 32

// contextualRecipe is the baseline llm-contextual: one call a page, with a digest of every other page.
func contextualRecipe() recipe {
	return recipe{name: "llm-contextual", prompt: "llm-contextual", independent: true, show: (*inquiry).wholePage, context: (*inquiry).otherPages}
}

func (q *inquiry) otherPages(page, room int) string {
	return q.nearest(othersHeading, page, room/2, func(other int) string {
		if q.digests[other] == "" {
			q.digests[other] = "- " + oneLine(q.transcript.excerpt(other, digestTokens)) + "\n"
		}
		return q.digests[other]
	})
}
