// Package learn fits the weights of the strategy "distinct" to keywords that a model chose. The
// weights hold only words that several conversations share, and no speaker's name, secret or code.
package learn

import (
	"cmp"
	"fmt"
	"slices"

	"dogear/bookmarkgen"
	"dogear/ingest"
	"dogear/internal/text"
)

// Corpus is conversations from one source.
type Corpus []Labelled

// Labelled is a conversation whose Kept holds a model's bookmarks. A page without one only serves as context.
type Labelled struct {
	bookmarkgen.Job
	// Questions may have, by the index of a page, questions that it answers. The page's words that they use gain weight.
	Questions map[int][]string
}

const (
	// MostPages bounds the labelled pages that are used, and so the time and the memory.
	MostPages = 10_000
	// leastConversations leaves some to hold out.
	leastConversations = 10
	// One conversation in heldOutShare is held out.
	heldOutShare = 5
	// minSharers is the fewest conversations that must hold a word for it to get a weight.
	minSharers = 3
)

// Report says what was learned from, and how well.
type Report struct {
	Conversations int `json:"conversations"`
	Pages         int `json:"pages"`
	Words         int `json:"words"`
	// HeldOutPages were labelled offline with the built-in weights, and with weights learned from the
	// other pages. Agreement is the share of the words of the model's keywords that each found.
	HeldOutPages     int     `json:"held_out_pages"`
	BuiltInAgreement float64 `json:"built_in_agreement"`
	LearnedAgreement float64 `json:"learned_agreement"`
}

// Weights learns what to add to the built-in weights. It first measures the gain on conversations
// that it holds out, and then learns from all.
func Weights(corpora ...Corpus) (*bookmarkgen.Weights, Report, error) {
	all := lessonsOf(corpora)
	if len(all) < leastConversations {
		return nil, Report{}, fmt.Errorf("only %d conversations have keywords from a model, and learning needs %d; label some hundreds of pages with --strategy llm-batch", len(all), leastConversations)
	}
	heldOut, taught := all[:len(all)/heldOutShare], all[len(all)/heldOutShare:]
	weights := fit(all, builtIn(), minSharers)
	return weights, Report{
		Conversations: len(all), Pages: labelledPages(all), Words: len(weights.Words), HeldOutPages: labelledPages(heldOut),
		BuiltInAgreement: agreement(heldOut, nil), LearnedAgreement: agreement(heldOut, fit(taught, builtIn(), minSharers)),
	}, nil
}

// FromScratch learns weights that stand alone, as the built-in ones do. It is for public text, and
// keeps every word that two conversations share.
func FromScratch(corpora ...Corpus) *bookmarkgen.Weights {
	return fit(lessonsOf(corpora), &bookmarkgen.Weights{}, 2)
}

// lesson is a conversation with labelled pages, and the common words of its corpus.
type lesson struct {
	Labelled
	common *bookmarkgen.Common
}

// lessonsOf puts the conversations in an order that depends only on their ids, and stops at MostPages.
func lessonsOf(corpora []Corpus) (lessons []lesson) {
	for _, corpus := range corpora {
		common := bookmarkgen.Learn(ticketsOf(corpus))
		for _, job := range corpus {
			if l := (lesson{job, common}); labelledPages([]lesson{l}) > 0 {
				lessons = append(lessons, l)
			}
		}
	}
	slices.SortStableFunc(lessons, func(a, b lesson) int { return cmp.Compare(text.HashTerm(a.ID), text.HashTerm(b.ID)) })
	for i, pages := 0, 0; i < len(lessons); i++ {
		if pages += labelledPages(lessons[i : i+1]); pages >= MostPages {
			return lessons[:i+1]
		}
	}
	return lessons
}

// ticketsOf parts histories into their tickets, which is how common words are counted.
func ticketsOf(corpus Corpus) (tickets []ingest.Conversation) {
	for _, job := range corpus {
		for i, page := range job.Pages {
			if i == 0 || page.SourceID != job.Pages[i-1].SourceID {
				tickets = append(tickets, ingest.Conversation{})
			}
			last := &tickets[len(tickets)-1]
			last.Turns = append(last.Turns, page.Turns...)
		}
	}
	return tickets
}

func labelledPages(lessons []lesson) (pages int) {
	for _, l := range lessons {
		for i := range l.Pages {
			if l.Keeps(i) {
				pages++
			}
		}
	}
	return pages
}
