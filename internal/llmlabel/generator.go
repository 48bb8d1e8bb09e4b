// Package llmlabel runs the strategies of bookmarkgen that ask a model. A request holds masked pages
// of one conversation, and every keyword of an answer passes bookmarkgen's rules.
package llmlabel

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"

	"dogear/bookmarkgen"
)

// maxTerms is the size at which a pooled Labeller and its Lexicon are dropped.
const maxTerms = 500_000

// Generator labels conversations by any strategy. It is safe for concurrent use.
type Generator struct {
	options bookmarkgen.Options
	model   Options
	// lent has a place for each core. The Labeller returned last is lent first, since each keeps
	// buffers for the longest conversation that it has read.
	lent chan struct{}
	mu   sync.Mutex
	idle []*bookmarkgen.Labeller
	// askers has the LLM strategies by name, if one of them was chosen.
	askers map[string]*asker
}

// New checks the options. It opens no connection.
func New(o bookmarkgen.Options, model Options) (*Generator, error) {
	o.Tokens = cmp.Or(o.Tokens, bookmarkgen.DefaultTokens)
	first, err := bookmarkgen.NewLabeller(o)
	if err != nil {
		return nil, err
	}
	g := &Generator{options: o, model: model, lent: make(chan struct{}, runtime.GOMAXPROCS(0)), idle: []*bookmarkgen.Labeller{first}}
	if err := g.prepareAskers(); err != nil {
		return nil, err
	}
	return g, nil
}

// Label gives one bookmark for each page of the job. An error means that the run must stop.
func (g *Generator) Label(ctx context.Context, job bookmarkgen.Job) (marks []bookmarkgen.Bookmark, err error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if g.options.Strategy == "auto" {
		return g.auto(ctx, job)
	}
	if bookmarkgen.UsesLLM(g.options.Strategy) {
		return g.askAs(ctx, g.options.Strategy, job)
	}
	g.withLabeller(func(l *bookmarkgen.Labeller) { marks = l.Label(job) })
	return marks, nil
}

// NewLabeller returns a Labeller with the Generator's options.
func (g *Generator) NewLabeller() *bookmarkgen.Labeller {
	l, _ := bookmarkgen.NewLabeller(g.options) // New has checked them
	return l
}

// withLabeller lends a Labeller to compute, which must not block or borrow another.
func (g *Generator) withLabeller(compute func(*bookmarkgen.Labeller)) {
	g.lent <- struct{}{}
	defer func() { <-g.lent }()
	l := g.takeIdle()
	if l == nil || l.Lexicon().Len() > maxTerms {
		l = g.NewLabeller()
	}
	compute(l)
	g.mu.Lock()
	defer g.mu.Unlock()
	g.idle = append(g.idle, l)
}

func (g *Generator) takeIdle() (l *bookmarkgen.Labeller) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if n := len(g.idle); n > 0 {
		l = g.idle[n-1]
		g.idle = slices.Delete(g.idle, n-1, n)
	}
	return l
}
