package bookmarkgen

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"dogear/internal/llm"
	"dogear/internal/text"
)

// DefaultContext is the most tokens in one request and its answer, unless the user says otherwise.
const DefaultContext = 64_000

// LLMOptions are the options of the strategies that ask a model.
type LLMOptions struct {
	// Client may be nil for a Generator that only checks bookmarks.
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
	// independent requests each ask for one page, and need no other's answer.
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
	if g.strategy.online == nil || g.options.LLM.Client == nil {
		return nil
	}
	learnt := &lessons{limits: limits{tokens: cmp.Or(g.options.LLM.Context, DefaultContext)}}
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
	room := g.options.Tokens - frameTokens(1)
	fields := promptFields{Keywords: room*2/7 + 1, Words: max(1, room*6/10), Characters: room * 9 / 10, Instructions: strings.TrimSpace(g.options.LLM.Instructions)}
	if r.base != "" {
		fields.Keywords = 1
	}
	system, err := renderPrompt(r.prompt, fields)
	return &asker{r, g, g.options.LLM.Client, learnt, system, text.CountTokens(system), fields.Keywords}, err
}

// askModel labels a job by the generator's own strategy.
func (g *Generator) askModel(ctx context.Context, job Job) ([]Bookmark, error) {
	return g.askAs(ctx, g.strategy.name, job)
}

func (g *Generator) askAs(ctx context.Context, name string, job Job) ([]Bookmark, error) {
	a := g.askers[name]
	if a == nil {
		return nil, errors.New("the strategy " + g.strategy.name + " needs a model; give --model")
	}
	q := a.newInquiry(job)
	if err := q.run(ctx); err != nil {
		return nil, err
	}
	return q.bookmarks(), nil
}

func (a *asker) newInquiry(job Job) *inquiry {
	pages := len(job.Pages)
	q := &inquiry{asker: a, job: job, transcript: newTranscript(job.Pages), limits: a.lessons.current(), digests: map[int]string{}}
	q.states, q.proposed, q.sheets = make([]pageState, pages), make([][]string, pages), make([]sheet, pages)
	for page := range pages {
		if job.keeps(page) {
			q.states[page] = kept
		}
	}
	if q.limits.pages = mostPages; a.independent {
		q.limits.pages = 1
	}
	q.offline = sync.OnceValue(func() []Bookmark { return a.generator.labelOffline(cmp.Or(a.base, DefaultStrategy), job) })
	return q
}

func (g *Generator) labelOffline(strategy string, job Job) (marks []Bookmark) {
	g.withLabeller(func(l *Labeller) { marks = l.labelAs(strategy, job) })
	return marks
}

// bookmarks gives every page one. Those that the model left with nothing get offline keywords
// from what is not taken, and are fallbacks unless it did answer for them.
func (q *inquiry) bookmarks() []Bookmark {
	job := Job{ID: q.job.ID, Pages: q.job.Pages, Kept: q.settled(0, len(q.job.Pages))}
	if !slices.ContainsFunc(job.Kept, func(mark Bookmark) bool { return len(mark.Keywords) == 0 }) {
		return job.Kept
	}
	marks := q.generator.labelOffline(DefaultStrategy, job)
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
func (q *inquiry) settled(first, end int) []Bookmark {
	marks, states := make([]Bookmark, end-first), q.states[first:end]
	copy(marks, q.job.Kept[min(first, len(q.job.Kept)):])
	if !slices.Contains(states, answered) {
		return marks
	}
	job := Job{ID: q.job.ID, Pages: q.job.Pages[first:end], Kept: marks}
	chosen := q.enforce(job, q.proposed[first:end])
	if q.base != "" {
		chosen = q.enforce(job, q.withOffline(first, chosen))
	}
	for i, state := range states {
		if state == answered {
			marks[i] = Bookmark{Keywords: chosen[i], Strategy: q.name}
		}
	}
	return marks
}

// enforce applies the rules, and leaves a page empty where no keyword passed them.
func (q *inquiry) enforce(job Job, proposed [][]string) (chosen [][]string) {
	q.generator.withLabeller(func(l *Labeller) {
		for _, keywords := range proposed {
			for i, keyword := range keywords {
				keywords[i] = shorten(l.lex, keyword)
			}
		}
		chosen = l.Enforce(job, proposed)
	})
	for page := range chosen {
		if slices.Contains(placeholders(job.Pages[page]), chosen[page][0]) {
			chosen[page] = nil
		}
	}
	return chosen
}
