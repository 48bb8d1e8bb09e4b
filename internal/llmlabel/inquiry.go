package llmlabel

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"dogear/bookmarkgen"
	"dogear/internal/llm"
)

// pageState is how far a page has got.
type pageState uint8

const (
	unasked pageState = iota
	kept
	answered
	// passed is a page that this run will not ask for again: it was put off, or its request failed.
	passed
)

// fruitlessTries is how many answers in a row may name none of the pages asked for.
const fruitlessTries = 2

// inquiry is the asking for one conversation's keywords.
type inquiry struct {
	*asker
	job        bookmarkgen.Job
	transcript *transcript
	// offline has the bookmarks of the strategy's base, made when first needed.
	offline func() []bookmarkgen.Bookmark

	states   []pageState
	proposed [][]string
	sheets   []sheet
	// digests has the one-line digests that llm-contextual has made so far.
	digests map[int]string

	limits    limits
	fruitless int
	// failure is the latest cause for passing pages over.
	failure *llm.Failure
}

func (q *inquiry) open() []int {
	var open []int
	for page, state := range q.states {
		if state == unasked {
			open = append(open, page)
		}
	}
	return open
}

// run asks until no page is open. An error stops the whole run.
func (q *inquiry) run(ctx context.Context) error {
	if err := q.reuseStored(); err != nil {
		return err
	}
	for open := q.open(); len(open) > 0; open = q.open() {
		learnt := q.lessons.current()
		q.limits.tokens, q.limits.thinking = min(q.limits.tokens, learnt.tokens), max(q.limits.thinking, learnt.thinking)
		if err := cmp.Or(q.ask(ctx, q.nextWindow(open)), ctx.Err()); err != nil {
			return err
		}
	}
	if q.failure != nil {
		return q.client.GiveUp(ctx, q.job.ID, q.failure)
	}
	if !slices.Contains(q.states, passed) {
		q.client.Succeeded(q.job.ID)
	}
	return nil
}

func (q *inquiry) request(w window) llm.Request {
	return llm.Request{
		Conversation:   q.job.ID,
		Tag:            q.tag(w.pages[0], w.pages[len(w.pages)-1]),
		Messages:       w.messages(q.system),
		Schema:         w.schema(q.keywords + q.keywords/2),
		MaxTokens:      len(w.pages)*q.answerTokens() + requestFrame/2 + q.thinking(),
		ExpectedTokens: len(w.pages) * q.expectedTokens(),
	}
}

// ask makes one request, and either settles some pages or changes the next request.
func (q *inquiry) ask(ctx context.Context, w window) error {
	request := q.request(w)
	sent, cut := request.PromptTokens(), false
	request.Useful = func(reply llm.Reply) bool {
		cut = q.lessons.promptWasCut(sent, reply.PromptTokens)
		_, flaw := q.judge(reply.Text(), w.pages)
		return !cut && flaw == ""
	}
	reply, err := q.client.Chat(ctx, request)
	size := sent + request.MaxTokens
	if cut {
		err = &llm.Failure{Reason: llm.TooLong, Detail: "the server cut the prompt", Share: float64(reply.PromptTokens) / float64(size)}
	}
	switch failure, failed := errors.AsType[*llm.Failure](err); {
	case errors.Is(err, llm.ErrPutOff):
		q.putOff(w)
	case failed && failure.Reason == llm.TooLong && q.shrink(size, failure.Share):
	case failed:
		q.giveUp(w, failure)
	case err != nil:
		return err
	default:
		q.read(w, reply)
	}
	return nil
}

func (q *inquiry) read(w window, reply llm.Reply) {
	given, flaw := q.judge(reply.Text(), w.pages)
	found := q.accept(w.pages, given)
	if found > 0 {
		q.fruitless = 0
		if q.limits.tokens > q.leastContext() {
			q.lessons.share(q.limits)
		}
	}
	switch {
	case reply.CutOff && found < len(w.pages):
		if !q.afterCutOff(reply, len(w.pages), found) {
			q.giveUp(w, &llm.Failure{Reason: llm.Unusable, Detail: "it ran into the token limit"})
		}
	case found == 0:
		if q.fruitless++; q.fruitless == fruitlessTries {
			q.giveUp(w, &llm.Failure{Reason: llm.Unusable, Detail: flaw})
		}
	}
}

// judge reads a reply about these pages. If it is no answer, judge gives its flaw and no keywords.
// One that names another page is numbered in some other way, so none of its pages can be trusted.
// One without a keyword counts only if the offline strategy too finds nothing on the pages.
func (q *inquiry) judge(reply string, pages []int) (given answer, flaw string) {
	given = parseAnswer(reply)
	for _, number := range slices.Sorted(maps.Keys(given)) {
		if !slices.ContainsFunc(pages, func(page int) bool { return q.job.Pages[page].Number == number }) {
			return nil, "keywords for " + pageKey(number) + ", which was not asked for"
		}
	}
	hasTopic := func(page int) bool { return !bookmarkgen.IsPosition(q.offline()[page].Keywords[0]) }
	if len(given) == 0 || given.keywords() == 0 && slices.ContainsFunc(pages, hasTopic) {
		return nil, "no JSON keywords for " + pageKey(q.job.Pages[pages[0]].Number)
	}
	return given, ""
}

// accept takes the keywords for those of the pages that are open, and counts them.
func (q *inquiry) accept(pages []int, found answer) (accepted int) {
	for _, page := range pages {
		if keywords, ok := found[q.job.Pages[page].Number]; ok && q.states[page] == unasked {
			q.states[page], q.proposed[page] = answered, keywords
			accepted++
		}
	}
	return accepted
}

// putOff leaves later windows for a later round if they must be told this one's keywords.
// A dry run goes on, to count them all.
func (q *inquiry) putOff(w window) {
	if q.client.DryRun() || q.independent {
		q.pass(w.pages)
	} else {
		q.pass(q.open())
	}
}

// giveUp goes on to the next window only after a content filter, which objects to this one's text.
func (q *inquiry) giveUp(w window, cause *llm.Failure) {
	q.failure = cause
	if cause.Reason == llm.Filtered {
		q.pass(w.pages)
	} else {
		q.pass(q.open())
	}
}

func (q *inquiry) pass(pages []int) {
	for _, page := range pages {
		q.states[page] = passed
	}
}
