package offline

import (
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"unicode/utf8"

	"dogear/ingest"
	"dogear/internal/text"
	"dogear/segment"
)

const (
	// minSharers is the fewest conversations that make a term common. Rarer ones may identify someone.
	minSharers = 5
	// windowTurns is the size of the runs of turns that are counted, whatever the archive's pages are.
	windowTurns = 20
	// maxWindows is the most that one conversation adds, so that a few long ones cannot speak for all.
	maxWindows = 24
)

// Common is bookmarkgen.Common.
type Common struct {
	// Conversations is the size of the sample, and Windows the runs of turns of it that were counted.
	Conversations int `json:"conversations"`
	Windows       int `json:"windows"`
	// Unspaced counts those of the windows that are mostly in a script without spaces. A term is
	// judged among the windows of its own kind, so that a minority language has common words too.
	Unspaced int `json:"unspaced_windows"`
	// Terms gives the number of windows that hold each term.
	Terms map[string]int `json:"terms"`
}

// tally is a term's counts in a part of the sample.
type tally struct {
	windows, conversations int32
	lastConversation       int32
	private                bool
}

// Learn finds what is common in a sample. The order of the sample does not matter.
func Learn(sample []ingest.Conversation) *Common {
	learners := make([]learner, runtime.GOMAXPROCS(0))
	var next atomic.Int64
	var workers sync.WaitGroup
	for i := range learners {
		workers.Go(func() {
			learners[i].lex = text.NewLexicon()
			for at := next.Add(1); at <= int64(len(sample)); at = next.Add(1) {
				learners[i].learn(sample[at-1], int32(at))
			}
		})
	}
	workers.Wait()
	return gather(learners, len(sample))
}

// learner counts a part of the sample.
type learner struct {
	Conversation
	tallies           []tally // by term
	windows, unspaced int
}

func (l *learner) learn(c ingest.Conversation, number int32) {
	l.Read(windowsOf(c.Turns, nil))
	for i := range c.Turns {
		l.noteSpeaker(c.Turns[i].Speaker)
	}
	l.windows += len(l.pages)
	l.tallies = append(l.tallies, make([]tally, len(l.stats)-len(l.tallies))...)
	for i := range l.pages {
		if l.pages[i].isUnspaced() {
			l.unspaced++
		}
		for _, use := range l.pages[i].postings {
			if l.isSecret(use.term, l.serial) || use.cues&cueCode != 0 || use.shape.Has(text.Digit) && len(l.lex.TermText(use.term)) > len("10-30-") {
				continue
			}
			t := &l.tallies[use.term]
			t.windows++
			if t.lastConversation != number {
				t.lastConversation, t.conversations = number, t.conversations+1
			}
		}
	}
}

func (p *page) isUnspaced() bool {
	unspaced := 0
	for i := range p.postings {
		if p.postings[i].shape.Has(text.Unspaced) {
			unspaced++
		}
	}
	return 2*unspaced > len(p.postings)
}

// windowsOf appends up to maxWindows runs of turns, spread evenly.
func windowsOf(turns []ingest.Turn, dst []segment.Page) []segment.Page {
	all := (len(turns) + windowTurns - 1) / windowTurns
	taken := min(all, maxWindows)
	for i := range taken {
		start := i * all / taken * windowTurns
		dst = append(dst, segment.Page{Turns: turns[start:min(start+windowTurns, len(turns))]})
	}
	return dst
}

func gather(learners []learner, conversations int) *Common {
	c := &Common{Conversations: conversations, Terms: map[string]int{}}
	totals := map[string]tally{}
	for i := range learners {
		l := &learners[i]
		c.Windows, c.Unspaced = c.Windows+l.windows, c.Unspaced+l.unspaced
		for term, t := range l.tallies {
			if isName := l.stats[term].speakerAt != 0; isName || t.windows > 0 {
				word := l.lex.TermText(text.Term(term))
				sum := totals[word]
				totals[word] = tally{windows: sum.windows + t.windows, conversations: sum.conversations + t.conversations, private: sum.private || isName}
			}
		}
	}
	for word, t := range totals {
		if t.conversations >= minSharers && !t.private {
			c.Terms[strings.Clone(word)] = int(t.windows)
		}
	}
	return c
}

// windowsLike gives the number of windows that a term is judged among.
func (c *Common) windowsLike(term string) int {
	if first, _ := utf8.DecodeRuneInString(term); text.ScriptOf(first) != text.Spaced {
		return max(c.Unspaced, 1)
	}
	return max(c.Windows-c.Unspaced, 1)
}

// windowsWith gives the number of windows that hold the term, or 0 if it is not common.
func (c *Common) windowsWith(term string) int {
	if c == nil {
		return 0
	}
	return c.Terms[term]
}
