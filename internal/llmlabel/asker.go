package llmlabel

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"dogear/bookmarkgen"
	"dogear/internal/llm"
	"dogear/internal/text"
)

// DefaultContext is the most tokens in one request and its answer, unless the user says otherwise.
const DefaultContext = 64_000

// Options are the options of the strategies that ask a model.
type Options struct {
	// Client may be nil under an offline strategy.
	Client *llm.Client
	// Context is the most tokens in one request and its answer. Zero means DefaultContext.
	Context int
	// Instructions are the user's own, added to the prompt.
	Instructions string
}

// recipe is what sets one LLM strategy apart.
type recipe struct {
	// name is the strategy's, and prompt that of its file in prompts/.
	name, prompt string
	// base is the offline strategy to whose keywords the model adds one. Empty means that it gives them all.
	base string
	// independent requests each ask for one page, and need no other's answer. They show every word of it.
	independent bool
	// show gives what the model sees of a page.
	show func(q *inquiry, page int) string
	// context tells of the other pages, for a window that starts at page and has room tokens in all.
	context func(q *inquiry, page, room int) string
}

// asker is a recipe made ready for one run.
type asker struct {
	recipe
	generator    *Generator
	client       *llm.Client
	lessons      *lessons
	system       string
	systemTokens int
	// keywords is how many the model is asked to give a page.
	keywords int
}

// prepareAskers readies every LLM strategy, since one may hand a conversation to another.
func (g *Generator) prepareAskers() error {
	if !bookmarkgen.UsesLLM(g.options.Strategy) || g.model.Client == nil {
		return nil
	}
	learnt := &lessons{limits: limits{tokens: cmp.Or(g.model.Context, DefaultContext)}}
	g.askers = map[string]*asker{}
	for _, r := range []recipe{batchRecipe(), contextualRecipe(), hybridRecipe("hybrid", "distinct"), hybridRecipe("hybrid:heuristic", "heuristic")} {
		a, err := g.newAsker(r, learnt)
		if err != nil {
			return err
		}
		if least := a.leastContext(); learnt.limits.tokens < least {
			return fmt.Errorf("--llm-context %d leaves no room for a page beside the prompt; allow at least %d", learnt.limits.tokens, least)
		}
		g.askers[r.name] = a
	}
	return nil
}

func (g *Generator) newAsker(r recipe, learnt *lessons) (*asker, error) {
	// A keyword of two words takes about 3.5 tokens with its comma. One more is asked for than
	// would fit, to stand in for one that another page wins.
	room := g.options.Tokens - text.CountTokens("[p1:")
	fields := promptFields{Keywords: room*2/7 + 1, Words: max(1, room*6/10), Characters: room * 9 / 10, Instructions: strings.TrimSpace(g.model.Instructions)}
	if r.base != "" {
		fields.Keywords = 1
	}
	system, err := renderPrompt(r.prompt, fields)
	return &asker{r, g, g.model.Client, learnt, system, text.CountTokens(system), fields.Keywords}, err
}

func (g *Generator) askAs(ctx context.Context, name string, job bookmarkgen.Job) ([]bookmarkgen.Bookmark, error) {
	a := g.askers[name]
	if a == nil {
		return nil, errors.New("the strategy " + g.options.Strategy + " needs a model; give --model")
	}
	q := a.newInquiry(job)
	if err := q.run(ctx); err != nil {
		return nil, err
	}
	return q.bookmarks(), nil
}

func (a *asker) newInquiry(job bookmarkgen.Job) *inquiry {
	pages := len(job.Pages)
	q := &inquiry{asker: a, job: job, transcript: newTranscript(job.Pages), limits: a.lessons.current(), digests: map[int]string{}}
	if !a.independent {
		a.generator.withLabeller(func(l *bookmarkgen.Labeller) { q.transcript.showOnly(l.Essentials(q.transcript.masked)) })
	}
	q.states, q.proposed, q.sheets = make([]pageState, pages), make([][]string, pages), make([]sheet, pages)
	for page := range pages {
		if job.Keeps(page) {
			q.states[page] = kept
		}
	}
	if q.limits.pages = mostPages; a.independent {
		q.limits.pages = 1
	}
	q.offline = sync.OnceValue(func() []bookmarkgen.Bookmark {
		return a.generator.labelOffline(cmp.Or(a.base, bookmarkgen.DefaultStrategy), job)
	})
	return q
}

func (g *Generator) labelOffline(strategy string, job bookmarkgen.Job) (marks []bookmarkgen.Bookmark) {
	g.withLabeller(func(l *bookmarkgen.Labeller) { marks = l.LabelAs(strategy, job) })
	return marks
}

// bookmarks gives every page one. Those that the model left with nothing get offline keywords
// from what is not taken, and are fallbacks unless it did answer for them.
func (q *inquiry) bookmarks() []bookmarkgen.Bookmark {
	job := bookmarkgen.Job{ID: q.job.ID, Pages: q.job.Pages, Kept: q.settled(0, len(q.job.Pages))}
	if !slices.ContainsFunc(job.Kept, func(mark bookmarkgen.Bookmark) bool { return len(mark.Keywords) == 0 }) {
		return job.Kept
	}
	marks := q.generator.labelOffline(bookmarkgen.DefaultStrategy, job)
	for page, state := range q.states {
		switch state {
		case answered:
			marks[page].Strategy = q.name
		case passed:
			marks[page].Fallback = true
		}
	}
	return marks
}

// settled gives, for the pages from first up to end, the kept bookmarks and what the rules make
// of the answers so far. The others are empty.
func (q *inquiry) settled(first, end int) []bookmarkgen.Bookmark {
	marks, states := make([]bookmarkgen.Bookmark, end-first), q.states[first:end]
	copy(marks, q.job.Kept[min(first, len(q.job.Kept)):])
	if !slices.Contains(states, answered) {
		return marks
	}
	job := bookmarkgen.Job{ID: q.job.ID, Pages: q.job.Pages[first:end], Kept: marks}
	chosen := q.enforce(job, q.proposed[first:end])
	if q.base != "" {
		chosen = q.enforce(job, q.withOffline(first, chosen))
	}
	for i, state := range states {
		if state == answered {
			marks[i] = bookmarkgen.Bookmark{Keywords: chosen[i], Strategy: q.name}
		}
	}
	return marks
}

// enforce applies the rules, and leaves a page empty where no keyword passed them.
func (q *inquiry) enforce(job bookmarkgen.Job, proposed [][]string) (chosen [][]string) {
	q.generator.withLabeller(func(l *bookmarkgen.Labeller) {
		for _, keywords := range proposed {
			for i, keyword := range keywords {
				keywords[i] = shorten(l.Lexicon(), keyword)
			}
		}
		chosen = l.Enforce(job, proposed)
	})
	for page := range chosen {
		if bookmarkgen.IsPosition(chosen[page][0]) || chosen[page][0] == strconv.Itoa(job.Pages[page].Number) {
			chosen[page] = nil
		}
	}
	return chosen
}
