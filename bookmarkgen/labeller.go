package bookmarkgen

import (
	"cmp"
	"fmt"
	"strings"

	"dogear/bookmarkgen/internal/offline"
	"dogear/internal/text"
	"dogear/segment"
)

// Budgets for a rendered bookmark, in o200k_base tokens.
const (
	DefaultTokens = 24
	// MinTokens leaves a keyword to each of the first 999,999 pages.
	MinTokens = 8
)

// Options say how to label. The zero value gives the defaults.
type Options struct {
	Strategy string
	// Tokens is the most that a rendered bookmark may take, brackets and page number included.
	Tokens int
	// Common may be nil.
	Common *Common
	// Weights, if not nil, are added to the built-in ones.
	Weights *Weights
	// Seed is for the strategy "random".
	Seed int64
}

// Labeller labels offline, for one goroutine. It reuses its memory from one job to the next.
type Labeller struct {
	options  Options
	strategy strategy
	lex      *text.Lexicon
	model    *offline.Model
	chooser  *offline.Chooser
	ledger   ledger
}

// NewLabeller checks the options. A Labeller remembers every word that it meets, so replace it
// when its Lexicon has grown large.
func NewLabeller(o Options) (*Labeller, error) {
	o.Strategy, o.Tokens = cmp.Or(o.Strategy, DefaultStrategy), cmp.Or(o.Tokens, DefaultTokens)
	chosen, ok := strategyNamed(o.Strategy)
	if !ok {
		return nil, fmt.Errorf("no strategy is named %q; choose one of %s", o.Strategy, strings.Join(Strategies(), ", "))
	}
	if o.Tokens < MinTokens {
		return nil, fmt.Errorf("a bookmark of %d tokens has no room for a keyword; allow at least %d", o.Tokens, MinTokens)
	}
	l := &Labeller{options: o, strategy: chosen, lex: text.NewLexicon(), model: o.Weights.model()}
	l.Release()
	return l, nil
}

// Release gives up the memory that the longest job so far took. The Lexicon stays.
func (l *Labeller) Release() {
	conversation := offline.NewConversation(l.lex, (*offline.Common)(l.options.Common), l.model)
	l.chooser = &offline.Chooser{Conversation: conversation, Seed: l.options.Seed}
	l.ledger = ledger{lex: l.lex, conversation: conversation, budget: l.options.Tokens}
}

// Label gives one bookmark for each page of the job. Under an LLM strategy it gives the offline
// keywords that the strategy starts from, or falls back on.
func (l *Labeller) Label(job Job) []Bookmark { return l.LabelAs(l.strategy.name, job) }

// LabelAs is Label under another of the Strategies.
func (l *Labeller) LabelAs(name string, job Job) []Bookmark {
	s := offlinePartOf(name)
	l.read(job, s.overlaps)
	l.chooser.Choose(s.choose, job.ID, &l.ledger)
	marks := make([]Bookmark, len(job.Pages))
	for i := range marks {
		if job.Keeps(i) {
			marks[i] = job.Kept[i]
		} else {
			marks[i] = Bookmark{Keywords: l.ledger.close(i), Strategy: s.name}
		}
	}
	return marks
}

// read opens the ledger for a job. A baseline sees the turns as they are, and no title or position.
func (l *Labeller) read(job Job, baseline bool) {
	l.chooser.Read(job.Pages, baseline)
	if l.ledger.open(job, baseline); !baseline {
		l.ledger.notePositions()
	}
}

// Essentials gives, for each turn of each page, the text that a model needs to choose keywords. It
// lacks quoted mail, signatures, footers, and those canned replies that hold no likely keyword.
func (l *Labeller) Essentials(pages []segment.Page) [][]string {
	l.read(Job{Pages: pages}, false)
	texts := make([][]string, len(pages))
	for i := range texts {
		texts[i] = l.chooser.Essentials(i)
	}
	return texts
}

// Concreteness is the share of the keywords that Label gave last which are names, amounts, dates
// or codes particular to their page.
func (l *Labeller) Concreteness() float64 { return l.chooser.Concreteness() }

// Lexicon numbers search terms, densely from 0.
type Lexicon interface {
	// AppendTerms appends the search terms of a text, in order and with repeats.
	AppendTerms(dst []uint32, text string) []uint32
	TermText(term uint32) string
	// Len is the number of terms so far.
	Len() int
}

// Lexicon gives the terms that AppendTerms speaks in. It serves the Labeller's goroutine.
func (l *Labeller) Lexicon() Lexicon { return l.lex }

// AppendTerms appends what Lexicon.AppendTerms gives for the turns of Pages[page] of the last job,
// without reading them again. The page's title is not among them.
func (l *Labeller) AppendTerms(dst []uint32, page int) []uint32 {
	return l.chooser.AppendTerms(dst, page)
}
