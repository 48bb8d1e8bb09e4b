package bookmarkgen

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"

	"dogear/internal/text"
)

// Budgets for a rendered bookmark, in o200k_base tokens.
const (
	DefaultTokens = 24
	// MinTokens leaves a keyword to each of the first 999,999 pages.
	MinTokens = 8
)

// maxTerms is the size at which a pooled Labeller and its Lexicon are dropped.
const maxTerms = 500_000

// Options say how to label. The zero value gives the defaults.
type Options struct {
	Strategy string
	// Tokens is the most that a rendered bookmark may take, brackets and page number included.
	Tokens int
	// Common may be nil.
	Common *Common
	// Seed is for the strategy "random".
	Seed int64
	LLM  LLMOptions
}

// Generator labels conversations. It is safe for concurrent use.
type Generator struct {
	options  Options
	strategy strategy
	// lent has a place for each core. The Labeller returned last is lent first, since each keeps
	// buffers for the longest conversation that it has read.
	lent chan struct{}
	mu   sync.Mutex
	idle []*Labeller
	// askers has the LLM strategies by name, if one of them was chosen.
	askers map[string]*asker
}

// New checks the options. It opens no connection.
func New(o Options) (*Generator, error) {
	o.Strategy, o.Tokens = cmp.Or(o.Strategy, DefaultStrategy), cmp.Or(o.Tokens, DefaultTokens)
	chosen, ok := strategyNamed(o.Strategy)
	if !ok {
		return nil, fmt.Errorf("no strategy is named %q; choose one of %s", o.Strategy, strings.Join(Strategies(), ", "))
	}
	if o.Tokens < MinTokens {
		return nil, fmt.Errorf("a bookmark of %d tokens has no room for a keyword; allow at least %d", o.Tokens, MinTokens)
	}
	g := &Generator{options: o, strategy: chosen, lent: make(chan struct{}, runtime.GOMAXPROCS(0))}
	if err := g.prepareAskers(); err != nil {
		return nil, err
	}
	return g, nil
}

// Label gives one bookmark for each page of the job. An error means that the run must stop.
func (g *Generator) Label(ctx context.Context, job Job) (marks []Bookmark, err error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if g.strategy.online != nil {
		return g.strategy.online(g, ctx, job)
	}
	g.withLabeller(func(l *Labeller) { marks = l.Label(job) })
	return marks, nil
}

// withLabeller lends a Labeller to compute, which must not block or borrow another.
func (g *Generator) withLabeller(compute func(*Labeller)) {
	g.lent <- struct{}{}
	defer func() { <-g.lent }()
	l := g.takeIdle()
	if l == nil || l.lex.Len() > maxTerms {
		l = g.NewLabeller(text.NewLexicon())
	}
	compute(l)
	g.mu.Lock()
	defer g.mu.Unlock()
	g.idle = append(g.idle, l)
}

func (g *Generator) takeIdle() (l *Labeller) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if n := len(g.idle); n > 0 {
		l = g.idle[n-1]
		g.idle = slices.Delete(g.idle, n-1, n)
	}
	return l
}
