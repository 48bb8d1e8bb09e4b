package compare

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"dogear/bookmarkgen"
	"dogear/internal/compare/evict"
	"dogear/internal/llmlabel"
	"dogear/internal/paging"
	"dogear/segment"
)

// NoEviction is the policy that leaves out the simulator: every page counts as evicted and
// every probe is asked at the end.
const NoEviction = "none"

// Grid lists the values to try. Every combination is a cell.
type Grid struct {
	Strategies, Pages, Evictions, Formats []string
	Tokens                                []int
}

// Options says what to compare and how.
type Options struct {
	Grid
	// Bookmarks names files or archives with another tool's pages and bookmarks.
	Bookmarks []string

	// Probes names a file. Without one, Questions says how to make probes. Without
	// either, they are titles if enough can be asked, and else planted facts.
	Probes, Questions string
	// Sample is the most probes to use. Zero means all of a file, or a default number of made ones.
	Sample int
	Seed   int64

	Reader string
	// InOrder shows a model reader the true page numbers, and Raw shows models secrets too.
	InOrder, Raw bool
	// Active and Keep are those of evict.Simulation.
	Active int
	Keep   bool

	// Answers adds judged answers by each of Methods. FullTurns, unless zero, bounds the full context.
	Answers         bool
	Methods, Judges []string
	FullTurns       int

	LLM llmlabel.Options
	// Progress, if set, is told of each step that waits for a model.
	Progress func(step string)
}

// Defaults gives the options of a plain run: the offline strategies on default pages.
func Defaults() Options {
	return Options{
		Grid: Grid{
			Strategies: []string{bookmarkgen.DefaultStrategy, "tfidf", "heuristic", "random"},
			Pages:      []string{segment.Default},
			Evictions:  []string{NoEviction},
			Formats:    []string{keywordsFormat},
			Tokens:     []int{bookmarkgen.DefaultTokens},
		},
		Reader: lexicalReader, Active: paging.DefaultActive, Keep: true, Methods: Methods(),
	}
}

// Presets lists the names of the paper's experiments.
func Presets() []string { return []string{"answers", "paging", "bookmarks"} }

// Preset gives the options of one of the paper's experiments. With a model, the model reads, and
// the LLM strategies take part.
func Preset(name string, model bool) (Options, error) {
	o := Defaults()
	if model && name != "answers" {
		o.Reader = modelReader
	}
	switch name {
	case "answers":
		o.Strategies, o.Pages = []string{"heuristic", bookmarkgen.DefaultStrategy}, []string{"gap:30m"}
		o.Answers, o.Sample, o.FullTurns = true, 98, 60
	case "paging":
		o.Strategies, o.Evictions = []string{"heuristic"}, evict.Policies()
		o.Pages = []string{"fixed:5", "fixed:10", "fixed:20", "exchange:5", "topic-shift:0.15"}
	case "bookmarks":
		o.Pages, o.Evictions = []string{"fixed:10"}, []string{"lru"}
		if model {
			o.Strategies = append(o.Strategies, "llm-contextual", "llm-batch", "hybrid:heuristic")
		}
	default:
		return o, oneOf("preset", Presets(), name)
	}
	return o, nil
}

// NeedsModel reports whether the run talks to a model.
func (o Options) NeedsModel() bool {
	return o.Answers || o.Reader == modelReader || o.Questions == writtenQuestions || slices.ContainsFunc(o.Strategies, bookmarkgen.UsesLLM)
}

// Validate reports the first mistake of usage.
func (o Options) Validate() error {
	switch {
	case o.Probes != "" && o.Questions != "":
		return errors.New("--probes reads probes and --questions makes them; give one of the two")
	case o.Sample < 0 || o.FullTurns < 0:
		return errors.New("--sample and --full-turns cannot be negative")
	case o.Active < 1:
		return errors.New("--active must be at least 1: the page that the conversation goes on in")
	case o.Reader == perfectReader && slices.Contains(o.Evictions, NoEviction):
		return errors.New("a perfect reader tells only eviction policies apart; give --eviction")
	}
	return cmp.Or(
		o.validateGrid(),
		oneOf("reader", Readers(), o.Reader),
		oneOf("kind of questions", QuestionKinds(), cmp.Or(o.Questions, plantedQuestions)),
		oneOf("method", Methods(), o.Methods...),
	)
}

func (g Grid) validateGrid() error {
	for _, spec := range g.Pages {
		if _, err := segment.Parse(spec); err != nil {
			return err
		}
	}
	if least := slices.Min(g.Tokens); least < bookmarkgen.MinTokens {
		return fmt.Errorf("a bookmark cannot fit in %d tokens; give %d or more", least, bookmarkgen.MinTokens)
	}
	return cmp.Or(
		oneOf("strategy", bookmarkgen.Strategies(), g.Strategies...),
		oneOf("eviction policy", append(evict.Policies(), NoEviction), g.Evictions...),
		oneOf("format", Formats(), g.Formats...),
	)
}

func oneOf(what string, known []string, names ...string) error {
	for _, name := range names {
		if !slices.Contains(known, name) {
			return fmt.Errorf("there is no %s %q; choose from %s", what, name, strings.Join(known, ", "))
		}
	}
	return nil
}

// entry is a row of a table of named things.
type entry[T any] struct {
	name string
	item T
}

func namesOf[T any](table []entry[T]) []string {
	names := make([]string, len(table))
	for i, e := range table {
		names[i] = e.name
	}
	return names
}

// lookUp takes a name that Validate has passed.
func lookUp[T any](table []entry[T], name string) T {
	return table[slices.Index(namesOf(table), name)].item
}
