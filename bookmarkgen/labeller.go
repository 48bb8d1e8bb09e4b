package bookmarkgen

import (
	"dogear/internal/text"
)

// Labeller labels offline, for one goroutine. It reuses its memory from one job to the next.
type Labeller struct {
	reading
	options  Options
	strategy strategy
	ledger   ledger
	contest  contest
}

// NewLabeller returns a Labeller that interns words in lex, which the same goroutine may also use.
func (g *Generator) NewLabeller(lex *text.Lexicon) *Labeller {
	l := &Labeller{reading: reading{lex: lex}, options: g.options, strategy: g.strategy}
	l.ledger = ledger{reading: &l.reading, budget: g.options.Tokens}
	return l
}

// Label gives one bookmark for each page of the job. Under an LLM strategy it uses the default one.
func (l *Labeller) Label(job Job) []Bookmark {
	if l.strategy.offline == nil {
		return l.labelAs(DefaultStrategy, job)
	}
	return l.label(l.strategy, job)
}

// labelAs is Label under the named offline strategy.
func (l *Labeller) labelAs(name string, job Job) []Bookmark {
	s, _ := strategyNamed(name)
	return l.label(s, job)
}

func (l *Labeller) label(s strategy, job Job) []Bookmark {
	l.read(job)
	l.ledger.open(s.overlaps)
	s.offline(l)
	marks := make([]Bookmark, len(job.Pages))
	for i := range marks {
		if job.keeps(i) {
			marks[i] = job.Kept[i]
		} else {
			marks[i] = Bookmark{Keywords: l.ledger.keywords(i), Strategy: s.name}
		}
	}
	return marks
}

// AppendTerms appends what Lexicon.AppendTerms gives for the turns of Pages[page] of the last job.
func (l *Labeller) AppendTerms(dst []text.Term, page int) []text.Term {
	p := &l.pages[page]
	for i := range p.Turns {
		dst = l.lex.AppendWordTerms(dst, p.wordsOfTurn(i), p.Turns[i].Text)
	}
	return dst
}
