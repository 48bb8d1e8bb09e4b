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

// informativeness is the TF-IDF mass of the keywords just given to the last job, from 0 to 1: the
// mean over pages of how much of a keyword's use falls on its own page, times how unusual it is.
func (l *Labeller) informativeness(marks []Bookmark) float64 {
	var total float64
	for i, mark := range marks {
		l.focus(i)
		var mass float64
		for _, keyword := range mark.Keywords {
			mass += l.massOf(keyword)
		}
		total += mass / float64(len(mark.Keywords))
	}
	return total / float64(max(len(marks), 1))
}

// massOf is the mass of the keyword's most telling word on the page in focus.
func (l *Labeller) massOf(keyword string) float64 {
	var most float32
	for _, p := range l.postingsOf(keyword) {
		most = max(most, l.share(p)*min(l.specificity(p), 1))
	}
	return float64(most)
}
